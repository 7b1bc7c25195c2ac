"""Measures the structural, keyword and hierarchical models, for docs/performance.md.

Usage: structure_quality.py DATA [BUILD], after building the program. Needs what speed.py does, and
topica. DATA holds the folders corpora/ and debate/ that docs/performance.md describes.
"""

import os
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy
import pandas
import structure_peers as peers
from bench import POSTS, SPEECHES, Bench, report, run_measures, summary
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from scipy.special import softmax
from seed_quality import phi, table

READY_TERMS = r"--token-pattern \S+ --stop-words none --phrase-words 1 --min-word-count 1".split()


def saved(bench: Bench, name: str, frame: Any) -> Path:
    frame.to_csv(bench.folder / name, sep="\t", index=False)
    return bench.folder / name


def texts_from(rng: Any, mixes: Any, length: int) -> list[str]:
    return [" ".join(f"w{w}" for w in rng.choice(len(mix), length, p=mix)) for mix in mixes]


class Study:
    """40 clusters of 30 documents, with covariates that vary only between the clusters."""

    TOPICS = 8
    YEARS = 15

    def __init__(self, seed: int) -> None:
        rng = numpy.random.default_rng(seed)
        size = self.TOPICS
        cluster = numpy.arange(1200) % 40
        year = rng.integers(self.YEARS, size=1200)
        arm = cluster % 3
        age = rng.normal(size=40)[cluster]
        age = (age - age.mean()) / age.std()
        by_arm, by_age = rng.normal(0, 0.4, (3, size)), rng.normal(0, 0.3, size)
        walk = rng.normal(0, 0.15, (self.YEARS, size)).cumsum(axis=0)
        noise = rng.normal(0, 0.7, (1200, size)) + rng.normal(size=(1200, 2)) @ rng.normal(
            0, 0.5, (2, size)
        )
        eta = by_arm[arm] + numpy.outer(age, by_age) + walk[year] + noise
        eta += rng.normal(0, 0.4, (40, size))[cluster]

        def shares(change: Any) -> Any:
            return softmax(eta + change, axis=1).mean(axis=0)

        arms = [shares(row - by_arm[arm]) for row in by_arm]
        self.effects = numpy.c_[arms[1] - arms[0], arms[2] - arms[0], shares(by_age) - shares(0)]
        self.trends = numpy.array([shares(row - walk[year]) for row in walk]).T
        words = [f"w{w}" for w in range(1000)]
        self.phi = pandas.DataFrame(rng.dirichlet([0.05] * 1000, size), columns=words)
        texts = texts_from(rng, softmax(eta, axis=1) @ self.phi.to_numpy(), 80)
        self.frame = pandas.DataFrame(
            {"cluster": cluster, "arm": numpy.array(list("abc"))[arm], "age": age}
        ).assign(year=2000 + year, text=texts)
        covariates = numpy.c_[arm == 1, arm == 2, age]
        self.design = numpy.c_[numpy.eye(self.YEARS)[year], covariates - covariates.mean(axis=0)]

    def covered(self, topics: Any, effects: Any, trends: Any) -> tuple[float, float]:
        """The intervals are as [topic, quantity, end]."""
        truth, fitted = self.phi.align(topics, axis=1, fill_value=0)
        order = linear_sum_assignment(cdist(truth, fitted, "cityblock"))[1]

        def share(values: Any, ends: Any) -> float:
            return float(((ends[order, :, 0] <= values) & (values <= ends[order, :, 1])).mean())

        return share(self.effects, effects), share(self.trends, trends)


def coverage(bench: Bench, seeds: Any = range(21, 45), with_peer: bool = True) -> None:
    shares = defaultdict(list)
    options = "--covariates arm,age --cluster-column cluster --date-column year --topics 8".split()
    for study in map(Study, seeds):
        out = bench.run("stm", saved(bench, "study", study.frame), *options, *READY_TERMS)
        effects, trends = (
            table(out / name)
            .sort_values("component", kind="stable")[["lower", "upper"]]
            .to_numpy()
            .reshape(study.TOPICS, -1, 2)
            for name in ("effects.tsv", "trends.tsv")
        )
        shares["ours"].append(study.covered(phi(out / "components.tsv"), effects, trends))
        if with_peer:
            topics, intervals = peers.topica_intervals(study.frame, study.design, study.TOPICS)
            for name, ends in intervals.items():
                shares[name].append(study.covered(topics, ends[:, -3:], ends[:, :-3]))
    for name, pairs in shares.items():
        report(f"Coverage of effects, {name}", (pair[0] for pair in pairs))
        report(f"Coverage of trends, {name}", (pair[1] for pair in pairs))


def split_of(bench: Bench, corpus: tuple[str, str]) -> peers.Split:
    """With LDA's terms in place of the text, so that all programs get the same ones."""
    options = "--topics 2 --sweeps 2 --chains 1 --token-labels".split()
    tokens = table(bench.run("lda", bench.data / corpus[0], *options) / "tokens.tsv")
    frame = pandas.read_csv(bench.data / corpus[0])
    frame["text"] = frame.id.map(tokens.term.str.replace(" ", "_").groupby(tokens.id).agg(" ".join))
    return peers.Split.of(frame.dropna(subset="text"), "party" if corpus == SPEECHES else "topic")


def ours(bench: Bench, split: peers.Split, arguments: str) -> peers.Run:
    command, *options = f"{arguments} --threads 1 --seed 21 --top-words 1 --no-checkpoint".split()
    files = [saved(bench, "training", split.training), "--heldout"]
    files.append(saved(bench, "heldout", split.heldout))
    start = os.times().children_user
    own = summary(bench.run(command, *files, *options, *READY_TERMS))
    # Processor time, as for the peers, without the part that reads, scores and writes.
    seconds = (os.times().children_user - start) * own["sampling_seconds"] / own["total_seconds"]
    return peers.Run(seconds, own["heldout"]["log_likelihood_per_token"])


def race(bench: Bench, split: peers.Split, arguments: str, name: str, theirs: peers.Run) -> None:
    for sweeps in (50, 100, 150, 200, 400, 720):
        own = ours(bench, split, f"{arguments} --chains 1 --sweeps {sweeps}")
        if own.score >= theirs.score:
            break
    print(
        f"{arguments}: {own.score:.3f} in {sweeps} sweeps, {theirs.seconds / own.seconds:.1f}x as"
        f" fast as {name}'s {theirs.score:.3f} in {theirs.seconds:.0f} s",
        flush=True,
    )


def against_topica(bench: Bench, corpora: Any = (SPEECHES, POSTS), sizes: Any = (20, 50)) -> None:
    for corpus in corpora:
        split = split_of(bench, corpus)
        for size in sizes:
            models = {"CTM": f"stm --topics {size}"}
            models["STM"] = f"stm --topics {size} --covariates {split.covariate}"
            for kind, arguments in models.items():
                theirs = peers.run_topica(split, kind, size)
                race(bench, split, arguments, f"topica {kind} on {corpus[0]}", theirs)
            for arguments in (*models.values(), f"lda --topics {size}"):
                print(f"{arguments}, by default: {ours(bench, split, arguments)}", flush=True)


def against_tomotopy(bench: Bench, size: int = 20) -> None:
    split = split_of(bench, SPEECHES)
    models = {
        "CTM": f"stm --topics {size}",
        "DMR": f"stm --topics {size} --covariates party",
        "DTM": f"stm --topics {size} --date-column year --drifting-words",
        "HDP": "lda --topics auto",
    }
    for kind, arguments in models.items():
        runs = peers.run_tomotopy(split, kind, size, [100, 200])
        race(bench, split, arguments, f"tomotopy {kind}", max(runs, key=lambda run: run.score))


def keywords(bench: Bench) -> None:
    seeds = bench.write("seeds", ["topic\tphrase", "health\thealth care", "health\tmedicare"])
    options = [bench.data / SPEECHES[0], "--topics", 15, "--seeds", seeds]
    for out in bench.fit_each_seed(range(21, 26), "lda", *options):
        words = phi(out / "components.tsv").iloc[0].nlargest(10).index
        print(", ".join(words), table(out / "keywords.tsv").iloc[0].to_dict(), flush=True)


def learned_topics(bench: Bench) -> None:
    rng = numpy.random.default_rng(21)
    source = bench.run("lda", bench.data / SPEECHES[0], *"--topics 20 --chains 1 --seed 21".split())
    real = phi(source / "components.tsv").to_numpy()
    plantings = {
        "sparse": (rng.dirichlet([0.03] * 2000, 20), [0.1] * 20),
        "the speeches'": (real / real.sum(axis=1)[:, None], 3 * table(source / "shares.tsv").share),
    }
    for name, (topics, alpha) in plantings.items():
        path = bench.write("planted", texts_from(rng, rng.dirichlet(alpha, 2000) @ topics, 100))
        fits = bench.fit_each_seed([21], "lda", path, *"--format tokens --topics auto".split())
        counts = (int((table(out / "shares.tsv").share > 0.005).sum()) for out in fits)
        report(f"Topics learned where 20 of {name} ones were planted", counts)


if __name__ == "__main__":
    measures = (coverage, keywords, learned_topics, against_tomotopy, against_topica)
    run_measures(__doc__, ".", *measures, kind=Bench)
