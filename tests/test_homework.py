"""The homework's three mistakes are named, and its mended samplers pass."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).parents[1]
MENDS = {
    "k = 10": "k = 24",
    "= evidence[node.name]\n": "= evidence[node.name]\n"
    '            sample["weight"] *= row[node.state_index(evidence[node.name])]\n',
    "            chain.append(z)": "        chain.append(z)",
}


def test_it_runs_as_given_and_as_mended(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "docs/homework.ipynb", 4)
    given = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    for source in given:
        for old, new in MENDS.items():
            source = source.replace(old, new)
        notebook.cells.append(nbformat.v4.new_code_cell(source))
    NotebookClient(notebook, timeout=120).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [o.text for o in outputs if "text" in o] == [
        "failed failed failed\n",
        "passed passed passed\n",
    ]
    words = " ".join(o.data["text/plain"] for o in outputs if "data" in o)
    causes = "envelope is too low", "fixed without weighting", "Repeated values were dropped"
    assert all(cause in words for cause in causes)
    assert len(nbformat.writes(notebook)) < 1_500_000  # with four players in it
