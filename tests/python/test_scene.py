"""Hierarchies, materials and files."""

import gc
import json
import pickle

import numpy as np
import pytest
from conftest import CORNERS, FACES, HEAD_ON
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import rastrum

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
QUARTER_TURN = [[0, -1, 0], [1, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize("rotation", [(0, 0, 90), (0, 0, 0.5**0.5, 0.5**0.5), QUARTER_TURN])
def test_a_node_is_scaled_then_turned_then_moved(scene, rotation):
    parent = scene.add_node(position=(10, 0, 0), rotation=rotation, scale=2)
    child = scene.add_node(parent=parent, position=(1, 0, 0))
    assert_allclose(child.world_matrix @ [0, 0, 1, 1], [10, 2, 2, 1], atol=1e-12)
    assert_array_equal(scene.add_node(matrix=parent.matrix).matrix, parent.matrix)


def test_pivots_joints_and_aim(scene):
    shin = scene.add_node().set_pivot((0, 1, 0)).set_joint(z=(0, 90)).bend(x=30, z=170)
    assert_allclose(shin.matrix @ [0, 0, 0, 1], [1, 1, 0, 1], atol=1e-12)
    lamp = scene.add_node(position=(5, 0, 0)).look_at((0, 0, 0))
    assert_allclose(lamp.matrix @ [0, 0, -5, 1], [0, 0, 0, 1], atol=1e-12)


def test_changes_reach_the_next_frame(scene, renderer):
    def row():
        return renderer.render(scene, HEAD_ON, size=(4, 4), shading="unlit", background="#000000")

    mesh, paint = scene.add_mesh(CORNERS, FACES), scene.add_material(color="#0a0000")
    node = scene.add_node(mesh, paint)
    for change, reds in [
        (lambda: node.set_position((1, 0, 0)), [0, 0, 10, 10]),
        (lambda: mesh.set_vertices(CORNERS * (0.5, 1, 1)), [0, 0, 0, 10]),
        (lambda: setattr(paint, "color", "#140000"), [0, 0, 0, 20]),
        (lambda: node.clone().set_position((-1, 0, 0)), [20, 0, 0, 20]),
        (lambda: node.set_material(scene.add_material(color="#1e0000")), [20, 0, 0, 30]),
        (lambda: scene.root.remove(node), [20, 0, 0, 0]),
    ]:
        change()
        assert row().color[1, :, 0].tolist() == reds


def test_the_legend_names_each_instance_of_a_shared_node(scene, renderer):
    left = scene.add_node(name="left", position=(-1, 0, 0))
    tile = scene.add_node(scene.add_mesh(CORNERS, FACES), name="tile", parent=left)
    scene.add_node(name="right", position=(1, 0, 0)).add(tile)
    ids = renderer.render(scene, HEAD_ON, size=(2, 2), surfaces=True).ids
    legend = scene.legend()
    assert [legend[id] for id in ids[0]] == [("/left/tile", tile), ("/right/tile", tile)]
    assert_array_equal(scene.bounds, [[-2, -1, 0], [2, 1, 0]])
    assert {scene.find("tile"), *left.children} == {tile}
    assert tile.drawables == [(scene.meshes[0], scene.materials[0])]


def test_shapes_have_their_sizes():
    outline = [(0, 0), (2, 0), (0, 3)]
    for add, extent in [
        (lambda scene: scene.add_box((1, 2, 3)), (1, 2, 3)),
        (lambda scene: scene.add_sphere(2), (4, 4, 4)),
        (lambda scene: scene.add_cylinder(1, 5), (2, 5, 2)),
        (lambda scene: scene.add_cone(2, 1), (4, 1, 4)),
        (lambda scene: scene.add_torus(2, 0.5), (5, 5, 1)),
        (lambda scene: scene.add_plane(1, 2), (1, 2, 0)),
        (lambda scene: scene.add_disc(3), (6, 6, 0)),
        (lambda scene: scene.add_polygon(outline), (2, 3, 0)),
        (lambda scene: scene.add_prism(outline, 4), (2, 3, 4)),
        (lambda scene: scene.add_lathe(outline), (4, 3, 4)),
    ]:
        assert_allclose(np.ptp(add(rastrum.Scene()).positions, axis=0), extent, atol=1e-5)


def test_a_field_implies_what_it_needs(scene):
    material = scene.add_material(name="paint", shininess=10)
    assert (material.reflectance, material.alpha_mode) == ("blinn_phong", "opaque")
    assert (material.name, material.roughness, material.texture) == ("paint", 0.5, None)
    material.roughness, material.opacity = 0.25, 0.5
    assert (material.reflectance, material.alpha_mode) == ("metallic_roughness", "blend")
    assert_allclose(material.color, [0.8, 0.8, 0.8, 0.5])
    chosen = scene.add_material(reflectance="unlit", alpha_mode="mask", metallic=1, opacity=0.5)
    assert (chosen.reflectance, chosen.alpha_mode) == ("unlit", "mask")
    chosen.texture = texture = scene.add_texture([[1.0]])
    assert chosen.texture == texture
    chosen.texture = None
    assert chosen.texture is None


def test_a_handle_keeps_its_scene():
    node = rastrum.Scene().add_node(name="last")
    gc.collect()
    assert node.name == "last"


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda s: s.add_node().add(s.root), ValueError, "^the root under another node"),
        (lambda s: s.add_node().look_at((0, 0, 0)), ValueError, "^[a-z].* target"),
        (lambda s: s.add_node(rastrum.Scene().add_box()), ValueError, "another scene"),
        (lambda s: s.root.add(rastrum.Scene().add_node()), ValueError, "another scene"),
        (lambda s: s.add_node(matrix=np.ones((4, 4))), ValueError, "not affine"),
        (lambda s: s.add_node(matrix=np.eye(4), scale=2), ValueError, "without position"),
        (lambda s: s.add_node(position=(0, np.nan, 0)), ValueError, "position must be finite"),
        (lambda s: s.find("wheel"), KeyError, "wheel"),
        (lambda s: s.add_material(colour="#ffffff"), TypeError, "no field 'colour'"),
        (lambda s: s.add_material(color="red"), ValueError, "red"),
        (lambda s: s.add_material(roughness=2), ValueError, "roughness must be from 0 to 1"),
        (lambda s: s.add_material(texture="wood.png"), TypeError, "add_texture"),
        (lambda s: s.add_light("area"), ValueError, "ambient, directional, point, spot"),
        (lambda s: s.add_light("point", intensity=-1), ValueError, "intensity"),
        (lambda s: s.add_sphere(-1), ValueError, "above 0"),
        (lambda s: s.pose(1), ValueError, "no animation"),
        (lambda s: s.camera("front"), ValueError, "no camera 'front'"),
        (lambda s: s.bounds, ValueError, "draws nothing"),
        (lambda s: rastrum.load("absent.glb"), FileNotFoundError, "absent.glb"),
        (lambda s: rastrum.load("absent\udcff.glb"), FileNotFoundError, r"absent\\xff.glb"),
        (lambda s: s.add_texture("absent.png"), FileNotFoundError, "absent.png"),
        (lambda s: rastrum.Renderer().render(s).save("absent/a.png"), OSError, "absent/a.png"),
        (lambda s: rastrum.Renderer("vulkan"), ValueError, "must be one of"),
        (lambda s: rastrum.Renderer("cuda", device=99), RuntimeError, "(?i)cuda"),
    ],
)
def test_mistakes_raise_ordinary_exceptions(scene, mistake, error, message):
    with pytest.raises(error, match=message) as raised:
        mistake(scene)
    assert type(pickle.loads(pickle.dumps(raised.value))) is raised.type


def test_models_join_a_scene(scene, tmp_path):
    (tmp_path / "good.obj").write_text(TRIANGLE)
    (tmp_path / "bad.obj").write_text(TRIANGLE + "f 1 2 9\n")
    scene.add_model(tmp_path / "good.obj")
    scene.add_model(tmp_path / "good.obj", parent=scene.add_node(position=(0, 0, 4)))
    with pytest.raises(rastrum.InputError, match=r"bad\.obj:5"):
        scene.add_model(tmp_path / "bad.obj")
    assert_array_equal(scene.bounds, [[0, 0, 0], [1, 1, 4]])
    assert "2 instances, 2 triangles" in repr(scene)


def test_a_fault_warns_or_raises(tmp_path):
    (tmp_path / "model.obj").write_text("mtllib absent.mtl\nusemtl paint\n" + TRIANGLE)
    with pytest.warns(rastrum.LoadWarning, match="absent.mtl"):
        rastrum.load(tmp_path / "model.obj")
    with pytest.raises(rastrum.InputError, match=r"absent\.mtl"):
        rastrum.load(tmp_path / "model.obj", strict=True)


@pytest.mark.parametrize("name", ["model.obj", "model.lua", "loads.lua"])
def test_files_may_be_rewritten_once_they_are_loaded(name, renderer, tmp_path):
    Image.new("RGB", (2, 2), (10, 20, 30)).save(tmp_path / "paint.png")
    for file, text in {
        "model.mtl": "newmtl paint\nKd 1 1 1\nmap_Kd paint.png\n",
        "model.obj": "mtllib model.mtl\nusemtl paint\nvt 0 0\n"
        + TRIANGLE.replace("f 1 2 3", "f 1/1 2/1 3/1"),
        "model.lua": "return rastrum.node { rastrum.box(), material = { texture = 'paint.png' } }",
        "loads.lua": "return rastrum.load('model.obj')",
    }.items():
        (tmp_path / file).write_text(text)
    scene = rastrum.load(tmp_path / name)
    for file in tmp_path.iterdir():
        file.write_bytes(b"")
    color = renderer.render(scene, HEAD_ON, size=(8, 8), shading="unlit").color
    assert color[3, 4].tolist() == [10, 20, 30, 255]


def test_a_script_prints_and_poses(tmp_path, capsys):
    (tmp_path / "slide.lua").write_text("""
        local box = rastrum.node { rastrum.box(), name = "box" }
        rastrum.animate(function(time) print("at", time) box:set_position(time, 0, 0) end, 4)
        return box
    """)
    scene = rastrum.load(tmp_path / "slide.lua")
    assert scene.animations == [("script", 4)]
    box = scene.find("box").set_position((9, 9, 9))
    scene.pose(2.5, "script")
    assert capsys.readouterr().err.endswith("at\t2.5\n")
    # The next change starts from where the animation left the node.
    assert_array_equal(box.set_scale(2).matrix[:3, 3], [2.5, 0, 0])


def test_a_file_names_its_scenes_and_cameras(tmp_path):
    (tmp_path / "positions.bin").write_bytes(np.float32([0, 0, 0, 1, 0, 0, 0, 1, 0]).tobytes())
    triangle = {"componentType": 5126, "count": 3, "type": "VEC3", "bufferView": 0}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 36, "uri": "positions.bin"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{**triangle, "min": [0, 0, 0], "max": [1, 1, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "cameras": [{"name": "far", "type": "perspective", "perspective": {"yfov": 1, "znear": 1}}],
        "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0, 0, 7]}],
        "scenes": [{"nodes": [0]}, {"name": "shot", "nodes": [0, 1]}],
    }
    (tmp_path / "two.gltf").write_text(json.dumps(document))
    assert rastrum.load(tmp_path / "two.gltf").camera_names == []
    for choice in (1, "shot"):
        scene = rastrum.load(tmp_path / "two.gltf", scene=choice)
        assert scene.camera_names == ["far"]
        assert_array_equal(scene.camera("far").pose[:3, 3], [0, 0, 7])
