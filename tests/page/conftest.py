import pytest
from playwright.sync_api import expect

from benchmarks.serving import browser as open_browser
from benchmarks.serving import served

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def server(tmp_path_factory, tiny_run):
    folder = tmp_path_factory.mktemp("server")
    models = [
        "google-t5/t5-small",
        "romanian",
        "lithuanian",
        "google/flan-t5-base",
        str(folder / "missing"),
    ]
    arguments = [part for each in models for part in ("--model", each)]
    with served(
        *arguments,
        "--runs",
        str(tiny_run.parent),
        "--ratings",
        str(folder / "ratings.db"),
        scratch=folder,
    ) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with open_browser() as opened:
        yield opened


@pytest.fixture
def page(browser, server):
    """A visitor's page, which may raise no error and ask no other host for anything."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request",
        lambda request: (
            request.url.startswith((server.url, "data:", "blob:")) or faults.append(request.url)
        ),
    )
    page.goto(server.url)
    page.wait_for_selector("#compare")
    yield page
    context.close()
    assert not faults
