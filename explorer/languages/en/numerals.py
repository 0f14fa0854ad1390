"""English numerals."""

from fractions import Fraction

from explorer.languages.language import counted, numeral_forms

_CARDINALS = counted(
    "zero one/a/an two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen",
    0,
) + counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_ORDINALS = counted(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
    1,
) + counted(
    "twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth hundredth",
    20,
    10,
)
_SCALES = [
    ("dozen", 12),
    ("hundred", 100),
    ("thousand", 1000),
    ("million", 10**6),
    ("billion", 10**9),
    ("trillion", 10**12),
]
_SHORT_SCALES = [("grand", 1000), ("mn mln mil", 10**6), ("bn bln", 10**9), ("tn trn", 10**12)]
_VARIANTS = [
    ("nil nought", 0),
    ("trio", 3),
    ("quartet", 4),
    ("quintet", 5),
    ("fourty", 40),
    ("ninty", 90),
]

NUMERALS = {
    **numeral_forms("cardinal", [*_CARDINALS, ("both twice couple pair duo brace", 2), *_VARIANTS]),
    **numeral_forms("times", [("double doubled doubles doubling", 2), ("thrice", 3)]),
    **numeral_forms("times", [("tripl trebl", 3), ("quadrupl", 4)], "e ed es ing"),
    **numeral_forms("times", [*_CARDINALS[2:], ("hundred", 100)], "fold"),
    **numeral_forms("ordinal", _ORDINALS),
    **numeral_forms("scale", [*_SCALES, *_SHORT_SCALES]),
    **numeral_forms("scales", [*_SCALES, ("ten", 10)], "s"),
    **numeral_forms("part", [("half halve halved halving", Fraction(1, 2))]),
    **numeral_forms("part", [("quarter quarters", Fraction(1, 4))]),
    **numeral_forms("part", [(word, Fraction(1, n)) for word, n in _ORDINALS[2:10]], "s"),
}
