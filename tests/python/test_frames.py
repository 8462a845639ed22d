"""What a render returns, and whose memory that is."""

import gc

import numpy as np
import pytest
from conftest import CORNERS, EXAMPLES, FACES, HEAD_ON, read_picture
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import rastrum

PLANES = ("color", "depth", "ids", "primitives", "normals")


@pytest.fixture
def house():
    return rastrum.load(EXAMPLES / "house.lua", size=(40, 30))


def test_surfaces_of_a_square(scene, renderer):
    scene.add_node(scene.add_mesh(CORNERS, FACES), position=(0, 0, 1))
    frame = renderer.render(scene, HEAD_ON, size=(8, 4), normals=True)
    covered = np.tile([0, 0, 1, 1, 1, 1, 0, 0], (4, 1))
    assert_array_equal(frame.ids, np.uint32(covered), strict=True)
    assert_allclose(frame.depth, 4 * covered, rtol=1e-5)
    assert_allclose(frame.normals, covered[..., None] * [0, 0, 1], atol=1e-6)
    assert (frame.primitives[3, 5], frame.primitives[0, 2]) == (0, 1)
    assert (frame.color.shape, frame.color.dtype, frame.size) == ((4, 8, 4), np.uint8, (8, 4))


def test_a_batch_is_its_frames_in_one_array(house, renderer):
    cameras = house.turntable(5)
    batch = renderer.render_views(house, cameras, normals=True)
    assert batch.color.shape == (5, 30, 40, 4)
    for index, (camera, frame) in enumerate(zip(cameras, batch, strict=True)):
        alone = renderer.render(house, camera, normals=True)
        for plane in PLANES:
            assert_array_equal(getattr(batch, plane)[index], getattr(alone, plane), strict=True)
            assert getattr(frame, plane).ctypes.data == getattr(batch, plane)[index].ctypes.data
    assert_array_equal(batch[-1].color, batch.color[4])
    with pytest.raises(IndexError):
        batch[5]


def test_a_linear_batch_of_a_region(house, renderer):
    cameras = house.turntable(2)
    part = renderer.render_views(house, cameras, linear=True, region=(3, 5, 21, 10))
    whole = renderer.render(house, cameras[1], linear=True)
    assert_array_equal(part.linear[1], whole.linear[5:15, 3:24])


def test_an_array_is_the_frame_itself(house, renderer, tmp_path):
    frame = renderer.render(house)
    frame.color[0, 0] = (1, 2, 3, 255)
    frame.save(tmp_path / "frame.png")
    assert read_picture(tmp_path / "frame.png")[0, 0].tolist() == [1, 2, 3, 255]
    assert frame._repr_png_() == (tmp_path / "frame.png").read_bytes()


def test_an_array_outlives_its_frame_and_renderer(house):
    renderer = rastrum.Renderer()
    kept = [renderer.render(house).color, renderer.render_views(house, house.turntable(2)).color[1]]
    copies = [array.copy() for array in kept]
    for _ in range(3):
        renderer.render(house, background="#ff00ff")
        renderer.render_views(house, house.turntable(2), background="#ff00ff")
    del renderer
    gc.collect()
    assert_array_equal(kept, copies)


def test_the_memory_of_a_dropped_array_is_used_again(house, renderer):
    assert len({renderer.render(house).color.ctypes.data for _ in range(50)}) < 5


def test_surfaces_and_animations_are_saved(house, renderer, tmp_path):
    batch = renderer.render_views(house, house.turntable(3), normals=True)
    for plane in ("depth", "ids", "normals"):
        getattr(batch[1], f"save_{plane}")(tmp_path / "plane.npy")
        assert_array_equal(np.load(tmp_path / "plane.npy"), getattr(batch, plane)[1], strict=True)
    batch.save(tmp_path / "turn.gif", fps=10)
    with Image.open(tmp_path / "turn.gif") as gif:
        assert (gif.n_frames, gif.size, gif.info["duration"]) == (3, (40, 30), 100)


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda r, s: r.render(s).depth, ValueError, "surfaces=True"),
        (lambda r, s: r.render(s, surfaces=True).normals, ValueError, "normals=True"),
        (lambda r, s: r.render(s, linear=True).color, ValueError, "linear=False"),
        (lambda r, s: r.render(s).save("frame.exr"), ValueError, "linear=True"),
        (lambda r, s: r.render(s).save("frame.tiff"), ValueError, r"\.png"),
        (lambda r, s: r.render(s, size=(0, 5)), ValueError, "size must be"),
        (lambda r, s: r.render(s, samples=3), ValueError, "3"),
        (lambda r, s: r.render(s, shading="flat"), ValueError, "wireframe"),
        (lambda r, s: r.render(s, region=(0, 0, 41, 1)), ValueError, "not within"),
        (lambda r, s: r.render(s, environment="sky.hdr"), ValueError, "rastrum.Environment"),
        (lambda r, s: r.render(s, width=5), TypeError, "width"),
        (lambda r, s: r.render_views(s, []), ValueError, "at least one"),
        (lambda r, s: r.render_views(s, [s.auto_camera(), HEAD_ON]), ValueError, "different"),
    ],
)
def test_a_mistake_leaves_the_renderer_usable(house, renderer, mistake, error, message):
    before = renderer.render(house).color
    with pytest.raises(error, match=message):
        mistake(renderer, house)
    assert_array_equal(renderer.render(house).color, before)
