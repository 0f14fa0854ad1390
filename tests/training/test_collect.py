import itertools
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmarks.common import read_rows
from explorer.languages.examples import examples_for
from tests.conftest import assert_refused

EXAMPLE = examples_for("ro")[0]
LEAD, *BODY = EXAMPLE.article.split("\n\n")
PARAGRAPHS = "".join(f"<p>{each}</p>" for each in (LEAD, *BODY))
PAGE = f"""<html><head><meta charset="utf-8"><title>{EXAMPLE.title}</title>
<meta name="description" content="{LEAD[:70]}…"><meta name="keywords" content="energie, Sibiu">
<meta property="article:published_time" content="2025-04-08T10:00:00"></head>
<body><nav>Acasă</nav><article><h1>{EXAMPLE.title}</h1>{PARAGRAPHS}</article></body></html>"""


@pytest.fixture
def site():
    """A news site on loopback. `answers` maps a path to its status and its body or location."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append((self.path, time.monotonic()))
            status, body = server.answers.get(self.path, (404, ""))
            self.send_response(status)
            if status == 302:
                self.send_header("Location", body)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
    paths = ["/a", "/b", "/private/c", "/d.draft", "/moved", "/gone"]
    sitemap = "".join(f"<url><loc>{server.url}{path}</loc></url>" for path in paths)
    server.answers = {
        "/robots.txt": (200, "User-agent: *\nDisallow: /private\nDisallow: /*.draft$"),
        "/index.xml": (
            200,
            f"<sitemapindex><sitemap><loc>{server.url}/map.xml</loc></sitemap></sitemapindex>",
        ),
        "/map.xml": (200, f"<urlset>{sitemap}<url><loc>{__file__}</loc></url></urlset>"),
        "/a": (200, PAGE),
        "/b": (503, ""),
        "/moved": (302, "/private/e"),
    }
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()


def test_a_saved_page_gives_its_lead_apart_from_its_body(train_cli, tmp_path):
    (tmp_path / "a.html").write_text(PAGE, "utf-8")
    train_cli("collect", tmp_path, "--output", tmp_path / "rows.jsonl")
    [row] = read_rows(tmp_path / "rows.jsonl")
    assert (row["summary"], row["text"], row["title"]) == (LEAD, "\n".join(BODY), EXAMPLE.title)
    assert (row["keywords"], row["date"]) == ("energie, Sibiu", "2025-04-08")


def test_a_sitemap_is_crawled_politely_and_resumed(train_cli, site, tmp_path):
    command = [
        "collect",
        f"{site.url}/index.xml",
        "--output",
        tmp_path / "rows.jsonl",
        "--delay",
        0.1,
    ]
    train_cli(*command)
    paths, times = zip(*site.requests, strict=True)
    assert paths == ("/robots.txt", "/index.xml", "/map.xml", "/a", "/b", "/moved", "/gone")
    assert all(later - earlier >= 0.1 for earlier, later in itertools.pairwise(times))
    with open(tmp_path / "rows.jsonl", "a") as file:
        file.write('{"text": "cut sh')
    site.answers["/b"] = (200, PAGE)
    site.requests.clear()
    train_cli(*command)
    assert not {"/a", "/gone"} & {path for path, _ in site.requests}
    assert [row["url"] for row in read_rows(tmp_path / "rows.jsonl")] == [
        f"{site.url}/a",
        f"{site.url}/b",
    ]


def test_a_site_whose_rules_cannot_be_read_is_left_alone(train_cli, site, tmp_path):
    site.answers["/robots.txt"] = (500, "")
    (tmp_path / "urls.txt").write_text(f"# two\n{site.url}/a\n\n{site.url}/b\n")
    train_cli("collect", tmp_path / "urls.txt", "--output", tmp_path / "rows.jsonl", "--delay", 0)
    assert [path for path, _ in site.requests] == ["/robots.txt"]


def test_another_programs_file_is_not_touched(train_cli, site, tmp_path):
    (tmp_path / "rows.jsonl").write_text('{"text": "mine"}')
    assert_refused(
        train_cli("collect", site.url, "--output", tmp_path / "rows.jsonl"),
        "not written by collect",
    )
    assert (tmp_path / "rows.jsonl").read_text() == '{"text": "mine"}'


def test_real_saved_pages(train_cli, shared_data, tmp_path):
    train_cli("collect", shared_data / "pages", "--output", tmp_path / "rows.jsonl")
    rows = read_rows(tmp_path / "rows.jsonl")
    assert len(rows) == 6 and sum(bool(row["summary"]) for row in rows) >= 5
    assert all(row["title"] and (row["summary"] or "\0")[:60] not in row["text"] for row in rows)
