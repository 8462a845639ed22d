"""The GIL is released, and sharing is safe."""

import itertools
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import CORNERS, EXAMPLES, FACES, HEAD_ON
from numpy.testing import assert_array_equal

import rastrum


@pytest.mark.parametrize("batch", [False, True])
def test_python_runs_during_a_render(renderer, batch):
    scene = rastrum.load(EXAMPLES / "temple.lua")
    camera = scene.auto_camera((1600, 1200))
    events = []

    def draw():
        renderer.render_views(scene, [camera]) if batch else renderer.render(scene, camera)
        events.append("drawn")

    # With no forced switches, `start` returns early only if the render lets go of the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=draw)
        thread.start()
        events.append("ran")
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert events == ["ran", "drawn"]


def test_threads_share_a_renderer(renderer):
    scenes = [rastrum.load(EXAMPLES / f"{name}.lua", size=(32, 24)) for name in ("house", "leg")]
    expected = [renderer.render(scene).color for scene in scenes]
    with ThreadPoolExecutor(4) as pool:
        pictures = list(pool.map(lambda scene: renderer.render(scene).color, scenes * 20))
    assert_array_equal(pictures, expected * 20)


def test_a_frame_sees_a_change_whole_or_not_at_all(scene):
    mesh, paint = scene.add_mesh(CORNERS, FACES), scene.add_material(color="#ff0000")
    node = scene.add_node(mesh, paint, scale=2)
    done, seen = threading.Event(), []

    def draw():
        renderer = rastrum.Renderer()
        while not done.is_set():
            color = renderer.render(scene, HEAD_ON, size=(64, 64), shading="unlit").color
            assert (color == color[0, 0]).all()
            seen.append(tuple(color[0, 0]))

    with ThreadPoolExecutor(3) as pool:
        drawing = [pool.submit(draw) for _ in range(3)]
        try:
            for step in itertools.count():
                if (step > 100 and len(seen) > 100) or any(task.done() for task in drawing):
                    break
                paint.color = ("#0000ff", "#ff0000")[step % 2]
                mesh.set_vertices(CORNERS * (1 + step % 3))
                node.set_rotation((0, 0, step))
                # These make the scene's arrays grow and move.
                scene.add_node(scene.add_box(), scene.add_material(), position=(0, 0, -9))
        finally:
            done.set()
    for task in drawing:
        task.result()
    assert set(seen) <= {(255, 0, 0, 255), (0, 0, 255, 255)}


PREAMBLE = f"""
import multiprocessing, threading, time, rastrum
scene, renderer = rastrum.load({str(EXAMPLES / "house.lua")!r}, size=(64, 48)), rastrum.Renderer()
def draw(*_):
    return renderer.render(scene).color.tobytes()
first = draw()
"""


def run(program):
    done = subprocess.run(
        [sys.executable, "-W", "ignore", "-c", PREAMBLE + program], capture_output=True, timeout=120
    )
    return done.returncode, done.stderr


def test_python_may_exit_while_a_daemon_thread_draws():
    program = """
threading.Thread(target=lambda: all(iter(draw, None)), daemon=True).start()
time.sleep(0.05)
"""
    assert [run(program) for _ in range(3)] == [(0, b"")] * 3


def test_a_forked_worker_draws():
    program = """
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(draw, range(4)) == [first] * 4
"""
    assert run(program) == (0, b"")
