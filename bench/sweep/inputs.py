"""Writes the sweep's inputs. None of them is a scene of `rastrum bench`."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import rastrum

Floats = NDArray[np.float32]
Indices = NDArray[np.uint32]


def knot(triangles: int) -> tuple[Floats, Indices]:
    """The positions and faces of a ribbed tube round a trefoil."""
    around = max(8, round((triangles / 32) ** 0.5))
    along = triangles // (2 * around)
    t = np.linspace(0, 2 * np.pi, along, endpoint=False)[:, None, None]
    turn = np.linspace(0, 2 * np.pi, around, endpoint=False)[None, :, None]
    spine = np.concatenate(
        [np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)], axis=2
    )
    ahead = np.roll(spine, -1, axis=0) - spine
    side = np.cross(ahead, (0, 0, 1))
    axes = [v / np.linalg.norm(v, axis=2, keepdims=True) for v in (side, np.cross(ahead, side))]
    ring = np.cos(turn) * axes[0] + np.sin(turn) * axes[1]
    positions = spine + (0.45 + 0.03 * np.sin(60 * t)) * ring
    a = np.arange(along * around).reshape(along, around)
    b, d = np.roll(a, -1, axis=1), np.roll(a, -1, axis=0)
    c = np.roll(b, -1, axis=0)
    faces = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3)
    return positions.reshape(-1, 3).astype(np.float32), faces.astype(np.uint32)


def write_ply(path: Path, positions: Floats, faces: Indices) -> None:
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(positions)}"]
    header += [f"property float {axis}" for axis in "xyz"]
    header += [f"element face {len(faces)}", "property list uchar uint vertex_indices"]
    rows = np.zeros(len(faces), [("count", "u1"), ("corners", "<u4", 3)])
    rows["count"], rows["corners"] = 3, faces
    text = "\n".join([*header, "end_header\n"])
    path.write_bytes(text.encode() + positions.tobytes() + rows.tobytes())


def write_obj(path: Path, positions: Floats, faces: Indices) -> None:
    with path.open("w") as file:
        np.savetxt(file, positions, "v %.6f %.6f %.6f")
        np.savetxt(file, faces + 1, "f %d %d %d")


SCRIPTS = {
    "nodes": """
        local ball = r.sphere(0.4, 8)
        for i = 1, N do
          last = r.node { ball, position = spot(i), material = { color = { i % 7 / 7, 0.4, 0.2 } } }
          r.scene:add(last)
        end
        r.animate(function(time) last:set_position(0, time, 0) end)""",
    "draws": """
        r.animate(function(time)
          for i = 1, N do
            r.model_view:push():translate(spot(i)):rotate_y(r.radians(time))
            r.draw(r.box(0.6))
            r.model_view:pop()
          end
        end)""",
    "vertices": """
        r.animate(function(time)
          r.begin "line_strip"
          for i = 1, N do r.vertex(i / N * 4, math.sin(i / N * 99 + time), math.cos(i / N * 99)) end
          r.end_()
        end)""",
}


def write_scripts(folder: Path, count: int) -> None:
    start = f"""
        local r, N = rastrum, {count}
        local side = math.ceil(math.sqrt(N))
        local function spot(i) return {{ i % side, math.sin(i), i // side }} end"""
    for name, body in SCRIPTS.items():
        (folder / f"{name}.lua").write_text(start + body)


def write_all(folder: Path, triangles: int, items: int, size: tuple[int, int]) -> None:
    positions, faces = knot(triangles)
    write_ply(folder / "knot.ply", positions, faces)
    write_obj(folder / "knot.obj", positions, faces)
    write_ply(folder / "points.ply", knot(2 * triangles)[0], faces[:0])
    write_scripts(folder, items)
    scene, renderer = rastrum.load(folder / "knot.ply"), rastrum.Renderer()
    for name, exposure in ("a.png", 0), ("b.png", 1):
        renderer.render(scene, size=size, exposure=exposure).save(folder / name)
