"""The manual's code is code that the build compiles, and its links lead somewhere."""

import re

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def squeezed(text):
    return "".join(text.split())


@pytest.fixture(scope="module")
def sources():
    files = [*(ROOT / "examples").rglob("*.?pp"), *(ROOT / "include").rglob("*.hpp")]
    return [squeezed(file.read_text()) for file in [*files, ROOT / "examples/load_results.py"]]


@each_page
def test_code_comes_from_a_source_file(page, sources):
    for block in re.findall(r"```(?:cpp|python)\n(.*?)```", page.read_text(), re.S):
        assert any(squeezed(block) in source for source in sources), block


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
