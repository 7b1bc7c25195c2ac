"""Loads a fit of `bayestext lda` or `jti` into pandas, ArviZ and pyLDAvis.

Usage: load_results.py RESULTS
"""

import os
import sys

import arviz
import pandas
import pyLDAvis

os.chdir(sys.argv[1])

# pandas
text = {"id": str, "word": str}
documents = pandas.read_csv("documents.tsv", sep="\t", dtype=text, keep_default_na=False)
components = pandas.read_csv("components.tsv", sep="\t", dtype=text, keep_default_na=False)
print(documents.head())

# ArviZ
trace = pandas.read_csv("trace.csv").query("warmup == 0")
draws = trace.set_index([".chain", ".iteration"]).rename_axis(["chain", "draw"]).to_xarray()
print(arviz.summary(draws[["log_joint"]]))

# pyLDAvis
phi = components.pivot(index="component", columns="word", values="probability")
shares = documents.iloc[:, 2:]
frequencies = documents.tokens.to_numpy() @ shares.to_numpy() @ phi.to_numpy()
view = pyLDAvis.prepare(
    phi.to_numpy(), shares.to_numpy(), documents.tokens, phi.columns, frequencies, n_jobs=1
)
pyLDAvis.save_html(view, "topics.html")
