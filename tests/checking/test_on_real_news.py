"""On third-party data, which these tests skip without. They use the halves that we tune on."""

from functools import partial

import pytest

import explorer
from benchmarks.checker_accuracy import Sets, chance_passes, measure, ours, scores, with_a_flag
from benchmarks.common import read_rows, shuffled_rows
from explorer.text.sentences import split_sentences

pytestmark = pytest.mark.slow
RULES = partial(ours, "rules")


@pytest.mark.parametrize(
    ("name", "floor"),
    [
        ("news-lt", 0.95),
        ("news-ro", 0.96),
        ("xent-en", 0.82),
        ("hard-lt", 0.98),
        ("hard-ro", 0.98),
        ("hard-en", 0.98),
        ("appendix-lt", 1),
    ],
)
def test_f1_holds(shared_data, name, floor):
    cases = read_rows(shared_data / "labelled" / f"{name}.jsonl")[:: 2 if name == "xent-en" else 1]
    assert scores(measure(RULES, cases)["all"])[2] >= floor


def test_faithful_summaries_seldom_get_a_flag_and_wrong_figures_seldom_pass(shared_data):
    faithful = Sets(shared_data, held_out=False).faithful()
    for cases, most in zip(faithful.values(), (0.03, 0.1, 0.11), strict=True):
        assert with_a_flag(RULES, cases[:600]) <= most * len(cases[:600])
    passed = chance_passes([case for cases in faithful.values() for case in cases[::16]])["all"]
    assert passed[True] < 0.02 * passed.total()


def test_the_papers_invented_secretary_is_flagged_and_a_dative_is_not(shared_data):
    rows = {row["step"]: row for row in read_rows(shared_data / "paper-appendix" / "outputs.jsonl")}
    flagged = explorer.check(rows[250_000]["article"], rows[250_000]["summary"]).flagged
    assert {"Mindaugas Špokas", "LKF", "Facebook"} <= {each.text for each in flagged}
    first = explorer.check(rows[150_000]["article"], rows[150_000]["summary"]).mentions[0]
    assert (first.text, first.verdict) == ("Arvydui Saboniui", "supported")


def test_the_rules_alone_support_nearly_all_of_an_articles_own_mentions(shared_data):
    paths = sorted((shared_data / "corpora").glob("*.jsonl.gz"))
    mentions = []
    for path in paths:
        language = path.name[:2].replace("md", "ro")
        for row in shuffled_rows(path)[:12]:
            for sentence in split_sentences(row["text"], language):
                # The new ending keeps the sentence from passing as a copy.
                summary = f"{sentence.text.rstrip('.')}; 😀"
                mentions += explorer.check(row["text"], summary, language).mentions
    assert len(mentions) > 2000
    assert "copied-sentence" not in {each.rule for each in mentions}
    assert sum(each.flagged for each in mentions) < 0.001 * len(mentions)
