"""The manual's pages lead only to what exists."""

import os
import re
import subprocess
import sys

import pytest
from conftest import PROGRAM_PATH, ROOT, read_picture

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.S | re.M)


def links_in(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))
    return [target for target in targets if "://" not in target]


def anchors_in(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=os.path.basename)
def test_links_lead_to_files_and_headings(page):
    for link in links_in(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_in(target), link


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {ROOT / link.partition("#")[0] for link in links_in(PAGES[0])}


def test_the_script_draws_the_pictures_of_the_pipeline(tmp_path):
    script = ROOT / "scripts/pipeline_pictures.py"
    subprocess.run([sys.executable, script, PROGRAM_PATH, tmp_path], check=True)
    shown = {link for link in links_in(ROOT / "docs/pipeline.md") if link.endswith(".png")}
    assert {f"pipeline/{file.name}" for file in tmp_path.iterdir()} == shown
    for file in tmp_path.iterdir():
        picture = read_picture(file)
        assert (picture != picture[0, 0]).any(), file.name
