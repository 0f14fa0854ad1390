"""The bundled verifier, on invented articles."""

import pytest

import explorer
from explorer.languages import CODES
from explorer.languages.examples import examples_for
from explorer.models.bundled import bundled_folder

pytestmark = pytest.mark.network

ARTICLES = {
    "en": (
        "Leeds beat Derby 3-1 on Saturday. Ticket sales rose by 8% this season, and the club "
        'will not build a new stand. "We deserved it," said coach Tom Reed. Captain Alan '
        "Frost was injured."
    ),
    "lt": (
        "Šeštadienį „Neptūnas“ įveikė „Juventus“ 84:79. Bilietų pardavimai šį sezoną išaugo 8"
        " proc., o klubas naujos tribūnos nestatys. „Mes to nusipelnėme“, – sakė treneris "
        "Tomas Rimkus. Kapitonas Andrius Šalna patyrė traumą."
    ),
    "ro": (
        "Farul a învins-o sâmbătă pe Rapid cu 3-1. Vânzările de bilete au crescut cu 8% în "
        "acest sezon, iar clubul nu va construi o tribună nouă. „Am meritat victoria”, a spus"
        " antrenorul Toma Rusu. Căpitanul Andrei Pop s-a accidentat."
    ),
}
TWINS = [
    ("en", "Leeds beat Derby 3-1.", "Derby beat Leeds 3-1.", "Derby"),
    ("en", "Sales of tickets rose by 8%.", "Sales of tickets fell by 8%.", "fell"),
    ("en", "The club will not build a stand.", "The club will build a stand.", "build"),
    ("en", "Tom Reed said they deserved it.", "Alan Frost said they deserved it.", "Frost"),
    ("lt", "Bilietų pardavimai išaugo 8 proc.", "Bilietų pardavimai sumažėjo 8 proc.", "sumažėjo"),
    ("lt", "Klubas nestatys naujos tribūnos.", "Klubas statys naują tribūną.", "statys"),
    ("lt", "Traumą patyrė Andrius Šalna.", "Traumą patyrė Tomas Rimkus.", "Rimkus"),
    ("ro", "Vânzările de bilete au crescut.", "Vânzările de bilete au scăzut.", "scăzut"),
    ("ro", "Clubul nu va construi o tribună.", "Clubul va construi o tribună.", "va"),
    ("ro", "Andrei Pop s-a accidentat.", "Toma Rusu s-a accidentat.", "Rusu"),
]


def with_other_news(language, appended):
    return ARTICLES[language] + f"\n\n{examples_for(language)[0].article}" * appended


def check(article, summary, language):
    return explorer.check(article, summary, language, statements=True)


@pytest.mark.parametrize("appended", [False, True])
@pytest.mark.parametrize(("language", "faithful", "faulty", "wrong"), TWINS)
def test_errors_made_of_the_articles_own_words_are_marked(
    request, appended, language, faithful, faulty, wrong
):
    if appended and wrong == "statys":
        reason = "Other news about building hides this lost negation from the verifier."
        request.applymarker(pytest.mark.xfail(reason=reason))
    article = with_other_news(language, appended)
    [right], [error] = (check(article, e, language).statements for e in (faithful, faulty))
    assert right.verdict != "unsupported" and error.verdict != "supported"
    assert error.evidence[0].text in ARTICLES[language]
    assert any(wrong in each.text for each in error.doubted)


@pytest.mark.parametrize("appended", [False, True])
def test_it_is_unsure_of_only_a_few_twins(appended):
    outcomes = [
        check(with_other_news(language, appended), each, language).outcome
        for language, *twins, _ in TWINS
        for each in twins
    ]
    assert outcomes.count("unsure") <= len(outcomes) // 5


@pytest.mark.parametrize(
    ("name", "verdict"), [("Alan Frost", "misplaced"), ("Koeman", "unsupported")]
)
def test_the_wrong_speaker_is_corrected(name, verdict):
    [mention] = check(ARTICLES["en"], f'"We deserved it," said {name}.', "en").flagged
    assert (mention.text, mention.verdict, mention.correction) == (name, verdict, "Tom Reed")


def test_unrelated_news_changes_almost_no_verdict():
    changed = total = 0
    for language in CODES:
        first, second = examples_for(language)[:2]
        for example, other in ((first, second), (second, first)):
            summary = f"{example.reference} {example.summary}"
            alone, joined = (
                [each.verdict for each in check(article, summary, language).statements]
                for article in (example.article, f"{example.article}\n\n{other.article}")
            )
            changed += sum(a != b for a, b in zip(alone, joined, strict=True))
            total += len(alone)
    assert total > 20 and changed <= total // 10


def test_it_is_small_and_has_a_card():
    folder = bundled_folder() / "verifier"
    assert sum(path.stat().st_size for path in folder.iterdir()) <= 10e6
    assert "model-written" in (folder / "README.md").read_text("utf-8")
