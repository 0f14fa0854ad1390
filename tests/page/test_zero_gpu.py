import re
import shutil
import sys

import pytest
from gradio_client import Client

from benchmarks.serving import served
from tests.conftest import ROOT
from tests.page.conftest import FERRY, without_hub

pytestmark = pytest.mark.slow


def space(folder, *arguments):
    return served(
        *map(str, arguments),
        scratch=folder,
        command=(sys.executable, "-m", "tests.page.mocked_space"),
        PYTHONPATH=str(ROOT),
        SPACES_ZERO_GPU="true",
        SPACES_ZERO_DEVICE_API_URL="http://127.0.0.1",  # never asked, as the client is mocked
        ZEROGPU_OFFLOAD_DIR=str(folder / "tensors"),
        **without_hub(folder),
    )


def test_models_are_placed_on_the_gpu_before_the_page_is_served(tmp_path, tiny_models):
    with space(tmp_path, "--model", tiny_models["t5"]):
        placed = re.search(r"placed (\d+) bytes", (tmp_path / "server.log").read_text())
    assert int(placed[1]) > (tiny_models["t5"] / "model.safetensors").stat().st_size / 2


def test_a_runs_base_is_placed_once_for_all_its_checkpoints(tmp_path, tiny_models, tiny_run):
    shutil.copytree(tiny_run, tmp_path / "runs" / "tiny")
    with space(tmp_path, "--model", tiny_models["t5"], "--runs", tmp_path / "runs"):
        placed = re.search(r"placed (\d+) bytes", (tmp_path / "server.log").read_text())
    size = (tiny_models["t5"] / "model.safetensors").stat().st_size
    assert 1.5 * size < int(placed[1]) < 3.5 * size


def test_each_request_books_its_own_estimate_and_a_check_books_nothing(tmp_path, tiny_models):
    with space(tmp_path, "--model", tiny_models["t5"], "--device", "cpu") as server:
        client = Client(
            server.url, verbose=False, analytics_enabled=False, headers={"x-ip-token": "Ona"}
        )
        client.predict(FERRY.article, FERRY.summary, statements=True, api_name="/check")
        [summary] = client.predict(FERRY.article, "", ["greedy"], 0, 2, api_name="/summarize")
        assert summary["finished"]
        with pytest.raises(Exception, match="not trained for the headline task"):  # from the fork
            client.predict(FERRY.article, max_tokens=500, task="headline", api_name="/summarize")
    log = (tmp_path / "server.log").read_text()
    short, long = map(int, re.findall(r"booked (\d+) for Ona", log))
    assert short < 10 < long < 60
