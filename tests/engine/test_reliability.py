import pytest

from scriptloom.engine.reliability import krippendorff_alpha


def test_alpha_matches_krippendorffs_example_of_four_observers_with_missing_labels():
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [[label for label in unit if label != "."] for unit in zip(*observers, strict=True)]

    assert krippendorff_alpha(units) == pytest.approx(0.743, abs=0.0005)


def test_alpha_is_one_for_full_agreement_and_negative_for_steady_disagreement():
    assert krippendorff_alpha(["aa", "bbb"]) == 1
    assert krippendorff_alpha(["ab", "ab"]) == -0.5


@pytest.mark.parametrize("units", [[], ["a", "b"], ["aa", "aaa"]])
def test_alpha_is_undefined_without_pairs_or_without_variety(units):
    assert krippendorff_alpha(units) is None
