from tests.checking.cases import assert_verdicts, table


@table(
    (
        "Ministras Algirdas Stonaitis ir verslininkė Dalia Merkytė ketvirtadienį "
        "Šiauliuose susitiko su Johnu Millsu iš Jungtinių Valstijų. "
        "Bendrovė „Baltas kalnas“ investuos 7,5 mln. eurų. "
        "Sutartį patvirtino Regionų plėtros taryba.",
        "[Algirdui Stonaičiui] ir [D.Merkytei] [Šiauliai] patiko.",
        "[Millsas] iš [JAV] gyrė „[Baltą kalną]“.",
        "[Amerikietis] susitiko su [Dalia] [Merkiene!>Merkytė].",
        "Pasak [Vytauto!>Algirdas] [Stonaičio], [Kaunas!] gaus [7,5 mlrd. eurų!>7,5 mln. eurų].",
        "[Algirdas!>Dalia] [Merkytė] atvyko [penktadienį!>ketvirtadienį].",
        "Sutartį patvirtino [RPT], o ne [Regionų paramos taryba!>Regionų plėtros taryba].",
        "„[Juodas kalnas!>Baltas kalnas]“ investuos [7 500 000 eurų].",
        "[Algirdo Stonaicio] teigimu, [Siauliuose] bus investuota [beveik 8 mln. euru~].",
        "[algirdas stonaitis] ir [petras kazlauskas!] lankėsi [šiauliuose].",
        "[DALIA MERKYTĖ] INVESTUOS [7,5 MLN. EURŲ]",
        "[Dalia Merkyte\u0307] ir [S\u030ciauliai]",
        "Vienas svarbiausių darbų – tęsti kovą su korupcija.",
    ),
    (
        "Nuo 2022 m. balandžio 9 d. mokykloje mokosi 125 vaikai. "
        "Remontas truko pusantrų metų ir pabrango 12,5 proc. "
        "Pastatas iškilo XIX amžiuje. Pamokos prasideda 8.15 val. "
        "Kas penktas mokinys važiuoja 3 km.",
        "Mokykloje nuo [2022-04-09] yra [šimtas dvidešimt penki] mokiniai.",
        "Mokykla turi [125!] automobilius nuo [balandžio 19-osios!].",
        "Remontas truko [18 mėnesių~] ir pabrango [12,5 %].",
        "Remontas pabrango [daugiau nei 13 proc.!>12,5 proc.]",
        "[Devynioliktojo amžiaus] pastate pamokos prasideda [8:15].",
        "[Penktadalis] mokinių važiuoja [trijų kilometrų] atstumą.",
    ),
    (
        "„Audra“ 78:71 nugalėjo „Sakalą“. Rokas Girnius pelnė 26 taškus, "
        "o Benas Alksnys – 11 taškų. "
        "Treneris Linas Kudirka pagyrė žaidėjus. Bilietus platino Aistė Norvaišė.",
        "„[Audra]“ laimėjo [71:78!>78:71].",
        "[B. Alksnys] pelnė [26?>11] taškus.",
        "Žaidėjus pagyrė [Aistė Norvaišė?>Linas Kudirka].",
    ),
)
def test_verdicts(article, marked):
    assert_verdicts(article, marked, "lt")
