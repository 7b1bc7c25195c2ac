"""The programs that structure_quality.py races against, on one thread, with one scorer."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy
import pandas
import tomotopy
import topica


@dataclass
class Split:
    """Frames with a column `text` of terms. Every tenth document is held out."""

    training: Any
    heldout: Any
    covariate: str

    @classmethod
    def of(cls, frame: Any, covariate: str) -> "Split":
        tenth = numpy.arange(len(frame)) % 10 == 9
        known = {term for text in frame.text[~tenth] for term in text.split()}
        heldout = frame[tenth].copy()
        heldout["text"] = [" ".join(w for w in text.split() if w in known) for text in heldout.text]
        return cls(frame[~tenth], heldout[heldout.text.str.contains(" ")], covariate)

    def given(self) -> list[list[str]]:
        return [text.split()[::2] for text in self.heldout.text]

    def score(self, shares: Any, words: Any, phis: Any) -> float:
        """Document completion. `phis` has each held-out document's table of topics by words."""
        place = {word: i for i, word in enumerate(words)}
        logs = [
            numpy.log(theta @ phi[:, [place[word] for word in text.split()[1::2]]])
            for theta, phi, text in zip(shares, phis, self.heldout.text, strict=False)
        ]
        return float(numpy.concatenate(logs).mean())


@dataclass
class Run:
    seconds: float
    score: float


def run_topica(split: Split, kind: str, size: int) -> Run:
    """Until it reports convergence."""
    documents = [text.split() for text in split.training.text]
    both = pandas.concat([split.training, split.heldout])[split.covariate]
    design = pandas.get_dummies(both, drop_first=True).to_numpy(float)
    model = getattr(topica, kind)(size)
    more = {"prevalence": design[: len(documents)]} if kind == "STM" else {}
    start = time.process_time()
    model.fit(documents, num_threads=1, keep_eta_cov=False, **more)
    seconds = time.process_time() - start
    if kind == "STM":
        shares = topica.stm.transform(model, split.given(), prevalence=design[len(documents) :])
    else:
        shares = model.transform(split.given())
    return Run(seconds, split.score(shares, model.vocabulary, [model.topic_word] * len(shares)))


def run_tomotopy(split: Split, kind: str, size: int, stages: list[int]) -> Iterator[Run]:
    """After each of those total numbers of sweeps. The DTM's steps are decades."""

    def extras(frame: Any) -> list[dict[str, Any]]:
        if kind == "DTM":
            return [{"timepoint": int(year) // 10 - 194} for year in frame.year]
        return [{"metadata": value} if kind == "DMR" else {} for value in frame[split.covariate]]

    model = {
        "CTM": lambda: tomotopy.CTModel(k=size, seed=1),
        "DMR": lambda: tomotopy.DMRModel(k=size, seed=1),
        "DTM": lambda: tomotopy.DTModel(k=size, t=9, seed=1),
        "HDP": lambda: tomotopy.HDPModel(initial_k=size, seed=1),
    }[kind]()
    for text, extra in zip(split.training.text, extras(split.training), strict=True):
        model.add_doc(text.split(), **extra)
    seconds = 0.0
    held = extras(split.heldout)
    for done, total in zip([0, *stages], stages, strict=False):
        start = time.process_time()
        model.train(total - done, workers=1)
        seconds += time.process_time() - start
        # It gives one draw of a document's shares, so they are averaged over several.
        given = list(zip(split.given(), held, strict=True)) * 8
        draws = model.infer([model.make_doc(words, **own) for words, own in given], workers=1)[0]
        shares = numpy.reshape([draw[: model.k] for draw in draws], (8, len(held), -1)).mean(axis=0)
        steps = {own.get("timepoint"): own if kind == "DTM" else {} for own in held}
        phis = {
            step: numpy.array([model.get_topic_word_dist(k, **own) for k in range(model.k)])
            for step, own in steps.items()
        }
        each = [phis[own.get("timepoint")] for own in held]
        yield Run(seconds, split.score(shares, model.used_vocabs, each))


def topica_intervals(frame: Any, design: Any, size: int) -> tuple[Any, dict[str, Any]]:
    """Its topics, and the 90% intervals of each column of `design`, as [topic, column, end]."""
    model = topica.STM(size)
    model.fit([text.split() for text in frame.text], prevalence=design[:, 1:], num_threads=1)
    intervals = {}
    for name, cluster in (("topica", None), ("topica, clustered", frame.cluster.to_numpy())):
        found = topica.estimate_effect(
            model, design, add_intercept=False, ci=0.9, cluster=cluster, nsims=25
        )
        intervals[name] = numpy.array([numpy.c_[own.ci_low, own.ci_high] for own in found])
    return pandas.DataFrame(model.topic_word, columns=model.vocabulary), intervals
