"""Times each feature through each interface, on a small input and on a large one.

    PYTHONPATH=build/release/python build/venv/bin/python bench/sweep/sweep.py [WORD...]

With words, only the rows whose names hold one of them are timed.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import inputs
import numpy as np

import rastrum

PROGRAMS = Path(__file__).parents[2] / "build/release/bin"

Row = tuple[str, Callable[[], object]]


@dataclass(frozen=True)
class Scale:
    triangles: int
    items: int
    size: tuple[int, int]


SMALL, LARGE = Scale(10_000, 1_000, (512, 512)), Scale(2_000_000, 100_000, (3840, 2160))

COMMANDS = {
    "PLY to PNG": "knot.ply -o o.png",
    "OBJ to PNG": "knot.obj -o o.png",
    "A point cloud": "points.ply -o o.png",
    "To JPEG": "knot.ply -o o.jpg",
    "To WebP": "knot.ply -o o.webp",
    "To EXR": "knot.ply -o o.exr",
    "`--shading wireframe`": "knot.ply --shading wireframe -o o.png",
    "`--edges`": "knot.ply --edges -o o.png",
    "`--ao on`": "knot.ply --ao on -o o.png",
    "`--ground`": "knot.ply --ground -o o.png",
    "Depth, normals and ids to PNG": "knot.ply -o o.png --depth d.png --normals n.png --ids i.png",
    "The same to NPY": "knot.ply -o o.png --depth d.npy --normals n.npy --ids i.npy",
    "10 views to GIF": "knot.ply --turntable 10 -o o.gif",
    "Lua: nodes": "nodes.lua -o o.png",
    "Lua: 10 frames that move one node": "nodes.lua --frames 10 -o {frame}.jpg",
    "Lua: 10 frames of immediate draws": "draws.lua --frames 10 -o {frame}.jpg",
    "Lua: 10 frames of immediate vertices": "vertices.lua --frames 10 -o {frame}.jpg",
}


def process_rows(scale: Scale, folder: Path) -> Iterator[Row]:
    def run(program: str, arguments: str) -> None:
        command = [str(PROGRAMS / program), *arguments.split()]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):  # diff ends with 1 where images differ.
            raise SystemExit(done.stderr)

    size = "{}x{}".format(*scale.size)
    for name, arguments in COMMANDS.items():
        yield name, partial(run, "rastrum", f"{arguments} --size {size}")
    yield "`info`", partial(run, "rastrum", "info knot.ply")
    yield "`diff` of two PNGs", partial(run, "rastrum", "diff a.png b.png -o o.png")
    for front, name in ("nodes", "that move one node"), ("draws", "of immediate draws"):
        arguments = f"{front} {scale.items} {scale.size[0]} {scale.size[1]}"
        yield f"C++: 10 frames {name}", partial(run, "fronts_bench", arguments)


def python_rows(scale: Scale) -> Iterator[Row]:
    positions, faces = inputs.knot(scale.triangles)
    render = partial(rastrum.Renderer().render, size=scale.size)

    def mesh_scene(texture: bool = False) -> rastrum.Scene:
        scene = rastrum.Scene()
        material = scene.add_material()
        if texture:
            texels = np.resize(np.arange(251, dtype=np.uint8), (*scale.size, 3))
            material = scene.add_material(texture=scene.add_texture(texels))
        scene.add_node(scene.add_mesh(positions, faces, uvs=positions[:, :2] / 6), material)
        return scene

    def deform() -> None:
        scene = mesh_scene()
        for frame in range(10):
            scene.meshes[0].set_vertices(positions * np.float32(1 + frame / 50))
            render(scene)

    def nodes() -> None:
        scene, side = rastrum.Scene(), round(scale.items**0.5)
        ball = scene.add_sphere(0.4, 8)
        for index in range(scale.items):
            scene.add_node(ball, position=(index % side, 0, index // side))
        render(scene)

    yield "Python: arrays to a frame", lambda: render(mesh_scene())
    yield "Python: the same, textured", lambda: render(mesh_scene(texture=True))
    yield "Python: with all surfaces", lambda: render(mesh_scene(), surfaces=True, normals=True)
    yield "Python: 10 frames of `set_vertices`", deform
    yield "Python: nodes", nodes


def least_milliseconds(action: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--runs", type=int, default=3, help="of which the fastest counts")
    options = parser.parse_args()

    table: dict[str, str] = {}
    for scale in SMALL, LARGE:
        with tempfile.TemporaryDirectory() as folder:
            inputs.write_all(Path(folder), scale.triangles, scale.items, scale.size)
            for name, action in [*process_rows(scale, Path(folder)), *python_rows(scale)]:
                if any(word in name for word in options.words):
                    taken = least_milliseconds(action, options.runs)
                    table[name] = table.get(name, f"| {name} |") + f" {taken:.0f} |"
    print("| Feature | Small, ms | Large, ms |", "|---|---|---|", *table.values(), sep="\n")


if __name__ == "__main__":
    main()
