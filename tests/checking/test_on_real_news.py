"""On third-party data, which these tests skip without."""

from functools import partial

import pytest

import explorer
from benchmarks.checker_accuracy import measure, ours, scores
from benchmarks.common import read_rows, shuffled_rows
from tests.checking.test_reports import sentences


@pytest.mark.parametrize(
    ("name", "floor"),
    [
        ("news-lt", 0.94),
        ("news-ro", 0.94),
        ("xent-en", 0.83),
        ("hard-lt", 0.96),
        ("hard-ro", 0.96),
        ("hard-en", 0.96),
        ("appendix-lt", 1),
    ],
)
def test_f1_holds(shared_data, name, floor):
    tally = measure(partial(ours, "rules"), read_rows(shared_data / "labelled" / f"{name}.jsonl"))
    assert scores(tally.counts["all"])[2] >= floor
    if name.startswith("hard"):
        assert tally.misplaced["found"] >= 0.8 * tally.misplaced["labelled"]
        assert tally.misplaced["right"] >= 0.8 * tally.misplaced["flags"]


def test_the_papers_invented_secretary_is_flagged_and_a_dative_is_not(shared_data):
    rows = {row["step"]: row for row in read_rows(shared_data / "paper-appendix" / "outputs.jsonl")}
    flagged = explorer.check(rows[250_000]["article"], rows[250_000]["summary"]).flagged
    assert {"Mindaugas Špokas", "LKF", "Facebook"} <= {each.text for each in flagged}
    first = explorer.check(rows[150_000]["article"], rows[150_000]["summary"]).mentions[0]
    assert (first.text, first.verdict) == ("Arvydui Saboniui", "supported")


def test_no_corpus_sentence_is_flagged_against_its_article(shared_data):
    paths = sorted((shared_data / "corpora").glob("*.jsonl.gz"))
    assert paths
    for path in paths:
        language = path.name[:2].replace("md", "ro")
        for row in shuffled_rows(path)[:40]:
            for sentence in sentences(row["text"], language):
                assert not explorer.check(row["text"], sentence, language).flagged, sentence
