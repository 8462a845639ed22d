"""The module returns the command line's bits."""

import numpy as np
import pytest
from conftest import EXAMPLES, read_picture
from numpy.testing import assert_array_equal

import rastrum

SIZE = (96, 72)
HOUSE = EXAMPLES / "house.lua"


@pytest.fixture
def drawn_by_program(command_line, tmp_path):
    def draw(model, flags=""):
        command_line(model, "--size", "96x72", "-o", "out.png", *flags.split())
        return read_picture(tmp_path / "out.png")

    return draw


@pytest.mark.parametrize("name", ["clown", "fences", "lamps", "landscape", "gr_snowman"])
def test_defaults(name, renderer, drawn_by_program):
    model = EXAMPLES / f"{name}.lua"
    assert_array_equal(
        renderer.render(rastrum.load(model, size=SIZE)).color, drawn_by_program(model)
    )


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--samples 8", {"samples": 8}),
        ("--background transparent", {"background": "transparent"}),
        ("--background #123456", {"background": "#123456"}),
        ("--environment #ffd0a0 --sky", {"environment": "#ffd0a0", "sky": True}),
        ("--exposure 1.5", {"exposure": 1.5}),
        ("--tone-map aces", {"tone_map": "aces"}),
        ("--tone-map none --exposure 2", {"tone_map": "none", "exposure": 2}),
        ("--shadows off", {"shadows": False}),
        ("--ao on", {"ao": True}),
        *[(f"--shading {name}", {"shading": name}) for name in ("unlit", "phong", "normals")],
        ("--shading wireframe", {"shading": "wireframe"}),
    ],
)
def test_options(flags, options, renderer, drawn_by_program):
    model = EXAMPLES / "lamps.lua"
    scene = rastrum.load(model, size=SIZE)
    picture = renderer.render(scene, **options).color
    assert_array_equal(picture, drawn_by_program(model, flags))
    assert (picture != renderer.render(scene).color).any()


@pytest.mark.parametrize(
    ("flags", "choose"),
    [
        ("--camera auto", lambda scene: scene.auto_camera()),
        ("--camera 0", lambda scene: scene.camera(0)),
        (
            "--azimuth 100 --elevation 45 --fov 50",
            lambda scene: scene.auto_camera(azimuth=100, elevation=45, fov=50),
        ),
        (
            "--eye 9,6,9 --target 0,1,0 --fov 40 --near 12",
            lambda _: rastrum.Camera.look_at((9, 6, 9), (0, 1, 0), fov=40, near=12),
        ),
        ("--camera auto --ortho auto", lambda scene: scene.auto_camera(ortho=True)),
        (
            "--eye 9,6,9 --target 0,1,0 --intrinsics 90,80,40,30",
            lambda _: rastrum.Camera.from_intrinsics(
                90,
                80,
                40,
                30,
                SIZE,
                extrinsics=rastrum.Camera.look_at((9, 6, 9), (0, 1, 0)).extrinsics,
            ),
        ),
        (
            "--eye 9,6,9 --target 0,1,0 --up 1,1,0 --ortho 12",
            lambda _: rastrum.Camera.look_at((9, 6, 9), (0, 1, 0), (1, 1, 0), ortho=12),
        ),
    ],
)
def test_cameras(flags, choose, renderer, drawn_by_program):
    scene = rastrum.load(HOUSE, size=SIZE)
    assert_array_equal(renderer.render(scene, choose(scene)).color, drawn_by_program(HOUSE, flags))


def test_time(renderer, drawn_by_program):
    model = EXAMPLES / "landscape.lua"
    expected = drawn_by_program(model, "--time 1.25")
    assert_array_equal(renderer.render(rastrum.load(model, size=SIZE, time=1.25)).color, expected)
    scene = rastrum.load(model, size=SIZE)
    assert (renderer.render(scene).color != expected).any()
    scene.pose(1.25)
    assert_array_equal(renderer.render(scene).color, expected)


def test_edges(renderer, drawn_by_program):
    scene = rastrum.load(HOUSE, size=SIZE)
    camera = scene.auto_camera()
    scene.add_edges(camera)
    expected = drawn_by_program(HOUSE, "--camera auto --edges")
    assert_array_equal(renderer.render(scene, camera).color, expected)


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "exr"])
def test_saved_files(suffix, renderer, command_line, tmp_path):
    command_line(HOUSE, "--size", "96x72", "-o", f"program.{suffix}")
    frame = renderer.render(rastrum.load(HOUSE, size=SIZE), linear=suffix == "exr")
    frame.save(tmp_path / f"module.{suffix}")
    saved = [(tmp_path / f"{name}.{suffix}").read_bytes() for name in ("program", "module")]
    assert saved[0] == saved[1]


def test_surfaces(renderer, drawn_by_program, tmp_path):
    drawn_by_program(HOUSE, "--depth depth.npy --ids ids.npy")
    frame = renderer.render(rastrum.load(HOUSE, size=SIZE), surfaces=True)
    assert_array_equal(frame.depth, np.load(tmp_path / "depth.npy"), strict=True)
    assert_array_equal(frame.ids, np.load(tmp_path / "ids.npy"), strict=True)


def test_a_turntable_and_its_poses(renderer, command_line, tmp_path):
    scene = rastrum.load(HOUSE, size=SIZE)
    flags = "--size 96x72 --camera auto --turntable 3 -o {frame}.png --normals {frame}.npy"
    command_line(HOUSE, *flags.split())
    views = renderer.render_views(scene, scene.turntable(3), normals=True)
    assert_array_equal(views.color, [read_picture(tmp_path / f"{n}.png") for n in range(3)])
    assert_array_equal(views.normals, [np.load(tmp_path / f"{n}.npy") for n in range(3)])

    rastrum.save_cameras(scene.turntable(2, fov=50), tmp_path / "poses.json")
    command_line(HOUSE, "--cameras", "poses.json", "-o", "{frame}.png")
    views = renderer.render_views(scene, rastrum.load_cameras(tmp_path / "poses.json"))
    assert_array_equal(views.color, [read_picture(tmp_path / f"{n}.png") for n in range(2)])


def test_a_scene_built_in_python_is_the_one_built_in_lua(
    scene, renderer, drawn_by_program, tmp_path
):
    (tmp_path / "same.lua").write_text("""
        local r, deg = rastrum, rastrum.degrees
        r.scene:add(r.node {
          r.torus(1, 0.3), material = { color = "#e4572e", metallic = 1, roughness = 0.3 },
          rotation = { x = deg(20), y = deg(40) }, scale = { 1, 2, 1 },
          r.node { r.box(), position = { 1.5, 0, 0 }, material = { color = "#35495e80" } },
        })
        r.light { kind = "spot", position = { 3, 4, 5 }, intensity = 2, outer_cone = deg(15) }
        r.light { kind = "ambient", color = "#404040" }
    """)
    metal = scene.add_material(color="#e4572e", metallic=1, roughness=0.3)
    ring = scene.add_node(scene.add_torus(1, 0.3), metal, rotation=(20, 40, 0), scale=(1, 2, 1))
    tinted = scene.add_material(color="#35495e80")
    scene.add_node(scene.add_box(), tinted, parent=ring, position=(1.5, 0, 0))
    scene.add_light("spot", position=(3, 4, 5), intensity=2, cone=(0, 15))
    scene.add_light("ambient", color="#404040")
    expected = drawn_by_program("same.lua", "--ground")
    assert_array_equal(renderer.render(scene, size=SIZE, ground=True).color, expected)


@pytest.mark.parametrize("backend", rastrum.backends())
def test_every_backend(backend, drawn_by_program):
    renderer = rastrum.Renderer(backend)
    frame = renderer.render(rastrum.load(HOUSE, size=SIZE), shading="phong")
    assert renderer.backend == backend
    assert_array_equal(frame.color, drawn_by_program(HOUSE, "--shading phong"))


def test_a_skinned_model_under_a_panorama(corpus, renderer, drawn_by_program):
    model = next((corpus / "gltf/Fox").rglob("*.gl*[bf]"))
    panorama = next((corpus / "hdr").rglob("*.hdr"))
    scene = rastrum.load(model, animation="Run", time=0.4)
    frame = renderer.render(scene, size=SIZE, environment=rastrum.Environment(panorama))
    flags = f"--animation Run --time 0.4 --environment {panorama}"
    assert_array_equal(frame.color, drawn_by_program(model, flags))
