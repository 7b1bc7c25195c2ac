"""Includes point one way, and few headers know about ranks."""

import re

from conftest import ROOT

INCLUDE = ROOT / "include/bayestext"
HEADERS = {str(path.relative_to(INCLUDE)): path.read_text() for path in INCLUDE.rglob("*.hpp")}
GATHERING = {"bayestext.hpp", "analysis/analysis.hpp"}


def test_includes_follow_the_manuals_order_of_folders():
    order = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)
    for name in HEADERS.keys() - GATHERING:
        for included in re.findall(r"#include <bayestext/(.*)>", HEADERS[name]):
            assert included not in GATHERING, name
            assert order.index(included.split("/")[0]) <= order.index(name.split("/")[0]), name


def test_few_headers_know_about_ranks():
    knowing = [
        name for name, text in HEADERS.items() if re.search(r"[Tt]eam|_ranks|ranks?\(\)", text)
    ]
    assert len(knowing) <= 15, sorted(knowing)
