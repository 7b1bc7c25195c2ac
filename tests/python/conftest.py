"""Small fits for the tests. BAYESTEXT names the program; the default is the README's build."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = os.environ.get("BAYESTEXT", ROOT / "build/bin/bayestext")


@pytest.fixture(scope="session")
def fits(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fits")

    def run(arguments):
        subprocess.check_call([PROGRAM, *arguments.split(), "--quiet"], cwd=folder)

    run("simulate events --dyads 3 --weeks 60 --frames 2 --words 20 --out data")
    rows = [line.split("\t") for line in (folder / "data/events.tsv").read_text().splitlines()[1:]]
    days = sorted({row[0] for row in rows})
    dyads = sorted({(row[1], row[2]) for row in rows})
    words = sorted({row[3] for row in rows})
    scores = "".join(f"{word},{score}\n" for score, word in enumerate(words[1:], -3))
    (folder / "scale.csv").write_text("word,score\n" + scores)
    (folder / "disputes.csv").write_text(
        "source,target,start,end,hostility\n"
        + "".join(
            f"{source},{target},{days[first]},{days[first + 3]},5\n"
            for source, target in dyads
            for first in range(0, 56, 8)
        )
    )
    run(
        "events data/events.tsv --frames 2 --chains 2 --sweeps 200 --scale scale.csv --forecast 5"
        " --disputes disputes.csv --out events"
    )
    posts = ["I agree. Red wine <script>alert(1)</script>", "Wrong. Tax law =1+1 null &lt;b&gt;"]
    (folder / "posts.csv").write_text("text\n" + "\n".join(posts * 20))
    run("jti posts.csv --topics 2 --intentions 2 --seeds english --keep-markup --out jti")
    (folder / "terms.txt").write_text("</script><img> =1+1 null\n<!-- café NA 010\n" * 20)
    run("lda terms.txt --format tokens --topics 2,3 --chains 2 --out lda")
    sides = ["<b>x</b>,cat dog cat pet", "y,tax law dog vote"]
    study = [f"{2000 + i % 5},{sides[i % 2]}" for i in range(40)]
    (folder / "study.csv").write_text("\n".join(["year,side,text", *study]))
    run(
        "stm study.csv --topics 2 --covariates side --date-column year --content-column side"
        " --sweeps 100 --out stm"
    )
    run("lda study.csv --topics 2 --group-column year --sweeps 100 --out groups")
    run("pixels --sweeps 60 --out pixels")
    return folder
