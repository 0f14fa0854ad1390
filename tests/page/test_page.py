import json

import pytest
from playwright.sync_api import expect

from benchmarks.serving import choose, open_tab
from explorer.languages.examples import examples_for
from tests.corpora import romanian_rows, write_rows
from tests.decoding.test_grounding import ARTICLE as TRANSFER

FERRY = examples_for("en")[0]
FINISHED = "#compare-results .fx-card[data-finished]"


def paste(page, article):
    page.fill("#article textarea", article)


def test_paste_compare_and_follow_a_flag_to_its_evidence(page):
    paste(page, TRANSFER)
    choose(page, "model", "google/flan-t5-base")
    page.click("#compare")
    expect(page.locator(FINISHED)).to_have_count(7)
    expect(page.locator("#compare-chart .main-svg").first).to_be_visible()
    flag = page.locator("#compare-results .fx-mention.fx-unsupported:not([data-evidence=''])").first
    start, end = map(int, flag.get_attribute("data-evidence").split()[0].split("-"))
    flag.click()
    evidence = page.locator("#compare-results mark.fx-first")
    expect(evidence).to_have_text(TRANSFER[start:end])
    expect(evidence).to_be_in_viewport()
    expect(page.locator("#compare-results .fx-flag").first).to_contain_text("It also considered")
    page.get_by_role("button", name="Confidence").click()
    expect(page.locator(".fx-token").nth(1)).to_be_visible()
    with page.expect_download() as download:
        page.click("#compare-results [data-save=json]")
    assert len(json.loads(download.value.path().read_text("utf-8"))["summaries"]) == 7


def test_odd_text_stays_text_and_shifts_nothing(page, browser, tmp_path):
    odd = "😀😀 <img src=x onerror=alert(1)> ${1+1} {{value}} `a` </s> @children \\u0041\n"
    article = odd + "It was a quiet day.\n" * 80 + FERRY.article
    paste(page, article)
    open_tab(page, "Check a summary")
    page.fill("#summary textarea", odd + "The contract is worth 42 million euros.")
    mention = page.locator("#check-results .fx-mention", has_text="42 million euros")
    mention.focus()
    page.keyboard.press("Enter")
    expect(page.locator("#check-results mark")).to_have_text("42 million pounds")
    expect(page.locator("#check-results mark")).to_be_in_viewport()
    assert page.locator("#check-results .fx-article").text_content() == article
    assert not page.locator("#check-results img").count()
    with page.expect_download() as download:
        page.click("#check-results [data-save=html]")
    download.value.save_as(tmp_path / "saved.html")
    saved = browser.new_page(offline=True)
    saved.goto((tmp_path / "saved.html").as_uri())
    saved.get_by_role("button", name="Copied from").click()
    expect(saved.locator(".fx-copied").first).to_be_visible()


def test_errors_keep_what_was_typed_and_the_page_goes_on(page):
    page.click("#compare")
    expect(page.locator("#compare-status")).to_have_text("The article is empty.")
    paste(page, FERRY.article)
    choose(page, "model", "missing")
    page.click("#compare")
    expect(page.locator("#compare-status .fx-error")).to_contain_text("neither a model's folder")
    expect(page.locator("#article textarea")).to_have_value(FERRY.article)
    paste(page, "Der Bürgermeister hat am Montag eine neue Brücke eröffnet.")
    open_tab(page, "Check a summary")
    page.fill("#summary textarea", "Die Brücke ist neu.")
    expect(page.locator("#check-results .fx-tally")).to_have_text("not checked")


def test_decoders_are_edited_with_controls_and_an_upload_is_read(page):
    page.set_input_files(
        "#upload-article input",
        {"name": "a.txt", "mimeType": "text/plain", "buffer": FERRY.article.encode("utf-16")},
    )
    expect(page.locator("#article textarea")).to_have_value(FERRY.article)
    page.get_by_text("Decoders and settings").click()
    page.locator("#decoders .token-remove").first.click()
    expect(page.locator("#decoders .token")).to_have_count(6)
    page.wait_for_timeout(500)
    choose(page, "decoder-target", "Sampling, top-k 5")
    top_k = page.locator("#decoder-top_k input[type=number]")
    expect(top_k).to_have_value("5")
    top_k.fill("1")
    page.click("#decoder-save")
    expect(page.locator("#decoders")).to_contain_text("Sampling, top-k 1")
    page.fill("#reference textarea", FERRY.reference)
    page.click("#compare")
    expect(page.locator(FINISHED)).to_have_count(6)
    expect(page.locator(FINISHED).nth(3)).to_contain_text("top-k 1")
    expect(page.locator(FINISHED).last).to_contain_text("Identical to")
    expect(page.locator(FINISHED).first).to_contain_text("ROUGE")


@pytest.mark.parametrize(
    "leave", [lambda page: page.click("#stop"), lambda page: page.close()], ids=["stop", "close"]
)
def test_summaries_stream_and_leaving_stops_the_work(page, server, leave):
    paste(page, FERRY.article)
    choose(page, "model", "google/flan-t5-base")
    page.get_by_text("Decoders and settings").click()
    page.fill("#min-tokens input", "500")
    page.click("#compare")
    expect(page.locator(".fx-writing").first).not_to_be_empty()
    leave(page)
    # Writing 500 tokens would keep the server busy for far longer than this waits.
    assert any(server.processor_seconds_in(1) < 0.2 for _ in range(8))


@pytest.mark.parametrize(
    ("language", "run"), [("lt", "lithuanian"), ("ro", "romanian"), ("en", "english")]
)
def test_each_language_compares_decoders_and_steps_through_checkpoints(page, language, run):
    article = examples_for(language)[1].article.rpartition("\n\n")[0]
    paste(page, article)
    page.click("#compare")
    expect(page.locator(FINISHED)).to_have_count(7)
    assert not page.locator("#compare-results .fx-note", has_text="but the article is in").count()
    open_tab(page, "Checkpoints")
    expect(page.locator("#run-steps .fx-signature").last).to_contain_text("Recorded")
    choose(page, "run", f"{run} (")
    expect(page.locator("#run-steps .fx-card")).to_have_count(6)
    page.click("#run-live")
    page.wait_for_selector("#run-status progress")
    assert page.input_value("#probe input") == ""
    expect(page.locator("#run-steps .fx-signature", has_text=f"model:{run}")).to_have_count(6)
    expect(page.locator("#run-steps [data-save=json]")).to_be_visible()
    assert page.locator("#run-steps .fx-article").text_content() == article
    page.locator("#run-steps input[type=range]").press("Home")
    expect(page.locator("#run-steps .fx-card:visible h3")).to_have_text("Step 0")
    choose(page, "probe", examples_for(language)[0].name)
    expect(page.locator("#run-steps .fx-signature").first).to_contain_text("Recorded")


def test_keys_play_all_steps_and_curves(page):
    open_tab(page, "Checkpoints")
    expect(page.locator("#run-steps .fx-card").last).to_be_visible()
    choose(page, "run", "tiny")
    shown = page.locator("#run-steps .fx-card:visible h3")
    expect(shown).to_have_text("Step 4")
    page.locator("#run-steps .fx-article").click()
    page.keyboard.press("ArrowLeft")
    expect(shown).to_have_text("Step 2")
    page.click("#run-steps [data-play]")
    expect(shown).to_have_text("Step 4")
    page.check("#run-steps [data-all]")
    expect(shown).to_have_count(3)
    choose(page, "run-overlay", "english")
    page.get_by_label("Logarithmic").check()
    expect(page.locator("#run-curves .legend").first).to_contain_text("english")


def test_a_table_is_scored_opened_and_rated_blind(page, tmp_path):
    rows = [
        row | {"reference": row["title"], "system": "secret-system"} for row in romanian_rows(2)
    ]
    rows[1]["summary"] = "Londra cumpără 999 de vapoare."
    open_tab(page, "Evaluate")
    page.set_input_files("#upload-table input", write_rows(tmp_path / "t.jsonl", rows))
    expect(page.locator("#evaluate-row .fx-text").first).to_contain_text("999")
    expect(page.locator("#evaluate-chart .main-svg").first).to_be_visible()
    page.click("[data-row='1']")
    expect(page.locator("#evaluate-row .fx-tally")).to_contain_text("all 2")
    open_tab(page, "Rate")
    page.locator("#rater").get_by_role("textbox").fill("Ona")
    page.click("#rate-start")
    for left in (2, 1):
        expect(page.locator("#rate-output")).to_contain_text(f"{left} left")
        assert "secret" not in page.inner_html("#rate-output")
        for name in ("coherence", "consistency", "coverage", "fluency", "overall"):
            page.locator(f"#rate-{name}").get_by_label("4").check()
        page.click("#rate-save")
    expect(page.locator("#rate-output")).to_contain_text("4.0 (2)")


def test_a_table_of_too_many_systems_is_refused(page, tmp_path):
    rows = [{"text": "A ferry sank.", "summary": "It sank.", "system": str(n)} for n in range(101)]
    open_tab(page, "Evaluate")
    page.set_input_files("#upload-table input", write_rows(tmp_path / "t.jsonl", rows))
    expect(page.locator("#evaluate-tables .fx-error")).to_contain_text("over 100 systems")


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    choose(page, "example", "Naujas tiltas")
    open_tab(page, "Check a summary")
    page.locator("#check-results .fx-flag").last.click()
    expect(page.locator("#check-results mark").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
