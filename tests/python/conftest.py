import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import rastrum

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "scenes/examples"
PROGRAM_PATH = os.environ.get("RASTRUM_PROGRAM", ROOT / "build/release/bin/rastrum")

# A square that fills the view of HEAD_ON.
CORNERS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
FACES = np.array([[0, 1, 2], [0, 2, 3]])
UVS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]])
HEAD_ON = rastrum.Camera.look_at((0, 0, 5), ortho=2)


def read_picture(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA"))


@pytest.fixture
def renderer():
    return rastrum.Renderer()


@pytest.fixture
def scene():
    return rastrum.Scene()


@pytest.fixture
def command_line(tmp_path):
    """Runs the program in the test's folder."""

    def run(*arguments):
        subprocess.run([PROGRAM_PATH, *map(str, arguments)], cwd=tmp_path, check=True)

    return run


@pytest.fixture
def corpus():
    if not os.environ.get("RASTRUM_CORPUS"):
        pytest.skip("RASTRUM_CORPUS names no folder of models")
    return Path(os.environ["RASTRUM_CORPUS"])
