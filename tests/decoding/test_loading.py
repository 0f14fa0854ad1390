import json
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

import explorer
from explorer.decoding.options import LoadOptions
from explorer.decoding.presets import LITHUANIAN_PAPER_MODEL
from explorer.decoding.vocabulary import Vocabulary
from explorer.languages.examples import examples_for
from explorer.models import hub
from explorer.runs import resolving
from explorer.runs.reading import open_run
from tests.decoding.architectures import PIECES, T5
from tests.decoding.oracles import edit_json
from training.vocabulary.tokenizer import TokenizerOptions, train_tokenizer

LITHUANIAN, ROMANIAN, ENGLISH = (examples_for(code)[0] for code in ("lt", "ro", "en"))


@pytest.fixture
def old_folder(tmp_path, tiny_models):
    """As transformers 4.3 saved the Lithuanian paper's model, with t5-base's inherited prefix."""
    records = [
        {"text": each.article, "summary": each.summary, "title": None}
        for each in examples_for("lt")
    ] * 3
    train_tokenizer(records, tmp_path, TokenizerOptions(PIECES, 100, "lt"))
    (tmp_path / "tokenizer_config.json").unlink()
    model = AutoModelForSeq2SeqLM.from_pretrained(tiny_models["t5"])
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    inherited = {"summarization": {"prefix": "summarize: ", "num_beams": 4, "min_length": 30}}
    config = T5 | {
        "model_type": "t5",
        "is_encoder_decoder": True,
        "n_positions": 512,
        "task_specific_params": inherited,
        "transformers_version": "4.3.0",
    }
    (tmp_path / "config.json").write_text(json.dumps(config))
    return tmp_path


def test_the_2021_layout_loads_without_its_inherited_prefix(old_folder, monkeypatch):
    local = explorer.load(old_folder)
    assert (local.preset.prefixes, local.preset.language) == ({"summary": ""}, "lt")
    monkeypatch.setattr(hub, "_cached", lambda name, revision: old_folder)
    [summary] = explorer.load(LITHUANIAN_PAPER_MODEL).summarize(
        LITHUANIAN.article[:300], "beam", max_tokens=10
    )
    tokens = AutoTokenizer.from_pretrained(old_folder)(
        " ".join(LITHUANIAN.article[:300].split()), return_tensors="pt"
    )
    settings = {
        "num_beams": 10,
        "no_repeat_ngram_size": 2,
        "early_stopping": True,
        "max_new_tokens": 10,
    }
    assert (
        summary.token_ids
        == AutoModelForSeq2SeqLM.from_pretrained(old_folder)
        .generate(**tokens, **settings)[0, 1:]
        .tolist()
    )
    assert not [note for note in summary.notes if "lacks " in note or "is for" in note]


@pytest.mark.network
def test_the_papers_own_model_summarises_wherever_it_can_be_fetched():
    try:
        hub.locate(LITHUANIAN_PAPER_MODEL)
    except explorer.ModelError as error:
        pytest.skip(str(error))
    [summary] = explorer.load(LITHUANIAN_PAPER_MODEL).summarize(LITHUANIAN.article, "beam")
    assert summary.report.status == "checked"
    assert explorer.rouge(LITHUANIAN.reference, summary.text, "lt")["rouge1"] > 0.1


@pytest.mark.network
def test_another_language_and_missing_letters_are_named():
    [summary] = explorer.load("google-t5/t5-small").summarize(
        ROMANIAN.article, "greedy", max_tokens=4
    )
    assert "is for English, but the article is in Romanian" in summary.notes[0]
    assert "Ș" in summary.notes[1] and "Ț" in summary.notes[1]


@pytest.mark.parametrize("name", ["google-t5/t5-small", "facebook/bart-large-cnn"])
@pytest.mark.network
def test_control_tokens_in_an_article_stay_text(name):
    tokenizer = AutoTokenizer.from_pretrained(name)
    body = (
        Vocabulary(tokenizer)
        .source("", "One </s> two <pad> three <s> <extra_id_0> <mask> four")
        .body
    )
    assert not set(body) & (set(tokenizer.all_special_ids) - {tokenizer.unk_token_id})


@pytest.mark.network
def test_a_short_article_is_not_padded():
    article = "The library in Skelhaven will close on Friday for repairs."
    [summary] = explorer.load("facebook/bart-large-cnn").summarize(article, "greedy")
    assert len(summary.token_ids) < 56 and not summary.cut_off  # The model's own minimum is 56.


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "config.json").unlink(), "holds no model"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"half"), "cannot be opened"),
        (
            lambda folder: [
                (folder / name).unlink() for name in ("spiece.model", "tokenizer_config.json")
            ],
            "no tokenizer",
        ),
        (lambda folder: (folder / "spiece.model").unlink(), "no tokenizer"),
        (lambda folder: (folder / "spiece.model").rename(folder / "vocab.txt"), "no tokenizer"),
        (lambda folder: (folder / "spiece.model").write_bytes(b"half"), "cannot be opened"),
        (
            lambda folder: (folder / "generation_config.json").write_text("{,}"),
            "generation_config.json is not valid JSON",
        ),
        (
            lambda folder: edit_json(folder / "generation_config.json", repetition_penalty="N/A"),
            "repetition_penalty must be a number",
        ),
        (lambda folder: (folder / "config.json").write_text("[]"), "cannot be opened"),
        (lambda folder: edit_json(folder / "config.json", d_ff=64), "cannot be opened"),
        (
            lambda folder: _rewrite(
                folder, lambda weights: weights.pop("encoder.final_layer_norm.weight")
            ),
            "lacks 1 of its weights",
        ),
        (
            lambda folder: _rewrite(
                folder, lambda weights: weights["shared.weight"].fill_(torch.nan)
            ),
            "not numbers",
        ),
    ],
)
def test_a_damaged_model_is_named(tiny_models, tmp_path, damage, cause):
    folder = shutil.copytree(tiny_models["t5"], tmp_path / "model")
    damage(folder)
    with pytest.raises(explorer.ModelError, match=cause):
        explorer.load(folder).summarize("A ferry sank.", "greedy")


def _rewrite(folder, change):
    weights = {name: each.clone() for name, each in load_file(folder / "model.safetensors").items()}
    change(weights)
    save_file(weights, folder / "model.safetensors", {"format": "pt"})


def test_a_default_that_cannot_be_fetched_gives_way_and_says_so(tiny_models, tmp_path):
    missing, tiny_t5 = str(tmp_path / "missing"), str(tiny_models["t5"])
    assert resolving.first_available([missing, tiny_t5], "lt") == (
        tiny_t5,
        (f"{missing} could not be fetched, so {tiny_t5} wrote this.",),
    )
    with pytest.raises(explorer.ModelError, match="neither a model's folder nor a hub id"):
        resolving.first_available([missing], "lt")


@pytest.mark.network
def test_a_chat_model_is_prompted_through_its_template():
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    article = ENGLISH.article.split("\n")[0]
    summarizer = explorer.load(name, prompt="Headline: {title}\nArticle: {article}\nSum it up.")
    greedy, beam = summarizer.summarize(
        article, ["greedy", "beam:beams=2"], title="Ferries", max_tokens=12
    )
    tokenizer, model = (
        AutoTokenizer.from_pretrained(name),
        AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32),
    )
    chat = [{"role": "user", "content": f"Headline: Ferries\nArticle: {article}\nSum it up."}]
    tokens = tokenizer.apply_chat_template(
        chat, add_generation_prompt=True, return_tensors="pt", return_dict=True
    )
    for ours, settings in ((greedy, {}), (beam, {"num_beams": 2, "early_stopping": True})):
        theirs = model.generate(**tokens, max_new_tokens=12, **settings)
        assert ours.token_ids == theirs[0, tokens["input_ids"].shape[1] :].tolist()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"model": None}, "must be a name or a path"),
        ({"model": b"t5"}, "must be a name or a path"),
        ({"model": ""}, "is empty"),
        ({"model": "An article in its place. " * 99}, "cannot name a model"),
        ({"precision": ["fp32"]}, "precision must be"),
        ({"device": 0}, "device must be text"),
        ({"device": "gpu"}, "no device 'gpu'"),
        ({"device": "meta"}, "cannot run on meta"),
        ({"device": "xla"}, "cannot run on xla"),
        ({"language": 5}, "language must be text"),
        ({"language": "Klingon"}, "not a language code"),
        ({"prefix": 5}, "prefix must be text"),
        ({"prompt": ["{article}"]}, "prompt must be text"),
        ({"top_states": True}, "top_states must be"),
        ({"top_states": 10**5000}, "top_states must be"),
        ({"progress": "yes"}, "progress must be a function"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_load_names_an_argument_that_it_cannot_use(tiny_models, arguments, cause):
    with pytest.raises(explorer.InputError, match=cause):
        explorer.load(**{"model": tiny_models["t5"]} | arguments)


def test_a_gpu_without_kernels_gives_way_to_the_processor(tiny_models, monkeypatch):
    ones = torch.ones

    def without_kernels(*shape, device=None):
        if device is not None and device.type == "cuda":
            raise RuntimeError("CUDA error: no kernel image is available\nfor the device")
        return ones(*shape)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", without_kernels)
    [summary] = explorer.load(tiny_models["t5"]).summarize("A ferry sank.", "greedy", max_tokens=2)
    assert "no kernel image is available), so the processor is used" in summary.notes[0]
    with pytest.raises(explorer.InputError, match=r"cannot run on cuda .*no kernel image"):
        explorer.load(tiny_models["t5"], device="cuda")


def test_a_signature_tells_prefixes_apart(tiny_models):
    signatures = {
        explorer.load(tiny_models["t5"], prefix=prefix)
        .summarize("A ferry sank.", "greedy", max_tokens=1)[0]
        .signature
        for prefix in (None, "summarize: ", "headline: ")
    }
    assert len(signatures) == 3


@pytest.mark.slow
@pytest.mark.parametrize("demonstration", [True, False])
def test_a_demonstration_run_says_that_it_is_one(tiny_run, copy_of, demonstration):
    run = copy_of(tiny_run)
    edit_json(run / "run.json", demonstration=demonstration)
    summarizer = explorer.load(run).with_notes(["Another note."])
    [summary] = summarizer.summarize(ROMANIAN.article, "greedy", max_tokens=2)
    assert any("small demonstration model" in each for each in summary.notes) == demonstration


@pytest.mark.slow
def test_a_run_that_lost_its_own_vocabulary_does_not_take_its_bases(tiny_run, copy_of):
    run = copy_of(tiny_run)
    (run / "tokenizer" / "spiece.model").unlink()
    with pytest.raises(explorer.ModelError, match="no tokenizer"):
        explorer.load(run)


def test_a_model_that_reads_bytes_needs_no_vocabulary_file(tiny_models, copy_of):
    folder = copy_of(tiny_models["t5"])
    (folder / "spiece.model").unlink()
    edit_json(folder / "tokenizer_config.json", tokenizer_class="ByT5Tokenizer")
    assert explorer.load(folder).vocabulary.tokens("Ab") == [68, 101]


@pytest.mark.parametrize("repeats", [1, 12])
def test_a_model_loaded_for_one_article_writes_the_same(tiny_models, tiny_run, repeats):
    for model in (tiny_models["t5"], tiny_models["bart"], f"{tiny_run}@4"):
        usual, brief = (
            resolving.load_with(model, LoadOptions(device="cpu", one_article=each)).summarize(
                ENGLISH.article[:200] * repeats, ["greedy", "beam:beams=3"], max_tokens=8
            )
            for each in (False, True)
        )
        assert usual == brief


def test_checkpoints_of_a_placed_run_need_only_their_adapters(tiny_run, monkeypatch):
    run = open_run(tiny_run)
    wanted = explorer.load(f"{tiny_run}@4").summarize(ROMANIAN.article, "greedy")
    weights = resolving.load_run(run, LoadOptions())
    weights.place()
    monkeypatch.setattr("explorer.decoding.loading.StoredWeights", None)
    assert weights.summarizer(run.checkpoints[-1]).summarize(ROMANIAN.article, "greedy") == wanted
