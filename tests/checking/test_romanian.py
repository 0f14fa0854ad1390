from tests.checking.cases import assert_verdicts, table


@table(
    (
        "Primarul Ştefan Bărbulescu şi Oana Târziu au semnat luni, "
        "la Constanţa, un acord cu Airbus şi cu Republica Moldova. "
        "Agenția Regională de Dezvoltare va plăti 1.500 de euro pe zi. "
        "Statele Unite susțin acordul.",
        "[Ștefan Bărbulescu] i-a mulțumit [Oanei Târziu] în portul [Constanței].",
        "Acordul [Airbus-ului] cu [Moldova] are sprijinul [SUA].",
        "[Stefan Barbulescu] a semnat [marti!>luni] cu partea [americana].",
        "[Mihai!>Ştefan] [Bărbulescu] a semnat cu partea [germană!].",
        "[Oana!>Ştefan] [Bărbulescu] a primit [1,5 euro!].",
        "[ARD] plătește [o mie cinci sute de euro], nu [1.500 de lei!>1.500 de euro].",
        "Banii vin de la [Agenția Regională de Mediu!>Agenția Regională de Dezvoltare].",
        "[oana târziu] și [ion popescu!] au semnat la [constanța].",
        "Bugetul [Agenției Regionale de Dezvoltare] a crescut.",
        "În cursul lunii, ca și în luna dinainte, nu s-a semnat nimic.",
        "Acordul a fost citit de [Iulia!].",
        "O nouă lege aduce mai mulți bani unui oraș, după luni de discuții.",
    ),
    (
        "Pe 14 mai 2023 s-au deschis două spitale cu 250 de paturi. "
        "Lucrările au durat trei ani și au costat 4,2 miliarde de lei. "
        "Un sfert din sumă a venit în trimestrul al doilea. Vizitele încep la ora 16.",
        "Cele [2] spitale s-au deschis pe [14.05.2023], după [36 de luni~].",
        "Cele [nouă!>două] spitale s-au deschis în [iunie!].",
        "Au costat [peste 4 miliarde de lei~], din care [25%] în [T2].",
        "Au costat [sub 4 miliarde de lei!>4,2 miliarde de lei], nu [4,2 mil. lei!].",
        "Sunt [două sute cincizeci] de paturi, vizitate de la [ora 16:00].",
    ),
    (
        "Steaua Nordului a învins cu 3-2. Radu Manea a marcat 14 puncte, "
        "iar Victor Olaru a marcat 6 puncte. "
        "„Am jucat cel mai bun meci al sezonului”, a spus Sorin Pavelescu. "
        "Arbitrul Dan Ilinca a fost huiduit.",
        "Gazdele au învins cu [2-3!>3-2].",
        "[Victor Olaru] a marcat [14?>6] puncte.",
        "„Am jucat cel mai bun meci al sezonului”, a declarat [Dan Ilinca?>Sorin Pavelescu].",
    ),
)
def test_verdicts(article, marked):
    assert_verdicts(article, marked, "ro")
