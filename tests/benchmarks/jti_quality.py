"""Measures JTI on pixels, simulated texts and debate posts, for docs/performance.md.

Usage: jti_quality.py DATA [BUILD], after building the program. Needs pandas and scikit-learn.
DATA holds the folder debate/ that docs/performance.md describes.
"""

import re
from pathlib import Path
from typing import Any

import pandas
from bench import Bench, report, run_measures, summary
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score


def table(path: Path) -> Any:
    return pandas.read_csv(path, sep="\t" if ".tsv" in path.name else ",", keep_default_na=False)


def count_seeds(texts: list[str], seeds: Any) -> list[int]:
    """Disagreeing seeds less agreeing ones, taking the longest match at each place."""
    signs = {row.phrase: 1 if row.intention == "disagree" else -1 for row in seeds.itertuples()}
    longest_first = sorted(signs, key=len, reverse=True)
    pattern = re.compile(f"(?<= )({'|'.join(map(re.escape, longest_first))})(?= )")
    spaced = (" ".join(re.findall(r"[\w']+|\?", text.lower())) for text in texts)
    return [sum(signs[seed] for seed in pattern.findall(f" {text} ")) for text in spaced]


def replies(bench: Bench) -> None:
    posts = table(bench.data / "replies.csv.gz")
    stance = posts.label != "neutral"
    odd = posts.id % 2 == 1

    def auc(scores: Any) -> float:
        scored = stance & ~odd
        return float(roc_auc_score(posts.label[scored] == "disagree", scores[scored]))

    def calibration_error(probabilities: Any) -> float:
        """Over ten bins of equal width."""
        scored = stance & ~odd
        errors = (probabilities - (posts.label == "agree"))[scored]
        return float(errors.groupby(probabilities[scored] // 0.1).sum().abs().sum() / scored.sum())

    half = bench.folder / "half.csv"
    posts.assign(label=posts.label.where(odd & stance, "")).to_csv(half, index=False)
    short_list = bench.data / "seed_phrases.tsv"
    settings: dict[str, list[object]] = {
        "37 seeds": ["--seeds", short_list],
        "English seeds": ["--seeds", "english"],
        "English seeds and labels": ["--seeds", "english", "--label-column", "label"],
    }
    for name, options in settings.items():
        fits = Bench(bench.data, bench.programs, bench.folder).fit_each_seed(
            [1], "jti", half, "--topics", 20, "--intentions", 2, *options
        )
        # An empty post has no stance, and counts as a typical one.
        each = [pandas.read_csv(out / "stance.tsv", sep="\t") for out in fits]
        each = [own.fillna(own.mean()) for own in each]
        report(f"AUC with {name}", (auc(-own.stance) for own in each))
        if "labels" in name:
            report(
                "Expected calibration error", (calibration_error(own.probability) for own in each)
            )
        else:
            counts = count_seeds(list(posts.text), table(fits[0] / "seeds.tsv"))
            report(f"AUC of counting {name}", [auc(pandas.Series(counts))])

    words = TfidfVectorizer(token_pattern=r"[\w']+|[?!]", ngram_range=(1, 2), min_df=2)
    features = words.fit_transform(posts.text)
    training = (odd & stance).to_numpy()
    fitted = LogisticRegression().fit(features[training], posts.label[training] == "disagree")
    report("AUC of logistic regression", [auc(fitted.decision_function(features))])


def whole_posts(bench: Bench) -> None:
    posts = bench.data / "posts.csv.gz"
    out = bench.run("jti", posts, "--topics", 50, "--intentions", 2, "--seeds", "english")
    facts = summary(out)
    sweep = facts["sampling_seconds"] / facts["sweeps"]
    report("Reading and tokenising, in sweeps", [facts["reading_seconds"] / sweep])
    phrases = table(out / "phrases.tsv")
    for name in ("agree", "disagree"):
        own = phrases[(phrases.name == name) & (phrases.phrase != phrases.seed)].head(20)
        print(name, ", ".join(row.phrase + ("*" if row.seed else "") for row in own.itertuples()))


def pixels(bench: Bench) -> None:
    for options, seeds in (([], range(1, 21)), (["--handout-priors"], range(1, 5))):
        bars = [summary(out)["bars"] for out in bench.fit_each_seed(seeds, "pixels", *options)]
        report(f"Bars in the right family {options}", (each["in_right_family"] for each in bars))
        report("Worst distance", [max(each["worst_distance"] for each in bars)])


def fifty_topics(bench: Bench) -> None:
    sizes = ["--topics", 50, "--intentions", 3]
    data = bench.run(
        "simulate", "jti", *sizes, "--documents", 2000, "--length", 150, "--words", 1000
    )

    def intentions(path: Path) -> Any:
        rows = table(path).query("kind == 'intention'")
        return rows.pivot(index="word", columns="component", values="probability")

    truth = intentions(data / "true_components.tsv")

    def found(out: Path) -> int:
        fitted = intentions(out / "components.tsv")
        return sum(fitted.sub(truth[k], axis=0).abs().sum().min() / 2 < 0.25 for k in truth)

    for every in (10, 0):
        fits = bench.fit_each_seed(
            range(1, 5), "jti", data / "texts.tsv", *sizes, "--relabel-every", every
        )
        report(f"Intentions found beside 50 topics, relabelling every {every}", map(found, fits))


if __name__ == "__main__":
    run_measures(__doc__, "debate", whole_posts, replies, pixels, fifty_topics)
