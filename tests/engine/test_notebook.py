from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[2] / "docs" / "notebook.ipynb"


def kinds_of_output(notebook):
    """For each cell, the media types that it shows. Streams are left out: a first run reports downloads."""
    return [
        [sorted(output.data) for output in cell.outputs if "data" in output]
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]


@pytest.mark.slow
def test_the_notebook_runs_in_a_kernel_and_shows_what_is_saved_in_it(tmp_path, monkeypatch):
    # Keeps a developer's own kernels, start-up files and history out of it.
    for name in ("JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    saved = kinds_of_output(notebook)

    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()

    assert kinds_of_output(notebook) == saved
    assert [["image/svg+xml", "text/plain"]] in saved
    shown = str(notebook)
    assert ("<mark" in shown, "<ins" in shown, "InputWarning" in shown) == (True, True, False)
