"""Checks that each header compiles alone.

A header is compiled on top of the precompiled form of the largest one that it includes. So it sees
no more than it would alone, and little is parsed twice. CMake's own check parses all for each.
"""

import os
import re
import subprocess
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path

INCLUDE = Path(__file__).parents[2] / "include"
FLAGS = "-std=c++23 -fopenmp -Werror -DOMPI_SKIP_MPICXX -fno-pch-instantiate-templates".split()


@cache
def included_by(header: str) -> frozenset[str]:
    """With the headers of other libraries."""
    if not header.startswith("bayestext/"):
        return frozenset()
    direct = re.findall(r"^#include <(.*)>", (INCLUDE / header).read_text(), re.M)
    return frozenset(direct).union(*map(included_by, direct))


def size(header: str) -> int:
    """Roughly, the work to parse it."""
    return sum(
        10 if "/" in name and not name.startswith("bayestext/") else 1
        for name in included_by(header)
    )


def precompile(header: str, base: Future[Path] | None, folder: Path, flags: list[str]) -> Path:
    source = folder / header.replace("/", "_")
    source.write_text(f"#include <{header}>\n")
    out = source.with_suffix(".pch")
    earlier = ["-include-pch", str(base.result())] if base else []
    subprocess.check_call(["clang++-22", *flags, *earlier, "-x", "c++-header", source, "-o", out])
    return out


if __name__ == "__main__":
    mpi = subprocess.check_output(["mpicxx", "--showme:compile"], text=True).split()
    flags = [f"-I{INCLUDE}", "-isystem/usr/include/eigen3", *mpi, *FLAGS]
    names = sorted((str(path.relative_to(INCLUDE)) for path in INCLUDE.rglob("*.hpp")), key=size)
    runs: dict[str, Future[Path]] = {}
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        for name in names:
            base = max(sorted(included_by(name) & runs.keys()), key=size, default="")
            runs[name] = pool.submit(precompile, name, runs.get(base), Path(scratch), flags)
        for run in runs.values():
            run.result()
    print(f"each of {len(names)} headers compiles alone")
