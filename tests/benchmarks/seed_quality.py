"""Measures the search, and how far default fits depend on the seed, for docs/performance.md.

Usage: seed_quality.py DATA [BUILD], after building the program. Needs what speed.py does.
DATA holds the folders corpora/, debate/ and events/ that docs/performance.md describes.
"""

import itertools
import statistics
from pathlib import Path
from typing import Any

import numpy
import pandas
import peers
from bench import KOS, NIPS, POSTS, SPEECHES, Bench, report, run_measures, summary
from scipy.spatial.distance import cdist

FOUND_WITHIN = 0.4


def table(path: Path) -> Any:
    return pandas.read_csv(path, sep="\t", dtype={"word": str}, keep_default_na=False)


def phi(path: Path) -> Any:
    return table(path).pivot(index="component", columns="word", values="probability").fillna(0)


def found(topics: Any, among: Any) -> Any:
    """For each topic, whether one of the others is close in total variation."""
    first, second = topics.align(among, axis=1, fill_value=0)
    return cdist(first, second, "cityblock").min(axis=1) / 2 <= FOUND_WITHIN


def planted(bench: Bench) -> None:
    rng = numpy.random.default_rng(11)
    for name, form in (SPEECHES, KOS):
        options = f"--format {form} --topics 50 --chains 1 --start random --seed 11".split()
        source = bench.run("lda", bench.data / name, *options)
        truth = phi(source / "components.tsv")
        mixes = rng.dirichlet(5 * table(source / "shares.tsv").share, 2000) @ truth.to_numpy()
        words = (rng.choice(truth.shape[1], 150, p=mix / mix.sum()) for mix in mixes)
        texts = bench.write("planted", (" ".join(map(str, own)) for own in words))
        truth.columns = list(map(str, range(truth.shape[1])))
        for title, start in (("default", ""), ("one random start", "--chains 1 --start random")):
            options = f"--format tokens --topics 50 {start}".split()
            fits = bench.fit_each_seed(range(21, 26), "lda", texts, *options)
            counts = (int(found(truth, phi(out / "components.tsv")).sum()) for out in fits)
            report(f"Found of 50 topics planted from {name}, {title}", counts)


def recurrence(bench: Bench) -> None:
    for name, form in (KOS, SPEECHES):
        options = f"--format {form} --topics 50".split()
        fits = bench.fit_each_seed(range(21, 25), "lda", bench.data / name, *options)
        topics = [phi(out / "components.tsv") for out in fits]
        stable = [table(out / "shares.tsv").stability.to_numpy() >= 0.75 for out in fits]
        pairs = list(itertools.permutations(range(len(fits)), 2))
        recur = {(i, j): found(topics[i], topics[j]) for i, j in pairs}
        report(f"{name}: topics that recur", (recur[pair].mean() for pair in pairs))
        report(f"{name}: topics marked stable", (marks.mean() for marks in stable))
        report(f"{name}: of those, recur", (recur[i, j][stable[i]].mean() for i, j in pairs))


def race(bench: Bench, corpora: Any = (KOS, NIPS, POSTS), sizes: Any = (20, 50)) -> None:
    for name, form in corpora:
        corpus = peers.Corpus(bench.folder / "terms", bench.documents(name, form))
        for size in sizes:
            theirs = peers.run_tomotopy(corpus, size, 1, 1, 2000)
            options = (
                f"--format tokens --topics {size} --alpha {peers.ALPHA} --beta {peers.BETA}"
                " --chains 1 --threads 1 --top-words 1 --no-checkpoint --seed"
            ).split()
            for sweeps in (200, 300, 400, 500, 700, 1000):
                ours = [
                    summary(bench.run("lda", corpus.path, *options, seed, "--sweeps", sweeps))
                    for seed in (21, 22)
                ]
                score = statistics.mean(own["log_joint_per_token"] for own in ours)
                ratio = theirs.seconds / statistics.mean(own["sampling_seconds"] for own in ours)
                print(
                    f"{name}, K = {size}: {score:.4f} in {sweeps} sweeps,"
                    f" {ratio:.1f}x as fast as tomotopy's {theirs.score:.4f}",
                    flush=True,
                )
                if score >= theirs.score:
                    break


def scores(out: Path) -> Any:
    curves = table(out / "curves.tsv")
    return curves[curves.quantity == "score"].set_index(["source", "target", "date"])


def israel_palestine(bench: Bench) -> None:
    lines = bench.lines("events/israel_palestine.acl.tsv.gz")
    training = bench.write("training", (line for i, line in enumerate(lines, 1) if i % 10))
    options = ["--format", "acl", "--frames", 16, "--scale", bench.data / "events/path_scale.tsv"]
    options += ["--heldout", bench.write("heldout", lines[9::10])]
    fits = bench.fit_each_seed(range(21, 23), "events", training, *options)
    report("Held-out", (summary(out)["heldout"]["log_likelihood_per_token"] for out in fits))
    report("Impurity", (summary(out)["impurity"]["value"] for out in fits))
    # A central 90% interval spans 3.29 standard deviations of a normal.
    gaps = [
        ((a["mean"] - b["mean"]).abs() / ((a.upper - a.lower + b.upper - b.lower) / 2 / 3.29), a)
        for a, b in itertools.combinations(map(scores, fits), 2)
    ]
    report("Gap between two seeds' scores", (gap.mean() for gap, _ in gaps))
    report("The same in weeks with events", (gap[a.events > 0].mean() for gap, a in gaps))
    stated = (summary(out)["convergence"]["seed_gaps"]["the score's curves"] for out in fits)
    report("As the verdict states it", stated)


def coverage(bench: Bench) -> None:
    def share_covered(seed: int) -> float:
        data = bench.run("simulate", "events", "--seed", seed)
        frames = phi(data / "true_components.tsv")
        scale = numpy.random.default_rng(seed).uniform(-10, 10, frames.shape[1])
        rows = (f"{word}\t{score}" for word, score in zip(frames.columns, scale, strict=True))
        options = ["--scale", bench.write("scale", ["word\tscore", *rows]), "--frames", len(frames)]
        fitted = scores(bench.run("events", data / "events.tsv", *options))
        shares = table(data / "true_contexts.tsv").set_index(fitted.index.names)
        truth = shares.filter(like="frame_") @ (frames.to_numpy() @ scale)
        fitted = fitted.loc[truth.index]
        return float(truth.between(fitted.lower, fitted.upper).mean())

    report("Coverage of the score's 90% intervals", map(share_covered, range(21, 27)))


if __name__ == "__main__":
    run_measures(__doc__, ".", planted, recurrence, israel_palestine, coverage, race, kind=Bench)
