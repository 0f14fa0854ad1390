import asyncio
import http.client
import urllib.error
import urllib.request

import gradio as gr
import pytest
from gradio.state_holder import SessionState
from gradio_client import Client
from gradio_client.exceptions import AppError

from benchmarks.load import visit_together
from explorer.languages.examples import examples_for
from explorer.ui.server import privacy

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
    assert visit_together(server.url, 6, range(30), "google-t5/t5-small").faults == []
    kept = [path.read_bytes() for path in server.scratch.rglob("*") if path.is_file()]
    assert kept and not any(b"Skelhaven" in each for each in kept)
    with pytest.raises(urllib.error.HTTPError):
        urllib.request.urlopen(f"{server.url}/monitoring/summary")


def test_a_refusal_and_a_check_do_not_wait_for_a_long_generation(client, server):
    long = client.submit(
        FERRY.article, "google/flan-t5-base", min_tokens=500, api_name="/summarize"
    )
    next(frame for frame in long if frame and frame[0]["text"])
    with pytest.raises(AppError, match="Use fewer decoders"):
        client.predict(FERRY.article * 100, "", ["beam:beams=20"] * 8, api_name="/summarize")
    assert client.predict(FERRY.article, FERRY.summary, api_name="/check")["mentions"]
    assert not long.done()
    long.cancel()
    assert any(server.processor_seconds_in(1) < 0.2 for _ in range(8))


def test_gradio_holds_no_text_of_a_finished_request():
    privacy.forget_values()
    with gr.Blocks(analytics_enabled=False) as page:
        text = gr.Textbox()
        text.submit(str.upper, text, text)
    session = SessionState(page)
    answer = asyncio.run(page.process_api(0, ["a secret"], state=session))
    assert answer["data"] == ["A SECRET"] and "secret" not in str(list(session.components)).lower()


@pytest.mark.parametrize("route", ["deep_link?session_hash=a", "upload", "file=server.log"])
def test_routes_that_store_or_read_files_are_closed(server, route):
    with pytest.raises(urllib.error.HTTPError, match="404"):
        urllib.request.urlopen(f"{server.url}/gradio_api/{route}")


def test_an_outsize_request_is_refused_before_it_is_read(server):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=10)
    headers = {"Content-Length": str(10**9), "Content-Type": "application/json"}
    connection.request("POST", "/gradio_api/queue/join", headers=headers)
    assert connection.getresponse().status == 413
