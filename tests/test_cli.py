import json

import pytest

from benchmarks.common import read_rows
from explorer.languages.examples import examples_for
from tests.conftest import assert_refused, python
from tests.corpora import write_rows

FERRY = examples_for("en")[0]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "article": FERRY.article,
        "bad": FERRY.summary,
        "good": FERRY.reference,
        "empty": " ",
    }.items():
        (tmp_path / name).write_text(text, "utf-8")


def test_check_reads_well_and_is_strict_on_request(cli):
    result = cli("check", "article", "bad")
    assert result.returncode == 0
    assert "✗ 42 million euros: The article says 42 million pounds" in result.stdout
    assert [cli("check", "article", each, "--strict").returncode for each in ("bad", "good")] == [
        1,
        0,
    ]
    assert cli("check", "article", "good", "--strict", "--language", "de").returncode == 1


def test_json_has_the_python_names_and_standard_input_works(tmp_path):
    result = python(
        "-m", "explorer", "check", tmp_path / "article", "-", "--json", input="😀 Ąžuolas Oakeshott"
    )
    [first, _] = json.loads(result.stdout)["mentions"]
    assert set(first) == {
        "start",
        "end",
        "text",
        "kind",
        "verdict",
        "reason",
        "evidence",
        "correction",
    }
    assert (first["start"], first["text"], first["correction"]) == (2, "Ąžuolas", "Miriam")


def test_a_summary_cannot_command_the_terminal(cli, tmp_path):
    (tmp_path / "odd").write_text(
        "Two ferries [red]will[/red] come in a year from now \x1b[2J to Skelhaven."
    )
    result = cli("check", "article", "odd", "--encoding", "utf-8")
    assert "[red]will[/red]" in result.stdout and "\x1b" not in result.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("check article missing", "missing cannot be read"),
        ("check empty good", "article is empty"),
        ("check - -", "Only one"),
        ("check article", "Give an article and a summary"),
        ("summarize article --decoder lucky", "no decoder 'lucky'"),
        ("summarize article --decoder beam:beams=99", "from 1 to 20"),
        ("summarize article --max-tokens 0", "max_tokens"),
        ("summarize article --seed x", "--seed"),
        ("summarize article --model ./nowhere", "neither a model's folder"),
        ("summarize article --language de", "no default model for German"),
        ("timeline nowhere", "is not a run"),
        ("serve --runs nowhere", "does not exist"),
    ],
)
def test_bad_input_gets_one_sentence(cli, arguments, cause):
    result = cli(*arguments.split())
    assert_refused(result, cause)
    assert not result.stdout


def test_summarize(cli):
    common = [
        "summarize",
        "article",
        "--model",
        "google-t5/t5-small",
        "--max-tokens",
        8,
        "--reference",
        "good",
    ]
    summaries = json.loads(cli(*common, "--json").stdout)
    assert [each["decoder"] for each in summaries][::6] == ["greedy", "grounded:beams=10"]
    assert all(
        each["cut_off"] and each["report"]["status"] == "checked" and "rougeL" in each["rouge"]
        for each in summaries
    )
    text = cli(*common, "--decoder", "greedy", "--decoder", "sample:top_k=1").stdout
    assert (
        "Identical to Greedy." in text and "Cut off" in text and "model:google-t5/t5-small|" in text
    )


def test_a_batch_keeps_its_order_and_fields_past_a_bad_row(cli, tmp_path):
    rows = [
        {"id": "007", "text": FERRY.article, "summary": each, "status": "draft"}
        for each in (FERRY.summary, "", FERRY.reference)
    ]
    write_rows(tmp_path / "pairs.jsonl", rows)
    with open("pairs.jsonl", "a") as file:
        file.write("{broken\n")
    result = cli("check", "--batch", "pairs.jsonl", "--output", "out.jsonl")
    lines = read_rows(tmp_path / "out.jsonl")
    assert [each["status"] for each in lines] == ["checked", "error", "checked", "error"]
    assert (lines[0]["id"], lines[0]["input_status"]) == ("007", "draft") and lines[0]["mentions"]
    assert "Row 2: The summary is empty." in result.stderr
    assert_refused(result, "4 pairs: 4 of ")
    assert_refused(
        cli("check", "--batch", "pairs.jsonl", "--output", "pairs.jsonl"), "would replace the input"
    )


@pytest.mark.parametrize("package", ["explorer.cli.main", "training.cli"])
def test_help_imports_nothing_heavy(package):
    code = (
        f"import sys, {package}; "
        f"print({{'torch', 'numpy', 'gradio', 'babel', 'pyarrow'}} & set(sys.modules))"
    )
    assert python("-c", code).stdout.strip() == "set()"


@pytest.mark.parametrize(("name", "content"), [("t.jsonl", ""), ("t.csv", "article,summary\n")])
def test_a_batch_without_rows_does_not_pass_as_clean(cli, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert_refused(cli("check", "--batch", tmp_path / name, "--strict"), "has no rows")
