"""The program and the examples under mpirun, on this machine. They need -DBAYESTEXT_MPI=ON."""

import json
import os
import random
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import PROGRAM

OWN_PRIORS = Path(PROGRAM).with_name("bayestext_own_priors")

TIMINGS = {"threads", "ranks", "received_bytes", "notes", "options"}
ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "PMIX_MCA_pif_base_retain_loopback": "1",
}

EVENTS = "events early.tsv late.tsv --sweeps 30 --warmup 10 --thin 2"
ANALYSES = (
    "--chains 2 --scale scale.csv --disputes disputes.csv --heldout late.tsv --forecast 2"
    " --backtest 3 --drop-duplicates --min-word-count 3 --min-dyad-events 200"
)
POSTS = "posts_a.csv posts_b.csv --sweeps 36 --warmup 26 --thin 2 --group-column thread"
JOBS = {
    "smoothed": f"{EVENTS} --frames 3,4 {ANALYSES}",
    "vanilla": f"{EVENTS} --frames 9 --model vanilla",
    "lda": f"lda {POSTS} --topics 5 --intervals all --chains 2 --heldout posts_a.csv",
    "jti": f"jti {POSTS} --topics 3,4 --intentions 2",
    "guided": f"jti {POSTS} --topics 4 --intentions 2 --seeds english --label-column label"
    " --switch-feature position,seed",
    "stm": "stm posts_a.csv posts_b.csv --sweeps 36 --warmup 26 --thin 2 --topics 4 --chains 2"
    " --covariates label:age --cluster-column thread --date-column year --content-column label"
    " --drifting-words --drop-missing --seeds topics.csv --heldout posts_a.csv",
    "auto": f"lda {POSTS} --topics auto --max-topics 12 --cluster-column year",
    "sparse": "lda terms.txt terms.txt --format tokens --topics 400 --top-words 5 --sweeps 12"
    " --warmup 4 --thin 1",
    "tiny": "events tiny.tsv --frames 2 --sweeps 30 --warmup 10 --thin 2",
    "pixels": "pixels --handout-priors --sweeps 50 --warmup 10 --thin 2",
}


def command(arguments, ranks, program=PROGRAM):
    launcher = ["mpirun", "--oversubscribe", "-n", str(ranks)] if ranks else []
    return [*launcher, program, *arguments.split()]


def run(folder, arguments, ranks=0, program=PROGRAM, check=True, **variables):
    done = subprocess.run(
        command(arguments, ranks, program),
        cwd=folder,
        env=ENVIRONMENT | variables,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0 or not check, done.stderr
    return done


def without_timings(summary):
    return {k: v for k, v in summary.items() if k not in TIMINGS and not k.endswith("seconds")}


def results(folder):
    files = {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    # Both depend on the clock.
    del files["checkpoint.bin"], files[".bayestext-files.json"]
    files["summary.json"] = without_timings(json.loads(files["summary.json"]))
    page = json.loads(re.search(rb'application/json"[^>]*>(.*?)</script', files["report.html"])[1])
    files["report.html"] = page | {"summary": None}
    return files


def assert_same(folder, expected):
    found, wanted = results(folder), results(expected)
    assert [name for name in found | wanted if found.get(name) != wanted.get(name)] == []


def write_events(folder):
    run(folder, "simulate events --dyads 30 --weeks 60 --events-per-week 9 --words 200 --out data")
    header, *rows = (folder / "data/events.tsv").read_text().splitlines()
    rows.sort()
    for name, part in {"early": rows[:9000], "late": rows[9000:], "tiny": rows[:4]}.items():
        (folder / f"{name}.tsv").write_text("\n".join([header, *part]))
    days = sorted({row.split()[0] for row in rows})
    dyads = sorted({",".join(row.split()[1:3]) for row in rows})
    disputes = [f"{d},{days[t]},{days[t + 3]},5" for d in dyads[::3] for t in range(0, 56, 8)]
    (folder / "disputes.csv").write_text(
        "\n".join(["source,target,start,end,hostility", *disputes])
    )
    scores = [f"w{word:03},{word % 7}" for word in range(100)]
    (folder / "scale.csv").write_text("\n".join(["word,score", *scores]))


def write_posts(folder):
    rng = random.Random(1)
    words = [a + b + c for a in "bdfgk" for b in "aeiou" for c in "lmnrst"]
    phrases = ["I agree", "you are wrong", "red wine glass", "tax law", "the", "not so, I agree"]

    def post():
        return " ".join(rng.choices(words + phrases * 5, k=rng.randrange(60)))

    for name, size in {"posts_a": 60, "posts_b": 700}.items():
        labels = rng.choices(["Agree", "agree", "DISAGREE", "", "", "other"], k=size)
        rows = [
            f'"{post()}",{label},t{rng.randrange(9)},{rng.random():.2f},{2000 + rng.randrange(9)}'
            for label in labels
        ]
        (folder / f"{name}.csv").write_text("\n".join(["text,label,thread,age,year", *rows]))
    (folder / "topics.csv").write_text("topic,phrase\nlaw,tax law\n")
    (folder / "terms.txt").write_text("\n".join(post() for _ in range(1700)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranks")
    write_events(folder)
    write_posts(folder)
    for name, job in JOBS.items():
        run(folder, f"{job} --threads 2 --out {name}")
    return folder


@pytest.mark.parametrize(
    ("name", "ranks"), [*((name, 3) for name in JOBS), ("smoothed", 2), ("lda", 2)]
)
def test_ranks_give_the_bits_of_threads(folder, name, ranks):
    done = run(folder, f"{JOBS[name]} --out {name}_{ranks}", ranks)
    assert done.stdout.count("Results are in") == 1
    assert json.loads((folder / f"{name}_{ranks}/summary.json").read_text())["ranks"] == ranks
    assert_same(folder / f"{name}_{ranks}", folder / name)


@pytest.mark.parametrize("ranks", [1, 2])
def test_loopback_and_threads_within_ranks(folder, ranks):
    run(folder, f"{JOBS['jti']} --threads 2 --out tcp_{ranks}", ranks, OMPI_MCA_btl="self,tcp")
    assert_same(folder / f"tcp_{ranks}", folder / "jti")


@pytest.mark.parametrize("name", ["smoothed", "guided", "sparse"])
def test_a_run_goes_on_with_other_ranks(folder, name):
    out = f"moved_{name}"
    run(folder, f"{JOBS[name]} --out {out}", 3)
    for ranks, sweeps in [(0, 38), (2, 42)]:
        run(folder, f"resume {out} --sweeps {sweeps}", ranks)
    run(folder, f"{JOBS[name]} --out whole_{name}")
    run(folder, f"resume whole_{name} --sweeps 42")
    assert_same(folder / out, folder / f"whole_{name}")


def test_an_error_on_one_rank_ends_the_job(folder):
    (folder / "bad.tsv").write_text("date\tsource\ttarget\tword\nsoon\tA\tB\tw\n")
    done = run(folder, "events early.tsv bad.tsv --frames 2 --out bad", 2, check=False)
    assert done.returncode == 1
    assert done.stderr.count("bayestext: bad.tsv, line 2") == 1


@pytest.mark.parametrize("files", ["early.tsv /dev/stdin", "early.tsv --heldout /dev/stdin"])
def test_a_pipe_is_refused(folder, files):
    done = run(folder, f"events {files} --frames 2 --overwrite --out piped", 2, check=False)
    assert done.returncode == 1
    assert "/dev/stdin: is no ordinary file" in done.stderr


def test_an_error_on_all_ranks_is_told_once(folder):
    done = run(folder, "events early.tsv --frames 0 --out none", 3, check=False)
    assert done.returncode == 1
    assert done.stderr.count("the number of frames is 0") == 1


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGUSR1])
def test_a_signal_to_one_rank_leaves_a_checkpoint(folder, how):
    job = "events early.tsv --frames 3 --warmup 4 --thin 1"
    out = folder / how.name
    arguments = f"{job} --sweeps 10000000 --checkpoint-every 0 --out {out}"
    with subprocess.Popen(command(arguments, 2), cwd=folder, env=ENVIRONMENT) as launcher:
        saved = out / "checkpoint.bin"
        while not (saved.exists() and b"running/fit" in saved.read_bytes()):
            assert launcher.poll() is None
            time.sleep(0.01)
        ranks = subprocess.check_output(["pgrep", "-P", str(launcher.pid)]).split()
        os.kill(int(ranks[-1]), how)
        assert launcher.wait(timeout=60) == 128 + how
    run(folder, f"resume {out} --sweeps 600")
    run(folder, f"{job} --sweeps 600 --out {out}_whole")
    assert_same(out, Path(f"{out}_whole"))


def test_priors_from_outside_the_library(folder):
    done = run(folder, "", 3, OWN_PRIORS)
    assert done.stdout.count("agrees") == 7


def test_the_example_of_the_manual(folder):
    example = Path(PROGRAM).with_name("example_many_ranks")
    alone, shared = (run(folder, "terms.txt terms.txt", ranks, example) for ranks in (1, 2))
    assert alone.stdout == shared.stdout != ""
