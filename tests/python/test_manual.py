"""The Python blocks of docs/python.md are, in their order, one program."""

import re
import shutil
import subprocess
import sys

from conftest import EXAMPLES, ROOT, read_picture

PROGRAM = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S))


def test_the_examples_run(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "scenes/examples")
    subprocess.run([sys.executable, "-W", "error", "-c", PROGRAM], cwd=tmp_path, check=True)
    pictures = re.findall(r'save\("(.*?\.(?:png|gif))"', PROGRAM)
    assert pictures
    for name in pictures:
        picture = read_picture(tmp_path / name)
        assert (picture != picture[0, 0]).any(), name


def test_the_stubs_accept_the_examples_and_catch_a_mistake():
    program = PROGRAM + "rastrum.Renderer().render(rastrum.Scene(), samples='four')\n"
    mypy = [sys.executable, "-m", "mypy", "--no-error-summary", "-c", program]
    faults = subprocess.run(mypy, cwd=ROOT, capture_output=True, text=True).stdout.splitlines()
    assert len(faults) == 1, faults
    assert 'Argument "samples"' in faults[0]
