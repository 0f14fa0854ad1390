"""Lithuanian numerals in every case and gender."""

from fractions import Fraction

from explorer.languages.language import counted, numeral_forms

_TEENS = counted(
    "vienuolik dvylik trylik keturiolik penkiolik šešiolik septyniolik aštuoniolik devyniolik", 11
)
_TENS = counted(
    "dešim dvidešim trisdešim keturiasdešim penkiasdešim šešiasdešim septyniasdešim "
    "aštuoniasdešim devyniasdešim",
    10,
    10,
)
_FIRST_NINE = counted("pirm antr treči/treč ketvirt penkt šešt septint aštunt devint", 1)
_FOUR_TO_NINE = counted("ketur penk šeš septyn aštuon devyn", 4)
_ORDINALS = [
    *_FIRST_NINE,
    *((f"{stem}t", value) for stem, value in [*_TEENS, *_TENS, ("šim", 100)]),
]
_ADJECTIVE = (
    "as o am ą u ame i ų iems us ais uose a os ai oje oms omis ose asis ojo ajam ąjį uoju ajame "
    "ieji ųjų iesiems uosius aisiais uosiuose oji osios ajai ąją ojoje osioms ąsias osiomis osiose"
)
_SCALES = [("šimt", 100), ("milijon", 10**6), ("milijard", 10**9), ("trilijon", 10**12)]
_AGES = [*counted("vien dvi/dvej tri/trej", 1), *_FOUR_TO_NINE, *_TEENS]
_AGES += [(f"{stem}a", value) for stem, value in _TEENS]
_AGES += [(f"{stem}t", value) for stem, value in _TENS]
_GROUPS = counted("dvejet trejet ketvert/ketvertuk penket/penketuk šešet septynet aštuonet", 2)
_TIMES = [*counted("du tris keturis penkis šešis septynis aštuonis devynis", 2), ("dešimt", 10)]
_FOLD = counted("dvi tri ketur penkia", 2)
_SOFT_NOUN = "is io iui į iu iai ių iams ius iais"

NUMERALS = {
    **numeral_forms("ordinal", _ORDINALS, _ADJECTIVE),
    **numeral_forms("cardinal", [("vien", 1)], "as o am ą u ame a os ai oje eri erių erius eriems"),
    **numeral_forms("cardinal", [("du dvi dviejų dviem dviems dviejuose dviejose", 2)]),
    **numeral_forms("cardinal", [("trys trijų trims trim tris trimis trijuose trijose", 3)]),
    **numeral_forms("cardinal", counted("dvej trej", 2), "i ų iems us ais uose os oms as omis ose"),
    **numeral_forms(
        "cardinal",
        [*_FOUR_TO_NINE, *counted("ketver penker šešer septyner aštuoner devyner", 4)],
        "i ių iems is ius iais iuose ios ioms ias iomis iose",
    ),
    **numeral_forms("cardinal", _TEENS, "a os ai oje"),
    **numeral_forms("cardinal", _TENS, "- t ts tis ties čiai tį timi tyje"),
    **numeral_forms("cardinal", [("pusantr", Fraction(3, 2))], "o os ų"),
    **numeral_forms(  # pustrečio is "half of the third": two and a half
        "cardinal",
        [(f"pus{stem.split()[0]}", n - Fraction(1, 2)) for stem, n in _FIRST_NINE[2:]],
        "o os ų",
    ),
    **numeral_forms("cardinal", [("abu abi abiejų abiem abiems abiejose abiejuose abudu", 2)]),
    **numeral_forms("cardinal", [("dviese", 2), ("trise", 3)]),
    **numeral_forms("cardinal", _FOUR_TO_NINE, "iese iem iom"),
    **numeral_forms("cardinal", _TEENS),  # spoken: dvylik
    **numeral_forms("cardinal", _GROUPS, "as o ui ą u"),
    **numeral_forms("cardinal", [("pusšim", 50)], "tis čio čiui tį čiu"),
    **numeral_forms("cardinal", [("pustuzin", 6)], "is io į"),
    **numeral_forms("cardinal", [("por", 2)], "a os ą"),
    **numeral_forms("ordinal", [("treti", 3)]),
    **numeral_forms("cardinal", _TIMES, "kart syk"),
    **numeral_forms("times", _FOLD, "gubai gubas guba gubą gubėjo"),
    **numeral_forms("times", [(f"pa{stem}", n) for stem, n in _FOLD], "gubėjo gubino gubės gubėti"),
    **numeral_forms("scale", [("tuzin", 12)], "as o ui ą u ai ų us"),
    **numeral_forms("scale", _SCALES, "as o ui ą u e"),
    **numeral_forms("scales", _SCALES, "ai ų ams us ais uose"),
    **numeral_forms("scale", [("tūkstan", 1000)], "tis čio čiui tį čiu"),
    **numeral_forms("scales", [("tūkstan", 1000)], "čiai čių čiams čius čiais"),
    **numeral_forms("scales", [("dešimt", 10)], "ys ims imis"),
    **numeral_forms(
        "scale", [("tūkst", 1000), ("mln mil", 10**6), ("mlrd", 10**9), ("trln", 10**12)]
    ),
    **numeral_forms("part", [("pus", Fraction(1, 2))], "ė ės ei ę"),
    **numeral_forms("part", [("perpus", Fraction(1, 2))]),
    **numeral_forms("part", [("ketvir", Fraction(1, 4))], "tis čio tį čiu"),
    **numeral_forms(
        "part",
        [(f"{stem}dal", Fraction(1, n)) for stem, n in [("treč", 3), ("dešimta", 10)]]
        + [(f"{stem}adal", Fraction(1, n)) for stem, n in _FIRST_NINE[3:]],
        _SOFT_NOUN,
    ),
    **numeral_forms("years", _AGES, "metis mečio mečiui metį mečiai metė metės metei mečių"),
}
