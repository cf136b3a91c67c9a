import json

import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.events.weights import Weights, read_weights

EXPECTED = {"similarity": ["position"]}
GOOD = Weights("paper", {"similarity": {"position": 2.0, "bias": -1}}, ["tea"], "words.txt")


def changed(**fields):
    return json.dumps(json.loads(GOOD.to_json()) | fields).encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_weights_survive_a_file_as_any_shell_redirects_it(tmp_path, encoding):
    (tmp_path / "w.json").write_text(GOOD.to_json(), encoding=encoding)

    assert read_weights(tmp_path / "w.json", "paper", EXPECTED) == GOOD


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot read the weights"),
        (b"", "not a file of weights"),
        (b"\x80\x04\x95", "not a file of weights"),
        (b"[1]", "not a file of weights"),
        (changed(regressions=[]), "not a file of weights"),
        (changed(method="adaptive"), "for the adaptive method, not for paper"),
        (changed(regressions={"similarity": {"bias": 1}}), "for other features"),
        (changed(regressions={"similarity": {"position": float("nan"), "bias": 1}}), "not a number"),
        (changed(regressions={"similarity": {"position": "2", "bias": 1}}), "not a number"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "w.json").write_bytes(content)

    with pytest.raises(InputError, match=f"w.json: .*{cause}"):
        read_weights(tmp_path / "w.json", "paper", EXPECTED)
