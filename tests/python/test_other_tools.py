import subprocess
import sys

from conftest import ROOT

EXAMPLE = ROOT / "examples/load_results.py"


def test_results_load_into_pandas_arviz_and_pyldavis(fits):
    printed = subprocess.check_output([sys.executable, EXAMPLE, fits / "lda"], text=True)
    assert "topic_2" in printed
    assert "r_hat" in printed
    view = (fits / "lda/topics.html").read_text()
    assert '"null"' in view
    assert '"010"' in view


def test_the_docs_quote_the_example():
    code = EXAMPLE.read_text()
    assert code[code.index("# pandas") :] in (ROOT / "docs/results.md").read_text()
