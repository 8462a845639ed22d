import pickle

import numpy as np
import pytest
from conftest import EXAMPLES
from numpy.testing import assert_allclose, assert_array_equal

import rastrum
from rastrum import Camera

POSE = Camera.look_at((9, 6, 9)).pose
REVERSED_DEPTH = [[2, 0, 0, 0], [0, 2, 0, 0], [0, 0, 0, 1], [0, 0, -1, 0]]


def test_a_pose_is_the_camera_in_the_world():
    assert_allclose(POSE[:3, 3], [9, 6, 9])
    assert_allclose(POSE[:3, 2], np.array([9, 6, 9]) / np.sqrt(198))
    assert_allclose(Camera(POSE).pose, POSE, atol=1e-12)
    assert_allclose(Camera(ortho=3).with_pose(POSE).pose, POSE, atol=1e-12)


def test_a_point_lands_where_opencv_puts_it(scene, renderer):
    extrinsics = np.array([[0, 1, 0, 0.5], [-1, 0, 0, 0], [0, 0, 1, 2], [0, 0, 0, 1]])
    camera = Camera.from_intrinsics(50, 40, 20, 10, (64, 48), extrinsics=extrinsics)
    assert_allclose(camera.intrinsics(), [[50, 0, 20], [0, 40, 10], [0, 0, 1]])
    assert_allclose(camera.extrinsics, extrinsics)
    # In the camera's space this is (1.5, 2, 5), so at column 35 and row 26.
    scene.add_node(scene.add_mesh([[-2, 1, 3]], topology="points"))
    depth = renderer.render(scene, camera, surfaces=True).depth
    assert depth.shape == (48, 64)
    assert np.argwhere(depth).tolist() == [[26, 35]]
    assert depth[26, 35] == pytest.approx(5)


@pytest.mark.parametrize(
    "camera",
    [
        Camera(POSE, fov=50, near=10, far=15),
        Camera(POSE, ortho=9, far=14),
        Camera.from_intrinsics(50, 40, 20, 10, (64, 48), pose=POSE),
        Camera.from_projection(REVERSED_DEPTH, POSE),
    ],
)
def test_a_pickled_camera_draws_the_same(camera, renderer):
    scene, copy = rastrum.load(EXAMPLES / "house.lua"), pickle.loads(pickle.dumps(camera))
    first, second = (
        renderer.render(scene, each, size=(64, 48), surfaces=True).depth for each in (camera, copy)
    )
    assert first.any()
    assert_array_equal(first, second)
    assert copy.size == camera.size


@pytest.mark.parametrize("format", ["nerf", "opencv"])
def test_camera_files_round_trip(format, tmp_path):
    cameras = rastrum.load(EXAMPLES / "house.lua").turntable(3, (64, 48), fov=40)
    rastrum.save_cameras(cameras, tmp_path / "poses.json", format=format)
    for saved, read in zip(cameras, rastrum.load_cameras(tmp_path / "poses.json"), strict=True):
        assert read.size == (64, 48)
        assert_allclose(read.pose, saved.pose, atol=1e-9)
        assert_allclose(read.intrinsics(), saved.intrinsics())


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Camera(POSE.T), "last row"),
        (lambda: Camera(np.eye(3)), r"pose must have the shape \(4, 4\)"),
        (lambda: Camera(np.diag([0, 1, 1, 1])), "singular|inver"),
        (lambda: Camera(fov=180), "between 0 and 180"),
        (lambda: Camera(fov=30, ortho=1), "no fov"),
        (lambda: Camera(near=0), "near must be above 0"),
        (lambda: Camera(near=2, far=1), "beyond near"),
        (lambda: Camera.look_at((0, 5, 0)), "up"),
        (lambda: Camera.from_intrinsics(0, 1, 0, 0, (4, 4)), "focal"),
        (lambda: Camera().intrinsics(), "size"),
    ],
)
def test_a_wrong_camera_is_refused_where_it_is_made(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()


def test_extrinsics_may_have_a_rounded_last_row():
    extrinsics = np.eye(4)
    extrinsics[3] = [1e-8, 0, 0, 1 + 1e-7]
    camera = Camera.from_intrinsics(50, 40, 20, 10, (64, 48), extrinsics=extrinsics)
    assert_array_equal(camera.pose[3], [0, 0, 0, 1])
