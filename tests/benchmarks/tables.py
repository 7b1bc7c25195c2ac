"""What the scripts that rewrite a page's tables of timings share."""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from bench import OneChain

ROOT = Path(__file__).parents[2]

Table = Iterator[Sequence[object]]


def times(ratio: float) -> str:
    return f"{ratio:.2f}x" if ratio < 10 else f"{ratio:.0f}x"


def peak_megabytes(*command: object, launcher: Sequence[str] = ()) -> float:
    """The largest of any rank. GNU time starts small; a child of Python would inherit its peak."""
    words = [*launcher, "time", "-f", "peak %M", *map(str, command)]
    errors = subprocess.run(words, check=True, capture_output=True, text=True).stderr
    return max(map(int, re.findall(r"peak (\d+)", errors))) * 1.024 / 1e3


class Timings(OneChain):
    """A subclass has a method for each table."""

    seeds = range(1, 4)

    def lines_of(self, program: str, *arguments: object) -> list[str]:
        command = [f"{self.programs}/benchmark_{program}", *map(str, arguments)]
        return subprocess.check_output(command, text=True).splitlines()

    @cached_property
    def paper_events(self) -> Path:
        self.lines_of(
            "paper_size",
            self.data / "events/paper_dyad_month_counts.tsv.gz",
            self.folder / "paper.tsv",
        )
        return self.folder / "paper.tsv"


def rewrite_table(page: Path, title: str, table: Table) -> None:
    rows = []
    for cells in table:
        rows.append("| " + " | ".join(map(str, cells)) + " |\n")
        print(rows[-1], end="", flush=True)
    rows.insert(1, "|---" * (rows[0].count("|") - 1) + "|\n")
    pattern = rf"(^## {title}\n(?:[^|\n].*\n|\n)*)(?:\|.*\n)+"
    page.write_text(
        re.sub(pattern, lambda old: old[1] + "".join(rows), page.read_text(), flags=re.M)
    )


def rewrite_page(about: str, page: str, kind: type[Timings], sections: dict[str, str]) -> None:
    """`sections` has the heading of each method's table."""
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("data", type=Path, help="the folder that docs/performance.md describes")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        timings = kind(given.data, given.build / "bin", Path(folder))
        timings.seeds = range(1, given.seeds + 1)
        for section in given.only:
            rewrite_table(ROOT / page, sections[section], getattr(timings, section)())
