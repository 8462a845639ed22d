import ast
import subprocess
import sys

from conftest import ROOT

BINDINGS = ROOT / "api/python"


def declarations(path):
    """Without the imports, the layout and the spacing of docstrings, which ruff rearranges."""
    body = ast.parse(path.read_text()).body
    kept = [node for node in body if not isinstance(node, ast.Import | ast.ImportFrom)]
    return "\n".join(map(ast.unparse, kept)).splitlines()


def test_the_stubs_are_those_of_the_module(tmp_path):
    patterns, fresh = BINDINGS / "stub_patterns.txt", tmp_path / "rastrum.pyi"
    stubgen = [sys.executable, "-m", "nanobind.stubgen", "--module", "rastrum"]
    subprocess.run([*stubgen, "--pattern-file", patterns, "--output-file", fresh], check=True)
    assert declarations(BINDINGS / "rastrum.pyi") == declarations(fresh), "run scripts/python-stubs"
