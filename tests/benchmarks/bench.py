"""What the benchmarks of quality share."""

import csv
import gzip
import json
import re
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

# Each corpus's file and format.
KOS = ("corpora/docword.kos.txt.gz", "uci")
NIPS = ("corpora/nips.ldac.gz", "ldac")
POSTS = ("debate/posts.csv.gz", "table")
SPEECHES = ("corpora/state_of_the_union.csv.gz", "table")

ONE_CHAIN = "--chains 1 --start random"


class Bench:
    def __init__(self, data: Path, programs: Path, folder: Path) -> None:
        self.data = data
        self.programs = programs
        self.folder = folder

    def run(self, command: str, *arguments: object) -> Path:
        out = Path(tempfile.mkdtemp(dir=self.folder))
        words = [str(argument) for argument in arguments]
        subprocess.check_call(
            [self.programs / "bayestext", command, *words, "--quiet", "--out", out]
        )
        return out

    def fit_each_seed(self, seeds: Iterable[int], command: str, *arguments: object) -> list[Path]:
        def fit(seed: int) -> Path:
            return self.run(command, *arguments, "--seed", seed, "--threads", 1)

        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(fit, seeds))

    def write(self, name: str, lines: Iterable[str]) -> Path:
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines))
        return self.folder / name

    def lines(self, name: str) -> list[str]:
        with gzip.open(self.data / name, "rt") as file:
            return file.read().splitlines()

    def documents(self, name: str, form: str) -> list[list[int]]:
        """A corpus as word numbers. A table's are those of LDA's terms."""
        documents: dict[object, list[int]] = defaultdict(list)
        if form == "ldac":
            for number, line in enumerate(self.lines(name)):
                for word, count in re.findall(r"(\d+):(\d+)", line):
                    documents[number] += [int(word)] * int(count)
        elif form == "uci":
            for line in self.lines(name)[3:]:
                document, word, count = map(int, line.split())
                documents[document] += [word] * count
        else:
            out = self.run("lda", self.data / name, *"--topics 2 --sweeps 2 --token-labels".split())
            numbers: dict[str, int] = {}
            with open(out / "tokens.tsv") as file:
                for row in csv.DictReader(file, delimiter="\t"):
                    documents[row["id"]].append(numbers.setdefault(row["term"], len(numbers)))
        return list(documents.values())


class OneChain(Bench):
    """Its fits have one chain and no search, and those of documents 1,000 sweeps by default."""

    def run(self, command: str, *arguments: object) -> Path:
        plain = ONE_CHAIN.split() if command in ("events", "lda", "jti") else []
        if command in ("lda", "jti") and "--sweeps" not in arguments:
            plain += ["--sweeps", "1000"]
        return super().run(command, *arguments, *plain)


def summary(out: Path) -> Any:
    return json.loads((out / "summary.json").read_text())


def trace(out: Path) -> list[dict[str, str]]:
    with open(out / "trace.csv") as file:
        return list(csv.DictReader(file))


def report(name: str, values: Iterable[float]) -> None:
    listed = list(values)
    each = ", ".join(f"{value:.4g}" for value in listed)
    print(f"{name}: {statistics.mean(listed):.4g} ({each})", flush=True)


def run_measures(
    usage: str, folder: str, *measures: Callable[[Bench], None], kind: type[Bench] = OneChain
) -> None:
    """Takes DATA and BUILD from the command line. The measures read from DATA's `folder`."""
    if len(sys.argv) not in (2, 3):
        sys.exit(usage)
    programs = Path(sys.argv[2] if len(sys.argv) == 3 else "build", "bin")
    with tempfile.TemporaryDirectory() as scratch:
        for measure in measures:
            measure(kind(Path(sys.argv[1], folder), programs, Path(scratch)))
