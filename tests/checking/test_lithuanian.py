from tests.checking.cases import assert_verdicts, table


@table(
    (
        "Ministras Algirdas Stonaitis ir verslininkė Dalia Merkytė ketvirtadienį "
        "Šiauliuose susitiko su Johnu Millsu iš Jungtinių Valstijų. "
        "Bendrovė „Baltas kalnas“ investuos 7,5 mln. eurų. "
        "Sutartį patvirtino Regionų plėtros taryba.",
        "{Algirdui Stonaičiui} ir {D.Merkytei} {Šiauliai} patiko.",
        "{Millsas} iš {JAV} gyrė „{Baltą kalną}“.",
        "{Amerikietis} susitiko su {Dalia} {Merkiene!>-}.",
        "Pasak {Vytauto!>Algirdas} {Stonaičio}, {Kaunas!} gaus {7,5 mlrd. eurų!>7,5 mln. eurų}.",
        "{Algirdas!>Dalia} {Merkytė} atvyko {penktadienį!>-}.",
        "Sutartį patvirtino {RPT}, o ne {Regionų paramos taryba!>-}.",
        "„{Juodas kalnas!>-}“ investuos {7 500 000 eurų}.",
        "{Algirdo Stonaicio} teigimu, {Siauliuose} bus investuota {beveik 8 mln. euru~}.",
        "{algirdas stonaitis} ir {petras kazlauskas!} lankėsi {šiauliuose}.",
        "{DALIA MERKYTĖ} INVESTUOS {7,5 MLN. EURŲ}",
        "{Dalia Merkyte\u0307} ir {S\u030ciauliai}",
        "Vienas svarbiausių darbų – tęsti kovą su korupcija.",
    ),
    (
        "Nuo 2022 m. balandžio 9 d. mokykloje mokosi 125 vaikai. "
        "Remontas truko pusantrų metų ir pabrango 12,5 proc. "
        "Pastatas iškilo XIX amžiuje. Pamokos prasideda 8.15 val. "
        "Kas penktas mokinys važiuoja 3 km.",
        "Mokykloje nuo {2022-04-09} yra {šimtas dvidešimt penki} mokiniai.",
        "Mokykla turi {125!} automobilius nuo {balandžio 19-osios!}.",
        "Remontas truko {18 mėnesių~} ir pabrango {12,5 %}.",
        "Remontas pabrango {daugiau nei 13 proc.!>-}",
        "{Devynioliktojo amžiaus} pastate pamokos prasideda {8:15}.",
        "{Penktadalis} mokinių važiuoja {trijų kilometrų} atstumą.",
    ),
    (
        "„Audra“ 78:71 nugalėjo „Sakalą“. Rokas Girnius pelnė 26 taškus, "
        "o Benas Alksnys – 11 taškų. "
        "Treneris Linas Kudirka pagyrė žaidėjus. Bilietus platino Aistė Norvaišė.",
        "„{Audra}“ laimėjo {71:78!>78:71}.",
    ),
    (
        "Sezonas prasidės rugsėjo 10 d. Jame bus 12 turų. Uostas perkrovė 745 000 t grūdų. "
        "Tarybos narė Liepa Kovaitė ir Tadas Gegužis tęsia kovą su triukšmu.",
        "Sezonas prasidės {rugs. 12 d.!}",
        "Sezonas prasidės {rugs. 10 d.}",
        "Uostas perkrovė {745 tonas!}.",
        "Uostas perkrovė {745 tūkst. tonų}.",
        "Triukšmas baigsis {gegužę!}, {liepą!} arba {kovo!} mėnesį.",
        "Per šventę buvo sausa, o spalvos liepė kovoti.",
        "Gana ilgai laukę žmonės džiaugėsi. Pasitelkę kameras jie laimėjo. Tapę nariais, išėjo.",
        "Šeimos džiaugėsi. Keisis tvarka. Kaunasi visi. {Kaunas!} tylėjo.",
        "Bus {dvylik} turų, o ne {dvidešim!}.",
    ),
    (
        "34-erių treneris pagyrė 19-metį Vardą, žaidusį U-21 rinktinėje. Rusijos kariuomenė "
        "ir Liverpool klubas tylėjo. Mirjam Ąžuolaitė susitiko su Elena Brazyte.",
        "Laimėjo {34!} iš jų.",
        "{21 metų!} žaidėjas susižeidė.",
        "{Devyniolikmetis} žaidė {U21} rinktinėje.",
        "Tylėjo {rusų} kariai, {rusė} ir {rusiška} spauda, bet ne {estų!}.",
        "Tylėjo ir {Liverpulis~}.",
        "Sutartį pasirašė {Elena!}\n{Ąžuolaitė}.",
    ),
    (
        "Autobusu važiavo 46 keleiviai ir du vairuotojai. Bylą nagrinės teisėjai Ona Rimkutė ir "
        "Tomas Galinis. Įmonė veikė nuo 1985 iki 1998 metų. Pajamos augo nuo 20 iki 25 mln. eurų.",
        "Autobusu važiavo {48~} žmonės.",
        "Autobusu važiavo {50!} žmonių.",
        "Bylą nagrinės {trys!} teisėjai.",
        "Įmonė veikė {13 metų~}, {daugiau nei dešimtmetį~}.",
        "Pajamos padidėjo {5 mln. eurų~}, arba {25 proc.~}",
        "Pajamos padidėjo {30 proc.!}",
    ),
    (
        "Rimkus sąrašą pavadino „netikru registru“. Filmą „Paskutinis keltas“ jis gyrė.",
        "{Rimkus} kalbėjo apie „{rinkėjų išdavystę!}“.",
        '{Rimkus} sakė, kad tai "{netikras registras}".',
        "{Rimkus} sakė, kad tai ,,{netikras registras}''.",
        "Jis gyrė „{Paskutinį keltą}“.",
    ),
    (
        "Šventos Klaros vienuolynas gaus 250 mln. eurų antrąjį kitų metų ketvirtį. "
        "Vanduo tiekiamas nuo 6 iki 10 valandos. Guðrún Jónsdóttir mokė nuo 2018 iki 2023 metų.",
        "Šv. {Klaros} vienuolynas gaus {ketvirtį milijardo eurų} {II ketvirtį}.",
        "Pinigus gaus {III ketvirtį!}.",
        "Vanduo tiekiamas {keturias valandas~}, o ne {penkias valandas!}.",
        "{Gudrun Jonsdottir} mokė {penkerius~} mokslo metus.",
        "Ji liko tarp tų, kurie buvo {ketvirti!}.",
    ),
    (
        "Ji laimėjo septynias partijas, o dvi baigė lygiosiomis. Kaina pakelta nuo 8 iki 10 eurų. "
        "Trys mokyklos gaus po 500 eurų.",
        "Ji žaidė {devynias~} partijas.",
        "Pakėlus kainą {ketvirtadaliu~}, pirkėjų liko.",
        "Mokyklos gaus {1500 eurų~}, o ne {2000 eurų!}.",
    ),
    (
        "Ligoninė atidaryta 2025 m. lapkričio 14 d.",
        "Ji atidaryta {2025 11 14}, o ne {2025 11 15!}.",
    ),
    (
        "Trečią vietą užėmė 47-erių Tauras Kairys. Jis pelnė penkis taškus. Teisėja sakė, kad "
        "veiksmai buvo „gerai suplanuoti ir ciniški“. Sąnaudos sumažės perpus.",
        "{Kairys} aplenkė {47!} varžovus.",
        "{Kairys} liko {antras!}.",
        "{Kairiui} teko {antra!} vieta.",
        "Taškus, iš viso {penkis} {T. Kairys} pelnė pats.",
        "Ji pavadino juos „{gerai suplanuotais ir ciniškais}“.",
        "Sąnaudos bus {50 proc.} mažesnės.",
    ),
    (
        "Ištyrė 1 180 šulinių ir nustatė, kad 354 iš jų užteršti. Bendrovė gavo 900 tūkst. eurų iš "
        "fondo ir 300 tūkst. eurų iš privačių investuotojų.",
        "Net {30 proc.~} šulinių nitratų per daug.",
        "Bendrovė gavo {1,2 mln. eurų~}, o ne {1,4 mln. eurų!}.",
    ),
)
def test_verdicts(article, marked):
    assert_verdicts(article, marked, "lt")
