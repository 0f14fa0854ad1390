from tests.checking.cases import assert_verdicts, table


@table(
    (
        "Primarul Ştefan Bărbulescu şi Oana Târziu au semnat luni, "
        "la Constanţa, un acord cu Airbus şi cu Republica Moldova. "
        "Agenția Regională de Dezvoltare va plăti 1.500 de euro pe zi. "
        "Statele Unite susțin acordul.",
        "{Ștefan Bărbulescu} i-a mulțumit {Oanei Târziu} în portul {Constanței}.",
        "Acordul {Airbus-ului} cu {Moldova} are sprijinul {SUA}.",
        "{Stefan Barbulescu} a semnat {marti!>-} cu partea {americana}.",
        "{Mihai!>Ştefan} {Bărbulescu} a semnat cu partea {germană!}.",
        "{Oana!>Ştefan} {Bărbulescu} a primit {1,5 euro!}.",
        "{ARD} plătește {o mie cinci sute de euro}, nu {1.500 de lei!>1.500 de euro}.",
        "Banii vin de la {Agenția Regională de Mediu!>-}.",
        "{oana târziu} și {ion popescu!} au semnat la {constanța}.",
        "Bugetul {Agenției Regionale de Dezvoltare} a crescut.",
        "În cursul lunii, ca și în luna dinainte, nu s-a semnat nimic.",
        "Acordul a fost citit de {Iulia!}.",
        "O nouă lege aduce mai mulți bani unui oraș, după luni de discuții.",
    ),
    (
        "Pe 14 mai 2023 s-au deschis două spitale cu 250 de paturi. "
        "Lucrările au durat trei ani și au costat 4,2 miliarde de lei. "
        "Un sfert din sumă a venit în trimestrul al doilea. Vizitele încep la ora 16.",
        "Cele {2} spitale s-au deschis pe {14.05.2023}, după {36 de luni~}.",
        "Cele {nouă!>-} spitale s-au deschis în {iunie!}.",
        "Au costat {peste 4 miliarde de lei~}, din care {25%} în {T2}.",
        "Au costat {sub 4 miliarde de lei!>-}, nu {4,2 mil. lei!}.",
        "Sunt {două sute cincizeci} de paturi, vizitate de la {ora 16:00}.",
    ),
    (
        "Steaua Nordului a învins cu 3-2. Radu Manea a marcat 14 puncte, "
        "iar Victor Olaru a marcat 6 puncte. "
        "„Am jucat cel mai bun meci al sezonului”, a spus Sorin Pavelescu. "
        "Arbitrul Dan Ilinca a fost huiduit.",
        "Gazdele au învins cu {2-3!>3-2}.",
    ),
    (
        "Sezonul începe pe 10 septembrie. Are 12 etape. Portul a exportat 745 000 t de grâu. "
        "Ion Ariton, care a condus Ministerul Economiei, cere mai mulți bani. Armata rusă tace.",
        "Sezonul începe pe {12 sept.!}",
        "Sezonul începe pe {10 sept.} și are {doișpe} etape, nu {cinșpe!}.",
        "Portul a exportat {745 de tone!}.",
        "Portul a exportat {745.000 de tone}.",
        "Banii vin în {mai!}.",
        "Banii vin în mai multe tranșe, decât să fie mari și marcați.",
        "Fostul ministru al {Economiei} {Ion Ariton} cere bani.",
        "{Rusia} tace, ca și soldații {ruși}, presa {rusească} și trupele {ruse}.",
        "Tac și trupele {ucrainene!}.",
        "Potrivit lui, tac toți. Întrebați, au tăcut. Citând asta, a plecat.",
    ),
    (
        "Antrenorul, de 34 de ani, l-a lăudat pe Vardu, de 19 ani, fost în lotul U21. "
        "Miriam Oancea a vorbit cu Elena Brădean.",
        "Au câștigat {34!} dintre ei.",
        "{Vardu}, de {21 de ani!}, s-a accidentat.",
        "{Vardu} are {19 ani}.",
        "Acordul a fost semnat de {Elena!}\n{Oancea}.",
    ),
    (
        "În autocar erau 46 de pasageri și doi șoferi. Judecătorii Ana Radu și Toma Halu judecă "
        "dosarul. Firma a lucrat între 1985 și 1998. "
        "Vânzările au urcat de la 20 la 25 de milioane de lei. "
        "Biletul costă 23 de lei și 39 de bani.",
        "În autocar erau {48~} de persoane.",
        "În autocar erau {50!} de persoane.",
        "Firma a lucrat {13 ani~}, {peste un deceniu~}.",
        "Vânzările au crescut cu {5 milioane de lei~}, adică {25%~}.",
        "Vânzările au crescut cu {35%!}.",
        "Biletul costă {23,39 lei}.",
    ),
    (
        "Radu a numit lista „un registru fals”. El a regizat filmul „Ultimul bac”.",
        "{Radu} a vorbit de „{o trădare a alegătorilor!}”.",
        "{Radu} a criticat «{registrul fals}».",
        "El a regizat „{Ultimul bac}”.",
    ),
    (
        "Mănăstirea Sfânta Ana din Târgu Secuiesc se deschide pe 4 februarie. 18 județe o susțin. "
        "Smaranda Olteanu, Victor Hagiu și Iulia Marți lucrează între orele 17 și 22.",
        "Se deschide Sf. {Ana} din Tg. {Secuiesc}, pe {4 febr.}",
        "Se deschide Sf. {Maria!}, pe {18 febr.!} sau din {oct.!}",
        "Se deschide {marți!}, iar a doua zi după-amiază se închide.",
        "Lucrează mult și {Smaranda!}\n{Hagiu}, de anul acesta.",
        "Ei lucrează {cinci ore~}, nu {șase ore!}.",
    ),
    (
        "Unul din cinci dosare a fost respins, iar 25% sunt incomplete. Bilanțul a ajuns la 80. "
        "Vor fi refăcute 140 de stâne din Sibiu și 90 din Hunedoara.",
        "Au fost respinse {20%~} din dosare.",
        "Un dosar din {patru~} este incomplet.",
        "Sunt {80} de morți.",
        "Vor fi refăcute {230~} de stâne.",
        "Vor fi refăcute {240!} de stâne.",
    ),
    (
        "Ion Pop, ministrul Mediului, a convocat Consiliul Politic Național. PSD vrea bani pentru "
        "Societatea Nationala a Lignitului și pentru educație. În 2020 s-au dat credite.",
        "El conduce {Ministerul Mediului}.",
        "El conduce {Ministerul Educației!}.",
        "S-a reunit {Consiliul Național al PSD}.",
        "Aeronava aparține {Societății Naționale a Lignitului}.",
        "S-au dat în prima jumătate din {2020} credite noi.",
    ),
    (
        "Spitalul s-a deschis pe 14 noiembrie 2025.",
        "S-a deschis pe {paisprezece noiembrie}, adică pe {14.11.25}, nu pe {15.11.25!}.",
    ),
    (
        "Ileana Mureșan, bașcan, spune că livada a crescut de la 1.500 la 1.800 de hectare. "
        "În turul al doilea sunt locuri libere.",
        "Livada {Ilenei Mureșan} s-a extins cu {300 de hectare~}.",
        "Bașcana spune că în turul {al doilea} mai sunt locuri.",
    ),
    (
        "Ea are șase medalii de aur, patru de argint și trei de bronz. Cinci case au căzut, iar "
        "alte nouă au crăpături. Numărul absențelor a scăzut de la 20 la 15 pe elev.",
        "Ea are {13~} medalii, nu {12!} medalii.",
        "Au fost lovite {14~} case.",
        "Numărul absențelor a scăzut cu {25%~}.",
    ),
    (
        "Au fost cinci percheziții la Iași și trei la Bacău, în noaptea de 9 spre 10 aprilie. "
        "Din cele 860 de tuburi, 215 lipseau.",
        "Au fost {opt~} percheziții pe {9}–{10 aprilie}.",
        "Lipsea {un sfert~} dintre tuburi.",
    ),
    (
        "Stâna e la 1.780 de metri și are 40 de litri de apă. Trei ciobani au văzut ursul.",
        "Stâna e la {aproape 1.800 m~} și are {40 l} de apă.",
        "Stâna are {40 m!}.",
        "{Trei} l-au văzut.",
    ),
)
def test_verdicts(article, marked):
    assert_verdicts(article, marked, "ro")
