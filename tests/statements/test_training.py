import json
import shutil
import subprocess
import sys
import time
from random import Random

import pytest
import torch
from safetensors.torch import load_file

import explorer
from explorer.checking.checker import checker_for
from explorer.checking.statements.bundle import read_description
from explorer.checking.statements.network import doubt_logit
from explorer.checking.statements.verifier import load_verifier
from tests.conftest import ROOT, assert_refused
from tests.statements import tiny
from training.recipe import load_verifier_recipe
from training.verifier.calibration import area_under_curve, fit_calibration
from training.verifier.edits import Editor, learn_phrases
from training.verifier.train import VerifierData


@pytest.mark.slow
def test_a_trained_verifier_finds_its_errors_and_their_words(trained, monkeypatch):
    assert read_description(trained).metrics["validation_auc"] > 0.95
    assert not (trained / ".training").exists()
    monkeypatch.setenv("FACTUALITY_VERIFIER", str(trained))
    article = "The club from York beat Bath on Monday. Ticket sales rose by 40%."
    summary = "York won, and sales rose. York won, and sales fell."
    right, wrong = explorer.check(article, summary, "en", statements=True).statements
    assert right.doubt < 0.5 < wrong.doubt and "fell" in wrong.doubted[-1].text


@pytest.mark.slow
@pytest.mark.parametrize("repeats", [0, 1, 7, 300])
def test_the_packed_network_gives_what_transformers_and_peft_give(base, trained, repeats):
    from peft import PeftModel
    from transformers import AutoModelForSequenceClassification

    model = AutoModelForSequenceClassification.from_pretrained(base)
    model = PeftModel.from_pretrained(model, trained).eval()
    ours = load_verifier(trained, "fp32")
    encoded = ours.tokenizer.encode("Sales rose in Leeds. " * repeats, ["Sales", "[SEP]", "fell."])
    assert len(encoded.tokens) <= 512 and encoded.tokens.count(2) == 2
    with torch.no_grad():
        output = model(torch.tensor([encoded.tokens]), output_hidden_states=True)
    head = load_file(trained / "word_head.safetensors")
    words = output.hidden_states[-1][0, encoded.statement] @ head["weight"][0] + head["bias"]
    score, by_token = ours.network(encoded)
    assert score == pytest.approx(float(doubt_logit(output.logits, 1)), abs=1e-3)
    assert by_token == pytest.approx(words.tolist(), abs=1e-3)


@pytest.mark.slow
def test_an_identical_statement_is_judged_once_and_its_text_is_not_kept(trained):
    ours, passes = load_verifier(trained), []
    network = ours.network
    ours.network = lambda encoded: passes.append(1) or network(encoded)
    assert ours.judge("Sales rose.", ["Sales", "fell."]) == ours.judge(
        "Sales rose.", ["Sales", "fell."]
    )
    ours.judge("Sales sank.", ["Sales", "fell."])
    assert len(passes) == 2 and "Sales" not in repr(vars(ours))


@pytest.mark.slow
def test_a_killed_training_ends_with_the_same_weights(base, pairs, trained, tmp_path, train_cli):
    arguments = tiny.verifier_arguments(base, pairs, tmp_path / "v")
    process = subprocess.Popen([sys.executable, "-m", "training", *arguments], cwd=ROOT)
    while not (tmp_path / "v" / ".training" / "state.pt").exists() and process.poll() is None:
        time.sleep(0.001)
    process.kill()
    assert process.wait() != 0
    with pytest.raises(explorer.ModelError, match="not finished training"):
        load_verifier(tmp_path / "v")
    copy = shutil.copytree(tmp_path / "v", tmp_path / "copy", ignore=shutil.ignore_patterns(".*"))
    assert_refused(train_cli(*tiny.verifier_arguments(base, pairs, copy)), "is unfinished")
    assert_refused(train_cli(*arguments, "--set=seed=1"), "--set seed=0")
    assert train_cli(*arguments).returncode == 0
    for name in ("adapter_model.safetensors", "word_head.safetensors"):
        assert (tmp_path / "v" / name).read_bytes() == (trained / name).read_bytes()


@pytest.mark.slow
def test_a_verifier_starts_from_another(base, pairs, trained, tmp_path, train_cli):
    arguments = [*tiny.verifier_arguments(base, pairs, tmp_path / "v"), "--set=steps=1"]
    start = f"--set=start_from={trained}"
    assert_refused(train_cli(*arguments, f"--set=start_from={tmp_path}"), "holds no verifier")
    assert_refused(train_cli(*arguments, start, "--set=lora_rank=3"), "lora_rank must be")
    assert train_cli(*arguments, start, "--set=learning_rate=1e-9").returncode == 0
    for name in ("adapter_model.safetensors", "word_head.safetensors"):
        old, new = (load_file(each / name) for each in (trained, tmp_path / "v"))
        assert all(torch.allclose(new[k].float(), old[k].float(), atol=1e-4) for k in old)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"pairs": None}, "Row 2: It needs pairs"),
        ({"pairs": "text"}, "Row 2: Its pairs must be a list"),
        ({"pairs": [{"faithful": "It rose."}]}, "Row 2: A pair needs a faithful and a faulty"),
        ({"pairs": [{"faithful": "It rose.", "faulty": "It  rose."}]}, "are the same"),
        ({"pairs": None, "faithful": False, "summary": "It fell.", "spans": [{}]}, "a start"),
    ],
)
def test_a_bad_row_is_named(tmp_path, change, cause):
    first, second = tiny.pair_rows()[:2]
    table = tiny.write_rows(tmp_path / "pairs.jsonl", [first, second | change])
    with pytest.raises(explorer.InputError, match=cause):
        VerifierData([str(table)]).split(load_verifier_recipe("verifier"))


def test_a_flat_table_is_read_and_excluded_articles_stay_out(tmp_path):
    rows = tiny.pair_rows()
    lines = [f'"{r["text"]}";"{p["faithful"]}";"{p["faulty"]}"' for r in rows for p in r["pairs"]]
    (tmp_path / "pairs.csv").write_text("\n".join(["Article;Faithful;Faulty", *lines]))
    (tmp_path / "out.jsonl").write_text(json.dumps({"text": rows[3]["text"].upper()}))
    data = VerifierData([str(tmp_path / "pairs.csv")], excluded=[str(tmp_path / "out.jsonl")])
    training, held_out = data.split(load_verifier_recipe("verifier"))
    articles = [each.article for each in (*training, *held_out)]
    assert held_out and sorted(articles) == sorted(r["text"] for r in rows if r is not rows[3])
    turned, added = (pair.faulty for pair in training[0].pairs)
    assert [e.text[e.wrong[0].start : e.wrong[0].end].strip() for e in (turned, added)] == [
        "fell",
        "never",
    ]


def test_edits_use_the_articles_own_values_and_mark_their_place():
    article = "Eve Norcott won in 38 minutes. Sales rose. Greta Sandell needed 41 minutes."
    sentence = "Eve Norcott took 38 minutes as sales rose."
    phrases = learn_phrases([("Prices fell again.", "Prices rose again.")])
    editor = Editor(checker_for(article, "en"), [sentence], phrases, Random(0))
    wrong = {
        faulty.text[faulty.wrong[0].start : faulty.wrong[0].end]
        for _ in range(20)
        for _, faulty in editor.twins(sentence, 6)
        if len(faulty.wrong) == 1
    }
    assert {"Greta Sandell", "41 minutes", "fell"} <= wrong


def test_calibration_recovers_the_true_line():
    torch.manual_seed(0)
    scores = torch.randn(20_000) * 4
    faulty = (torch.rand(20_000) < torch.sigmoid(0.5 * scores - 1)).float()
    assert fit_calibration(scores, faulty) == pytest.approx((0.5, -1), abs=0.06)
    assert area_under_curve([3, 2], [1, 2]) == 0.875
