"""Meshes, colours and textures from arrays of any dtype and layout."""

import numpy as np
import pytest
from conftest import CORNERS, FACES, HEAD_ON, UVS
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import rastrum


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = {
    "c": np.ascontiguousarray,
    "fortran": np.asfortranarray,
    "strided": lambda array: np.repeat(array, 2, axis=1)[:, ::2],
    "backwards": lambda array: array[::-1].copy()[::-1],
    "read-only and unaligned": unaligned,
    "list": np.ndarray.tolist,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", ">f8", "i1", "u1", ">i4", "i8", "u8"])
def test_dtypes_and_layouts(scene, dtype, layout):
    positions, faces = (LAYOUTS[layout](array.astype(dtype)) for array in (CORNERS + 1, FACES))
    mesh = scene.add_mesh(positions, faces)
    assert_array_equal(mesh.positions, np.float32(CORNERS + 1), strict=True)
    assert_array_equal(mesh.indices, np.uint32(FACES), strict=True)


def test_a_mesh_keeps_its_own_copy(scene):
    positions = np.float32(CORNERS)
    mesh = scene.add_mesh(positions, FACES.ravel(), uvs=UVS, normals=[[0, 0, 1]] * 4, name="square")
    positions[:] = 7
    assert_array_equal(mesh.positions, CORNERS)
    assert_array_equal(mesh.uvs, UVS)
    assert (mesh.name, mesh.normals.shape, mesh.colors.shape) == ("square", (4, 3), (0, 4))
    with pytest.raises(ValueError, match="read-only"):
        mesh.positions[0] = 0


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"positions": CORNERS.T}, r"positions must have the shape \(N, 3\), not \(3, 4\)"),
        ({"positions": 1.0}, r"not \(\)"),
        ({"indices": [[0, 1, 2, 3]]}, r"indices must have the shape \(N, 3\)"),
        ({"indices": [0, 1]}, "not a multiple of 3"),
        ({"indices": [[0, 1, 4]]}, "uses vertex 4"),
        ({"indices": [[0, 1, -1]]}, "whole numbers"),
        ({"indices": [[0, 1, 2**32]]}, "whole numbers"),
        ({"indices": [[0, 1, 1.5]]}, "whole numbers"),
        ({"indices": [[0, 1, np.nan]]}, "whole numbers"),
        ({"normals": np.ones((3, 3))}, "4 vertices but 3 normals"),
        ({"uvs": np.full((4, 2), np.inf)}, "uvs must be finite"),
        ({"colors": np.full((4, 3), 255)}, "uint8"),
        ({"colors": np.full((4, 3), np.nan)}, "finite"),
        ({"topology": "quads"}, "points, lines, triangles"),
    ],
)
def test_a_wrong_array_is_named(scene, given, message):
    with pytest.raises(ValueError, match=message):
        scene.add_mesh(**{"positions": CORNERS, "indices": FACES, **given})
    assert scene.meshes == []


@pytest.mark.parametrize("positions", ["square", CORNERS * 1j, [[None] * 3], {}])
def test_what_is_not_numbers_is_a_type_error(scene, positions):
    with pytest.raises(TypeError, match="positions must hold real numbers"):
        scene.add_mesh(positions)


def test_no_faces_draw_nothing(scene, renderer):
    scene.add_node(scene.add_mesh(CORNERS[:3], np.empty((0, 3), int)))
    scene.add_node(scene.add_mesh(np.empty((0, 3))))
    assert not renderer.render(scene, HEAD_ON, size=(8, 8), surfaces=True).ids.any()


def test_points_and_lines(scene, renderer):
    dots = scene.add_mesh([[-0.5, 0.5, 0], [np.nan, 0, 0]], topology="points")
    scene.add_node(dots, scene.add_material(point_size=2))
    scene.add_node(scene.add_mesh([[-2, -0.6, 0], [2, -0.6, 0]], [[0, 1]], topology="lines"))
    expected = np.zeros((8, 8))
    expected[1:3, 1:3], expected[6] = 1, 2
    assert_array_equal(renderer.render(scene, HEAD_ON, size=(8, 8), surfaces=True).ids, expected)


@pytest.mark.parametrize("color", [np.uint8([255, 188, 0]), [1, 0.5029, 0], [1, 0.5029, 0, 1]])
def test_vertex_colours_are_codes_or_linear(scene, renderer, color):
    scene.add_node(scene.add_mesh(CORNERS, FACES, colors=np.tile(color, (4, 1))))
    frame = renderer.render(scene, HEAD_ON, size=(1, 1), shading="unlit")
    assert frame.color.tolist() == [[[255, 188, 0, 255]]]


def shown(renderer, image, size=(3, 2)):
    scene = rastrum.Scene()
    material = scene.add_material(texture=scene.add_texture(image, filter="nearest"))
    assert material.texture.size == size
    scene.add_node(scene.add_mesh(CORNERS, FACES, uvs=UVS), material, scale=(1.5, 1, 1))
    options = {"size": size, "shading": "unlit", "background": "transparent"}
    return renderer.render(scene, HEAD_ON, **options).color


PIXELS = np.random.default_rng(1).integers(0, 256, (2, 3, 3), np.uint8)


@pytest.mark.parametrize(
    "image",
    [PIXELS, PIXELS / 255, np.int64(PIXELS), np.uint16(PIXELS) * 257, np.asfortranarray(PIXELS)],
)
def test_a_texture_is_shown_upright(renderer, image):
    assert_array_equal(shown(renderer, image)[..., :3], PIXELS)


def test_grey_alpha_and_files(renderer, tmp_path):
    grey = PIXELS[..., :1]
    assert_array_equal(shown(renderer, grey[..., 0])[..., :3], np.repeat(grey, 3, axis=2))
    alpha = np.uint8([[255, 0, 255], [0, 255, 255]])
    assert_array_equal(shown(renderer, np.dstack([grey, alpha]))[..., 3], alpha)
    assert_array_equal(shown(renderer, np.dstack([PIXELS, alpha]))[..., 3], alpha)
    Image.fromarray(PIXELS).save(tmp_path / "texture.png")
    for image in (tmp_path / "texture.png", str(tmp_path / "texture.png"), Image.fromarray(PIXELS)):
        assert_array_equal(shown(renderer, image)[..., :3], PIXELS)


@pytest.mark.parametrize(
    "image", [np.ones((3, 8, 8)), np.ones((0, 4)), np.ones(4), np.full((2, 2), 255.0)]
)
def test_a_wrong_texture(scene, image):
    with pytest.raises(ValueError, match="image must"):
        scene.add_texture(image)


def test_a_panorama_from_an_array(scene, renderer):
    sky = rastrum.Environment(np.tile([4, 0.5, 0.25], (8, 16, 1)))
    frame = renderer.render(scene, HEAD_ON, size=(2, 2), environment=sky, sky=True, linear=True)
    assert_allclose(frame.linear, np.tile([4, 0.5, 0.25, 1], (2, 2, 1)), rtol=1e-3)
