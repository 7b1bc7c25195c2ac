"""What the benchmarks of quality share."""

import csv
import gzip
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any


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


def summary(out: Path) -> Any:
    return json.loads((out / "summary.json").read_text())


def trace(out: Path) -> list[dict[str, str]]:
    with open(out / "trace.csv") as file:
        return list(csv.DictReader(file))


def report(name: str, values: Iterable[float]) -> None:
    listed = list(values)
    each = ", ".join(f"{value:.4g}" for value in listed)
    print(f"{name}: {statistics.mean(listed):.4g} ({each})", flush=True)


def run_measures(usage: str, folder: str, *measures: Callable[[Bench], None]) -> None:
    """Takes DATA and BUILD from the command line. The measures read from DATA's `folder`."""
    if len(sys.argv) not in (2, 3):
        sys.exit(usage)
    programs = Path(sys.argv[2] if len(sys.argv) == 3 else "build", "bin")
    with tempfile.TemporaryDirectory() as scratch:
        for measure in measures:
            measure(Bench(Path(sys.argv[1], folder), programs, Path(scratch)))
