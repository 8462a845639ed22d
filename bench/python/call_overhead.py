"""Measures what a Python call adds to a 256x256 frame, and fails at 5% or more.

    PYTHONPATH=build/release/python build/venv/bin/python bench/python/call_overhead.py [MODEL...]

The difference between a frame's times in Python and in C++ is lost in their noise. But no pixel is
copied, so the module's cost does not depend on what is drawn. The same call on one pixel of an
empty scene therefore bounds it from above: that also holds the library's own fixed cost.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

import rastrum

SIZE = (256, 256)
LIMIT = 0.05
EXAMPLES = Path(__file__).parents[2] / "scenes/examples"


def microseconds_a_call(scene: rastrum.Scene, size: tuple[int, int], seconds: float) -> float:
    """The median for drawing a frame in the default look and taking its array."""
    renderer, camera = rastrum.Renderer(), scene.auto_camera(size)
    times: list[float] = []
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end or len(times) < 9:
        _ = renderer.render(scene, camera, size=size, background="#ffffff").color
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e6


def cube() -> rastrum.Scene:
    scene = rastrum.Scene()
    scene.add_node(scene.add_box())
    return scene


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("models", nargs="*", type=Path, default=[EXAMPLES / "teddy_bear.lua"])
    parser.add_argument("--seconds", type=float, default=1, help="for each scene")
    options = parser.parse_args()

    call = microseconds_a_call(rastrum.Scene(), (1, 1), options.seconds)
    print(f"A call takes at most {call:.1f} us.\n\n| Scene | Frame | A call adds at most |")
    print("|---|---|---|")
    scenes = {"cube": cube()} | {model.stem: rastrum.load(model) for model in options.models}
    shares = []
    for name, scene in scenes.items():
        frame = microseconds_a_call(scene, SIZE, options.seconds)
        shares.append(call / (frame - call))
        print(f"| {name} | {frame / 1000:.2f} ms | {shares[-1]:.2%} |")
    return 0 if max(shares) < LIMIT else 1


if __name__ == "__main__":
    sys.exit(main())
