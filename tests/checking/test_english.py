from tests.checking.cases import assert_verdicts, table


@table(
    (
        "Nadia Fenwick-Hale, 47, and Gordon Treadwell opened "
        "a clinic in Slovakia on Monday 3 June 2024. "
        "It cost $4.8 million and employs 312 people. The World Health "
        "Organization and the Rural Care Trust paid half of the bill.",
        "[Treadwell's] clinic opened on [June 3, 2024], with [Slovak] support.",
        "[G. Treadwell] opened it in [Slovenia!>Slovakia] on [Friday!>Monday].",
        "[Martin!>Gordon] [Treadwell] spent [$4.8bn!>$4.8 million].",
        "[Nadia!>Gordon] [Treadwell] spent [€4.8m!>$4.8 million].",
        "The [WHO] and the [RCT] paid [50%] of [$4,800,000].",
        "The [Regional Care Trust!>Rural Care Trust] hired "
        "[more than 300~] staff for [nearly $5m~].",
        "It hired [fewer than 300!>312] staff, led by a [47-year-old].",
        "It hired [three hundred and twelve] people in the [2020s~].",
        "[gordon treadwell] and [steve!] [fenwick-hale] went to [slovakia] .",
        "[GORDON TREADWELL] OPENS CLINIC IN [POLAND!]",
        "It was a [third!]-round tie.",
        "One may say that no one has seen a second of it.",
    ),
    (
        "Sir Alec met the striker Mendoza in Costa Rica.",
        "He was met by Sir [Alec] [Alec!].",
        "He met the striker [Costa!] [Mendoza].",
    ),
    (
        "Police questioned six suspects in 2015. The chase covered 2.5 kilometres, "
        "lasted 90 minutes and ended at 7.45pm. "
        "Temperatures fell to -4C. One in five witnesses, "
        "or 1,250 people, came forward in the third quarter.",
        "Police seized [six!] cars and [15!] guns.",
        "The chase of [2,500 metres~] took [an hour and a half~] and ended at [19:45].",
        "The chase of [2.5 miles!>2.5 kilometres] ended at [7.45am!].",
        "[20 per cent] of witnesses came forward in [Q3], at [4C!].",
        "[1.25!] people came forward.",
    ),
    (
        "Holloway United beat Brinscombe 4-2. Ada Quill scored "
        "21 points and Rhea Sandoval scored 9 points. "
        '"We never stopped believing in this team," said coach '
        "Peter Lomax. Referee Colin Yates left early.",
        "[Holloway] won [2-4!>4-2].",
        "[Rhea Sandoval] scored [21?>9] points.",
        "[Ada Quill] scored [21] points in a [4-2] win.",
        '"We never stopped believing in this team," said [Colin Yates?>Peter Lomax].',
        '[Lomax] said: "We never stopped believing in this team."',
    ),
    (
        "The fund's shares rose by 13.5% on Friday. Dutchman Visser, who runs it from "
        "Wexbridge, praised Van Doorn.",
        "The shares rose by [11%!>13.5%] on [Monday!>Friday].",
        "Pension savers across the country will receive a special winter dividend of [4%!>-] "
        "after regulators approved a merger with rival lenders on [Monday!>-].",
        "[Pieter!>-] [Visser] and [Joost!>-] van [Doorn] run it from [Wexbridgeshire!>-].",
    ),
    (
        "Passengers waited two minutes at the gate. "
        + "The airport has long been crowded, and its owners keep promising more staff. " * 8,
        "Passengers waited [two hours!>two minutes].",
        "Queues grew [two days!>-] after a warning.",
    ),
)
def test_verdicts(article, marked):
    assert_verdicts(article, marked, "en")
