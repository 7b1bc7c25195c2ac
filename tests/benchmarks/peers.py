"""The programs that speed.py times beside ours, and the one scorer for all."""

import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy
import pandas
import tomotopy
from scipy.special import gammaln
from statsmodels.tsa.statespace.structural import UnobservedComponents

ALPHA = 0.1
BETA = 0.01


class Corpus:
    """Documents of word numbers, which `path` has one to a line."""

    def __init__(self, path: Path, documents: list[list[int]]) -> None:
        path.write_text("".join(" ".join(map(str, words)) + "\n" for words in documents))
        self.path = path
        self.documents = [list(map(str, words)) for words in documents]
        self.lengths = numpy.array([len(words) for words in documents])
        self.words = numpy.unique(numpy.concatenate(documents), return_inverse=True)[1]
        self.tokens = len(self.words)

    def score(self, size: int, topics: Any) -> float:
        """log p(words, topics) for each token."""

        def urns(rows: Any, columns: Any, width: int, prior: float) -> float:
            cells = numpy.unique(rows * width + columns, return_counts=True)[1]
            return float(
                (gammaln(cells + prior) - gammaln(prior)).sum()
                - (gammaln(numpy.bincount(rows) + width * prior) - gammaln(width * prior)).sum()
            )

        topics = numpy.asarray(topics, dtype=numpy.int64)
        owners = numpy.repeat(numpy.arange(len(self.lengths)), self.lengths)
        vocabulary = int(self.words.max()) + 1
        return (
            urns(owners, topics, size, ALPHA) + urns(topics, self.words, vocabulary, BETA)
        ) / self.tokens


@dataclass
class Run:
    seconds: float
    score: float


def tomotopy_model(documents: Any, size: int, seed: int) -> Any:
    model = tomotopy.LDAModel(k=size, alpha=ALPHA, eta=BETA, seed=seed)
    model.optim_interval = 0
    for words in documents:
        model.add_doc(words)
    return model


def run_tomotopy(corpus: Corpus, size: int, threads: int, seed: int, sweeps: int) -> Run:
    model = tomotopy_model(corpus.documents, size, seed)
    model.train(0, workers=threads)
    start = time.perf_counter()
    model.train(sweeps, workers=threads)
    seconds = time.perf_counter() - start
    # With several workers it sorts each document's tokens by its own word numbers.
    numbers = numpy.array([int(word) for word in model.used_vocabs])
    topics = []
    for document, words in zip(model.docs, corpus.documents, strict=True):
        own = numpy.empty(len(words), dtype=numpy.int64)
        theirs = numpy.argsort(numbers[document.words], kind="stable")
        own[numpy.argsort(numpy.array(words, dtype=int), kind="stable")] = document.topics[theirs]
        topics.append(own)
    return Run(seconds, corpus.score(size, numpy.concatenate(topics)))


def run_mallet(corpus: Corpus, size: int, threads: int, seed: int, sweeps: int) -> Run:
    data = corpus.path.with_suffix(".mallet")
    state = corpus.path.with_suffix(".state.gz")
    if not data.exists():
        layout = ["--line-regex", "^(.*)$", "--name", "0", "--label", "0", "--data", "1"]
        tokens = ["--keep-sequence", "--token-regex", r"\S+"]
        subprocess.check_call(
            ["mallet", "import-file", "--input", corpus.path, "--output", data, *layout, *tokens]
        )
    options = (
        f"--num-topics {size} --alpha {ALPHA * size} --beta {BETA} --num-iterations {sweeps}"
        f" --num-threads {threads} --random-seed {seed} --show-topics-interval 0"
    )
    command = [
        "mallet",
        "train-topics",
        "--input",
        str(data),
        "--output-state",
        str(state),
        *options.split(),
    ]
    marks = {}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        for line in child.stderr or ():
            marks[line.split(" ")[0]] = time.perf_counter()
    topics = pandas.read_csv(state, sep=" ", skiprows=3, header=None, usecols=[5])[5]
    return Run(marks[f"<{sweeps}>"] - marks["total"], corpus.score(size, topics))


def tomotopy_inference(corpus: Corpus, size: int, count: int) -> dict[str, float]:
    model = tomotopy_model(corpus.documents, size, 1)
    model.train(50, workers=1)
    seconds = {}
    for name, step in (("singly", 1), ("batch", count)):
        start = time.perf_counter()
        for first in range(0, count, step):
            documents = [model.make_doc(words) for words in corpus.documents[first : first + step]]
            model.infer(documents, iterations=100, tolerance=-1, workers=1)
        seconds[name] = time.perf_counter() - start
    return seconds


def tomotopy_command(corpus: Corpus, size: int) -> list[object]:
    """A short fit in a process of its own, to measure memory."""
    return [
        sys.executable,
        "-c",
        f"import tomotopy; model = tomotopy.LDAModel(k={size})\n"
        f"for line in open({str(corpus.path)!r}): model.add_doc(line.split())\n"
        "model.train(4, workers=1)",
    ]


def statsmodels_seconds(method: str, series: int) -> float:
    """For one draw of each series. The model is built once, outside the timing."""
    data = numpy.random.default_rng(1).normal(size=(series, 1149))
    model = UnobservedComponents(data[0].copy(), "llevel")
    model.update([1, 0.01])
    model.ssm.initialize_known([0.0], [[100.0]])
    smoother = model.simulation_smoother(method=method)
    smoother.simulate()
    start = time.perf_counter()
    for values in data:
        model.ssm.endog[0, :] = values
        smoother.simulate()
    return time.perf_counter() - start
