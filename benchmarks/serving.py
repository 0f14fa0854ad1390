"""Start the page on loopback and drive it in a browser, for benchmarks and tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import sync_playwright

_APP = (sys.executable, str(Path(__file__).parent.parent / "app.py"))
_START_SECONDS = 120


@dataclass(frozen=True)
class Server:
    url: str
    process: psutil.Process
    scratch: Path  # its log, its working folder and its temporary files

    def processor_seconds_in(self, seconds: float) -> float:
        return self.process.cpu_percent(seconds) / 100 * seconds


@contextmanager
def served(*arguments: str, scratch: Path, command: Sequence[str] = _APP) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    log = scratch / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, "--port", str(port), *arguments],
            cwd=scratch,
            stdout=output,
            stderr=output,
            env=os.environ | {"TMPDIR": str(scratch)},
        )
    try:
        deadline = time.monotonic() + _START_SECONDS
        while " is at http" not in log.read_text():
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start:\n{log.read_text()}")
            time.sleep(0.05)
        yield Server(f"http://127.0.0.1:{port}", psutil.Process(process.pid), scratch)
    finally:
        process.kill()
        process.wait()


@contextmanager
def browser() -> Iterator[Any]:
    """The Chromium or Chrome on PATH, or else the one that `playwright install chromium` brings."""
    found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=next(filter(None, found), None))


def choose(page: Any, dropdown: str, option: str) -> None:
    page.click(f"#{dropdown} input")
    page.get_by_role("option", name=option).first.click()


def open_tab(page: Any, name: str) -> None:
    tab = page.get_by_role("tab", name=name)
    if not tab.is_visible():  # A narrow page keeps the later tabs in a menu.
        page.locator(".overflow-menu > button").click()
        tab = page.locator(".overflow-dropdown").get_by_text(name)
    tab.click()
