"""Romanian numerals in both genders, and with the article."""

from fractions import Fraction

from explorer.languages.language import counted, numeral_forms

_TEENS = counted(
    "unsprezece doisprezece/douăsprezece treisprezece paisprezece/patrusprezece cincisprezece "
    "șaisprezece/șasesprezece șaptesprezece optsprezece nouăsprezece",
    11,
)
_TENS = counted("douăzeci treizeci patruzeci cincizeci șaizeci șaptezeci optzeci nouăzeci", 20, 10)
_SPOKEN = counted(
    "unșpe/unsprece doișpe/douășpe/doisprece treișpe/treisprece paișpe/paisprece "
    "cinșpe/cincișpe/cinsprezece/cinsprece șaișpe/șaisprece șapteșpe/șaptișpe/șaptisprezece "
    "optșpe/optișpe/opșpe/optisprezece/optusprezece nouășpe/nouăsprece",
    11,
)
_SPOKEN_TENS = counted("douăj treij patruj cinzeci șasezeci șaptej obzeci", 20, 10)
_UNITS = counted(
    "zero unu/unul/una/un/o/unui/unei doi/două trei patru cinci șase șapte opt nouă zece", 0
)
_JOINED = [  # douăzecișicinci
    (f"{tens}și{unit}", high + low)
    for tens, high in _TENS
    for units, low in _UNITS[1:10]
    for unit in units.split()[:2]
]
_FEMININE_ORDINALS = counted("doua treia patra cincea șasea șaptea opta noua zecea", 2)

NUMERALS = {
    **numeral_forms(
        "ordinal",
        [*counted("doi trei patru cinci șase șapte optu nouă zece", 2), *_TEENS, *_TENS],
        "lea",
    ),
    **numeral_forms("ordinal", _FEMININE_ORDINALS),
    **numeral_forms("ordinal", _TEENS, "a"),
    **numeral_forms("ordinal", [(word.removesuffix("i"), value) for word, value in _TENS], "ea"),
    **numeral_forms(
        "ordinal", [("primul prima primului primei întâi întâia", 1), ("sutălea", 100)]
    ),
    **numeral_forms("cardinal", [*_UNITS, *_TEENS, *_TENS, ("ambii ambele amândoi amândouă", 2)]),
    **numeral_forms(
        "cardinal", [*_SPOKEN, *_SPOKEN_TENS, *_JOINED, ("ambilor ambelor", 2), ("șepte", 7)]
    ),
    **numeral_forms("ordinal", _SPOKEN, "lea"),
    **numeral_forms("times", [("dubl", 2), ("tripl", 3)], "u ă e at ată ate ează are area"),
    **numeral_forms(
        "scale",
        [
            ("duzină", 12),
            ("sută", 100),
            ("mie", 1000),
            ("milion mil mln", 10**6),
            ("miliard mld mlrd", 10**9),
            ("trilion", 10**12),
        ],
    ),
    **numeral_forms(
        "scales",
        [
            ("zeci zecile", 10),
            ("sute sutele", 100),
            ("mii miile", 1000),
            ("milioane milioanele", 10**6),
            ("miliarde miliardele", 10**9),
            ("trilioane", 10**12),
        ],
    ),
    **numeral_forms(
        "part",
        [
            ("jumătate jumate juma înjumătățit înjumătățite", Fraction(1, 2)),
            ("treime treimi", Fraction(1, 3)),
            ("sfert sferturi pătrime pătrimi", Fraction(1, 4)),
            ("cincime cincimi", Fraction(1, 5)),
            ("zecime zecimi", Fraction(1, 10)),
        ],
    ),
}
