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

NUMERALS = {
    **numeral_forms("cardinal", [*_CARDINALS, ("both twice", 2)]),
    **numeral_forms("ordinal", _ORDINALS),
    **numeral_forms("scale", [*_SCALES, ("mn", 10**6), ("bn", 10**9), ("tn", 10**12)]),
    **numeral_forms("scales", [*_SCALES, ("ten", 10)], "s"),
    **numeral_forms("part", [("half", Fraction(1, 2)), ("quarter quarters", Fraction(1, 4))]),
    **numeral_forms("part", [(word, Fraction(1, n)) for word, n in _ORDINALS[2:10]], "s"),
}
