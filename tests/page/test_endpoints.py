import pickle
import sys
import types
import urllib.error
import urllib.request

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

from benchmarks.load import connect, visit_together
from explorer.decoding.options import Options
from explorer.languages.examples import examples_for
from explorer.ui import workshop

FERRY = examples_for("en")[0]


@pytest.fixture(scope="module")
def client(server):
    return Client(server.url, verbose=False, analytics_enabled=False)


def test_the_two_endpoints_return_plain_json(client):
    assert set(client.view_api(return_format="dict")["named_endpoints"]) == {"/check", "/summarize"}
    report = client.predict(FERRY.article, FERRY.summary, api_name="/check")
    assert "42 million pounds" in [each["correction"] for each in report["mentions"]]
    [summary] = client.predict(
        FERRY.article, decoders=["greedy"], max_tokens=5, api_name="/summarize"
    )
    assert (len(summary["token_ids"]), summary["report"]["status"]) == (5, "checked")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"article": "x" * 100_001}, "limit is 100,000"),
        ({"decoders": ["greedy"] * 9}, "limit is 8"),
        ({"decoders": ["beam:beams=21"]}, "from 1 to 20"),
        ({"max_tokens": 513}, "from 1 to 512"),
        ({"model": "google-t5/t5-base"}, "listed models"),
        ({"model": "checkpoints/english"}, "listed models"),
        (
            {"article": FERRY.article * 100, "decoders": ["beam:beams=20"] * 8, "max_tokens": 512},
            "Use fewer decoders",
        ),
    ],
    ids=range(7),
)
def test_the_server_enforces_its_limits(client, changes, cause):
    with pytest.raises(AppError, match=cause):
        client.predict(**{"article": FERRY.article} | changes, api_name="/summarize")


def test_visitors_get_their_own_results_and_nothing_is_kept(server):
    assert (
        visit_together(connect(server.url, 6), requests=30, model="google-t5/t5-small").faults == []
    )
    kept = [path.read_bytes() for path in server.scratch.rglob("*") if path.is_file()]
    assert kept and not any(b"Skelhaven" in each for each in kept)
    with pytest.raises(urllib.error.HTTPError):
        urllib.request.urlopen(f"{server.url}/monitoring/summary")


def test_the_model_cache_is_bounded(monkeypatch, tiny_models):
    monkeypatch.setattr(workshop, "KEPT_MODELS", 2)
    loads, load = [], workshop.explorer.load
    monkeypatch.setattr(
        workshop.explorer,
        "load",
        lambda name, **given: loads.append(name) or load(name, **given),
        raising=False,
    )
    own, order = (
        workshop.Workshop("fp32", None),
        workshop.Order("A ferry sank.", ["greedy"], Options(max_tokens=2), "en"),
    )
    for family in ("t5", "bart", "t5", "mbart", "t5", "bart"):
        list(own.summaries([str(tiny_models[family])], order))
    assert [each.rpartition("/")[2] for each in loads] == ["t5", "bart", "mbart", "bart"]


def test_on_zero_gpu_the_work_runs_inside_the_marked_function(monkeypatch, tiny_models):
    def marking(duration):
        def through_a_pipe(work):
            return lambda *given: (
                pickle.loads(pickle.dumps(each))
                for each in work(*pickle.loads(pickle.dumps(given)))
            )

        marked.append(duration)
        return through_a_pipe

    marked = []
    monkeypatch.setenv("SPACES_ZERO_GPU", "true")
    monkeypatch.setitem(sys.modules, "spaces", types.SimpleNamespace(GPU=marking))
    order = workshop.Order("A ferry sank.", ["greedy"], Options(max_tokens=2), "en")
    *_, [summary] = workshop.Workshop("fp32", None).summaries([str(tiny_models["t5"])], order)
    assert marked == [120, 120] and summary.finished
