"""The peer's side of bench/peers/jobs: pyrender on Mesa, used as its users do when in a hurry.

Usage: pyrender_jobs.py pictures|dataset MODEL TRANSFORMS.json FOLDER
"""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

os.environ.setdefault("PYOPENGL_PLATFORM", "egl")
os.environ.setdefault("EGL_PLATFORM", "surfaceless")

import numpy as np
import pyrender
import trimesh
from numpy.typing import NDArray
from PIL import Image


def load_scenes(path: str) -> tuple[pyrender.Scene, pyrender.Scene]:
    """The lit model, and one coloured by its normals: pyrender has no pass for them."""
    lit = pyrender.Scene(bg_color=[0.29, 0.29, 0.29, 1], ambient_light=[0.3] * 3)
    normals = pyrender.Scene(bg_color=[0, 0, 0, 0])
    model = trimesh.load(path, force="scene")
    for name in model.graph.nodes_geometry:
        pose, geometry = model.graph[name]
        mesh = pyrender.Mesh.from_trimesh(model.geometry[geometry])
        lit.add(mesh, pose=pose)
        part = mesh.primitives[0]
        colors = (part.normals @ pose[:3, :3].T + 1) / 2
        white = pyrender.MetallicRoughnessMaterial(baseColorFactor=[1.0] * 4)
        painted = pyrender.Primitive(
            part.positions, indices=part.indices, color_0=colors, material=white
        )
        normals.add(pyrender.Mesh([painted]), pose=pose)
    return lit, normals


def save_picture(color: NDArray[np.uint8], path: Path) -> None:
    Image.fromarray(color).save(path, compress_level=1)


def main(job: str, model: str, transforms: str, output: str) -> None:
    poses, folder = json.loads(Path(transforms).read_text()), Path(output)
    lit, normals = load_scenes(model)
    for scene in lit, normals:
        scene.add(pyrender.PerspectiveCamera(poses["camera_angle_y"]))
    lit.add(pyrender.DirectionalLight(intensity=3), parent_node=lit.main_camera_node)
    ids = {node: [number + 1, 0, 0] for number, node in enumerate(lit.mesh_nodes)}
    # Each scene has its own renderer, which otherwise uploads the other again at every switch.
    draw = pyrender.OffscreenRenderer(poses["w"], poses["h"]).render
    if job == "dataset":
        draw_normals = pyrender.OffscreenRenderer(poses["w"], poses["h"]).render

    saved = []
    with ThreadPoolExecutor() as writers:
        for number, frame in enumerate(poses["frames"]):
            for scene in lit, normals:
                scene.set_pose(scene.main_camera_node, np.array(frame["transform_matrix"]))
            color, depth = draw(lit)
            saved.append(writers.submit(save_picture, color, folder / f"{number}.png"))
            if job != "dataset":
                continue
            codes, _ = draw_normals(normals, pyrender.RenderFlags.FLAT)
            labels, _ = draw(lit, pyrender.RenderFlags.SEG, ids)
            np.save(folder / f"depth{number}.npy", depth)
            np.save(folder / f"normals{number}.npy", codes / np.float32(127.5) - 1)
            np.save(folder / f"ids{number}.npy", labels[..., 0].astype(np.uint32))
    for picture in saved:
        picture.result()


if __name__ == "__main__":
    main(*sys.argv[1:])
