"""The wheel, the requirements and the manual's commands."""

import json
import re
import shlex
import subprocess
import sys
import tomllib
import urllib.request

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from benchmarks.serving import served
from explorer.languages.examples import examples_for
from tests.conftest import ROOT, python
from tests.corpora import romanian_rows, write_rows

README = (ROOT / "README.md").read_text("utf-8")


def test_the_pins_are_the_projects_dependencies_and_suit_a_space():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = {
        canonicalize_name(name): pin
        for name, pin in (each.split("==") for each in lines if each[0] != "#")
    }
    wanted = [
        Requirement(each)
        for each in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    ]
    assert pins.keys() == {canonicalize_name(each.name) for each in wanted}
    assert all(pins[canonicalize_name(each.name)] in each.specifier for each in wanted)
    front = dict(re.findall(r"(?m)^(\w+): (.*)$", README.split("---")[1]))
    assert (front["sdk_version"], front["python_version"]) == (pins["gradio"], '"3.12"')
    assert len(front["short_description"]) <= 60


def test_the_wheel_runs_the_main_job_offline_outside_the_checkout(tmp_path):
    python("-c", "import explorer; explorer.load('english')", check=True)  # fetches its base
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, check=True)
    site = tmp_path / "site"
    python(
        "-m", "pip", "install", "--no-deps", "--target", site, *tmp_path.glob("*.whl"), check=True
    )
    (tmp_path / "a.txt").write_text(examples_for("en")[0].article, "utf-8")
    command = [
        "env",
        f"PYTHONPATH={site}",
        "HF_HUB_OFFLINE=1",
        sys.executable,
        str(site / "bin" / "factuality-explorer"),
    ]
    result = subprocess.run(
        [*command, "summarize", "a.txt", "--model", "english", "--json"],
        cwd=tmp_path,
        capture_output=True,
        check=True,
    )
    assert len(json.loads(result.stdout)) == 7
    assert (site / "explorer" / "checkpoints" / "romanian" / "run.json").is_file()
    with served(scratch=tmp_path, command=[*command, "serve"]) as server:
        page = urllib.request.urlopen(server.url).read().decode()
    assert "Naujas tiltas" in page and "fx-script" in page


def test_the_manuals_examples_run(tmp_path, monkeypatch, cli, train_cli):
    """Every `console` block's commands, and every `python` block that needs no server."""
    monkeypatch.chdir(tmp_path)
    example = examples_for("en")[0]
    (tmp_path / "article.txt").write_text(example.article, "utf-8")
    (tmp_path / "summary.txt").write_text(example.summary, "utf-8")
    rows = [
        {"text": e.article, "summary": e.summary, "reference": e.reference, "step": 0}
        for e in examples_for("en")
    ]
    write_rows(tmp_path / "pairs.jsonl", rows)
    write_rows(tmp_path / "news.jsonl", romanian_rows(40))
    ran = 0
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        for language, block in re.findall(
            r"(?ms)^```(console|python)\n(.*?)^```", path.read_text("utf-8")
        ):
            if language == "python" and "gradio_client" not in block:
                exec(block, {})
            for line in block.replace("\\\n", "").splitlines() if language == "console" else ():
                _, _, _, package, *arguments = shlex.split(line, comments=True)
                result = {"explorer": cli, "training": train_cli}[package](*arguments)
                assert result.returncode == 0, (line, result.stderr)
                ran += 1
    assert ran >= 10
