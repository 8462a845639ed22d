"""Draws the pictures of docs/pipeline.md from the scenes in docs/pipeline.

Usage: build/venv/bin/python scripts/pipeline_pictures.py [PROGRAM [FOLDER]]
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

ROOT = Path(__file__).parents[1]
SCENES = ROOT / "docs/pipeline"
PROGRAM = sys.argv[1] if len(sys.argv) > 1 else ROOT / "build/release/bin/rastrum"
FOLDER = Path(sys.argv[2]) if len(sys.argv) > 2 else SCENES
WIDTH, HEIGHT = 384, 288

# In the pixels of a small image, with y down. Every corner is a centre, and so are some points of
# each edge. The first triangle's right edge is the second's left one.
COLUMNS, ROWS = 12, 9
TRIANGLES = {
    "#e4572e": [(1.5, 1.5), (7.5, 1.5), (4.5, 7.5)],
    "#3d85c6": [(7.5, 1.5), (10.5, 7.5), (4.5, 7.5)],
}


def render(scene: Path, options: str) -> Image.Image:
    command = [str(PROGRAM), str(scene), "--strict", "--size", f"{WIDTH}x{HEIGHT}", "-o", "-"]
    return Image.open(io.BytesIO(subprocess.check_output(command + options.split())))


def depth_picture(scene: Path, scratch: Path) -> Image.Image:
    render(scene, f"--depth {scratch}/depth.npy")
    distance = np.load(scratch / "depth.npy")
    seen = distance > 0
    depth = 1 / distance[seen]  # With no far plane, z/w is proportional to this.
    grey = np.zeros(distance.shape, np.uint8)
    grey[seen] = np.interp(depth, (depth.min(), depth.max()), (40, 255))
    return Image.fromarray(grey)


def enlarged_triangles(samples: int, scratch: Path) -> Image.Image:
    """The pixels as squares, under their centres and the true outlines."""
    lines = [f"local r = rastrum r.window(0, {COLUMNS}, {-ROWS}, 0) r.begin 'triangles'"]
    for colour, corners in TRIANGLES.items():
        lines += [f"r.color '{colour}'", *(f"r.vertex({x}, {-y})" for x, y in corners)]
    scene = scratch / "triangles.lua"
    scene.write_text("\n".join([*lines, "r.end_()"]))
    small = render(scene, f"--size {COLUMNS}x{ROWS} --samples {samples} --background #20262e")

    picture = small.resize((WIDTH, HEIGHT), Image.Resampling.NEAREST)
    pen, scale = ImageDraw.Draw(picture), WIDTH // COLUMNS
    for corners in TRIANGLES.values():
        pen.polygon([(x * scale, y * scale) for x, y in corners], outline="white")
    for column, row in np.ndindex(COLUMNS, ROWS):
        pen.circle(((column + 0.5) * scale, (row + 0.5) * scale), 2, fill="#c8ccd2")
    return picture


def pictures(scratch: Path) -> dict[str, Image.Image]:
    scene = SCENES / "still_life.lua"
    return {
        "transform": render(scene, "--shading wireframe"),
        "clip": render(scene, "--shading phong --near 8.3"),
        "cull": render(SCENES / "facing.lua", "--shading phong"),
        "coverage": enlarged_triangles(1, scratch),
        "depth": depth_picture(scene, scratch),
        "interpolate": render(scene, "--shading normals"),
        "texture": render(scene, "--shading unlit"),
        "shade": render(scene, "--samples 1"),
        "resolve": enlarged_triangles(8, scratch),
        "encode": render(scene, "--samples 8"),
    }


with tempfile.TemporaryDirectory() as scratch_folder:
    for name, result in pictures(Path(scratch_folder)).items():
        result.save(FOLDER / f"{name}.png", optimize=True)
