from tests.checking.cases import assert_verdicts, table


@table(
    (
        "Nadia Fenwick-Hale, 47, and Gordon Treadwell opened "
        "a clinic in Slovakia on Monday 3 June 2024. "
        "It cost $4.8 million and employs 312 people. The World Health "
        "Organization and the Rural Care Trust paid half of the bill.",
        "{Treadwell's} clinic opened on {June 3, 2024}, with {Slovak} support.",
        "{G. Treadwell} opened it in {Slovenia!>-} on {Friday!>-}.",
        "{Martin!>Gordon} {Treadwell} spent {$4.8bn!>$4.8 million}.",
        "{Nadia!>Gordon} {Treadwell} spent {€4.8m!>$4.8 million}.",
        "The {WHO} and the {RCT} paid {50%} of {$4,800,000}.",
        "The {Regional Care Trust!>-} hired {more than 300~} staff for {nearly $5m~}.",
        "It hired {fewer than 300!>-} staff, led by a {47-year-old}.",
        "It hired {three hundred and twelve} people in the {2020s~}.",
        "{gordon treadwell} and {steve!} {fenwick-hale} went to {slovakia} .",
        "{GORDON TREADWELL} OPENS CLINIC IN {POLAND!}",
        "It was a {third!}-round tie.",
        "One may say that no one has seen a second of it.",
    ),
    (
        "Sir Alec met the striker Mendoza in Costa Rica.",
        "He was met by Sir {Alec Alec!}.",
        "He met the striker {Costa!} {Mendoza}.",
    ),
    (
        "Police questioned six suspects in 2015. The chase covered 2.5 kilometres, "
        "lasted 90 minutes and ended at 7.45pm. "
        "Temperatures fell to -4C. One in five witnesses, "
        "or 1,250 people, came forward in the third quarter.",
        "Police seized {six!} cars and {15!} guns.",
        "The chase of {2,500 metres~} took {an hour and a half~} and ended at {19:45}.",
        "The chase of {2.5 miles!>2.5 kilometres} ended at {7.45am!}.",
        "{20 per cent} of witnesses came forward in {Q3}, at {4C!}.",
        "{1.25!} people came forward.",
    ),
    (
        "Holloway United beat Brinscombe 4-2. Ada Quill scored "
        "21 points and Rhea Sandoval scored 9 points. "
        '"We never stopped believing in this team," said coach '
        "Peter Lomax. Referee Colin Yates left early.",
        "{Holloway} won {2-4!>4-2}.",
        "{Ada Quill} scored {21} points in a {4-2} win.",
        '{Lomax} said: "{We never stopped believing in this team}."',
    ),
    (
        "The fund's shares rose by 13.5% on Friday. Dutchman Visser, who runs it from "
        "Wexbridge, praised Van Doorn.",
        "The shares rose by {11%!>-} on {Monday!>-}.",
        "Pension savers across the country will receive a special winter dividend of {4%!>-} "
        "after regulators approved a merger with rival lenders on {Monday!>-}.",
        "{Pieter!>-} {Visser} and {Joost!>-} van {Doorn} run it from {Wexbridgeshire!>-}.",
    ),
    (
        "Passengers waited two minutes at the gate. "
        + "The airport has long been crowded, and its owners keep promising more staff. " * 8,
        "Passengers waited {two hours!>-}.",
        "Queues grew {two days!>-} after a warning.",
    ),
    (
        "The season starts on 10 September. It has 12 rounds. The port shipped 745 000 t of grain.",
        "It starts on {Sept. 12!}.",
        "It starts on {Sept. 10} and has {12} rounds.",
        "The port shipped {745 tonnes!}.",
        "The port shipped {745,000 tonnes}.",
    ),
    (
        "Councillor Odile May warned that the pool may close. Users will march, but May is firm.",
        "The pool will close in {May!}.",
        "The pool will close in {March!}.",
        "Councillor {May} gave a warning.",
        "Users are marching on the mayor.",
    ),
    (
        "The 34-year-old coach praised Ward, the 19-year-old who played at under-21 level.",
        "Of the squad, {34!} of them won.",
        "{Ward}, {21!}, was injured.",
        "{Ward}, {19}, played for the {U21} side.",
        "The coach is {34}.",
    ),
    (
        "Miriam Oakeshott met Helen Brandt and Odile Varga.",
        "The deal was signed by {Helen!>Miriam}\n{Oakeshott} today.",
        "{Odile!>Miriam}\r\n{Oakeshott} signed.",
        "It was signed by {Miriam\nOakeshott}.",
        "Spokeswoman {Helen Brandt} agreed.",
    ),
    (
        "The bus carried 46 passengers and two drivers. Seven people were hurt, two of them "
        "children. Judge Anna Reed and Judge Tom Hall will hear the case.",
        "The bus carried {48~} people.",
        "The bus carried {50!} people.",
        "The bus carried {44!} people.",
        "The bus carried {48!} passengers.",
        "{Nine!} people were hurt.",
        "{Three!} judges will hear the case.",
    ),
    (
        "Ida Marsh ran the mill from 1985 to 1998. Its sales rose from 20 to 25 million euros.",
        "She ran it for {13 years~}, or {over a decade~}.",
        "She ran it for {15 years!}.",
        "Sales rose by {5 million euros~}, or {25%~}.",
        "Sales rose by {20%!}.",
        "Sales fell by {20%!}.",
        "Sales were {45 million euros!}.",
        "Sales were {5 million euros!}.",
        "Sales rose by {5 million dollars!}.",
    ),
    (
        "The world No. 1 won 50 grand in Sacramento, California. Two dozen fans from Michigan "
        "and the NHS came. The Office for Rail Safety (ORS) sent fifteen hundred letters.",
        "The world No. {1} won {50,000} in {Calif}.",
        "{24} fans came from {MI} and the {N.H.S.}",
        "{24} fans came from {Ohio!}.",
        "The {ORS} sent {1,500} letters.",
        "Met with protests, they left. Polished floors shone. Marching bands came.",
        "Police at first sent letters, and the First Minister came.",
    ),
    (
        'Mr Reed called it "a fake register". "We are grateful," he said. "She was a hard-working '
        "and loyal friend to all of us, and I can't thank her enough.\" He wrote The Long Tide.",
        'Mr {Reed} called it "{a betrayal of voters!}".',
        "Mr {Reed} called it ‘{A FAKE REGISTER}’.",
        "He called them “{fake registers}”.",
        'He said: "{We are grateful. She was a hardworking ... friend}."',
        'He said: "{We are grateful, she was a hard-working and loyal friend}."',
        'He said: "{[Ann] was a hard-working and loyal friend}".',
        'He said: "{I can thank her enough!}".',
        'He said: "{loyal friend … We are grateful!}".',
        'He wrote "{The Long Tide}" and "{The Short Tide!}".',
        "The players' union didn't like the managers' rule.",
    ),
    (
        "The raids ran from January to April, and Jan Novak led them. The trial is on 11 March.",
        "The raids ran in {Jan.}–{Apr.} and stopped.",
        "The raids go on from {Aug.!}",
        "The trial is on {3/11}, not {3/12!}.",
        "A grand jury will one day hear it.",
    ),
    (
        "Søren Kjærgaard and Eva Müller raised £3,000. A third of it, and €1. 5m more, is spent.",
        "{Soren Kjaergaard} and {Eva Mueller} raised {three grand}.",
        "They spent {1/3} of it, not {2/3!}, and {€1.5m}.",
    ),
    (
        "A stamp will rise from £1.50 to £1.80. An envelope costs 40 cents.",
        "A stamp goes up by {30p~}, not {35p!}.",
        "An envelope costs {$0.40~}, not {£0.40!}.",
    ),
    (
        "Lead was found in one sample in ten. A quarter of pipes leak. Bills have doubled.",
        "Lead was found in {10%~} of samples.",
        "Lead was found in {15%!} of samples.",
        "One pipe in {four~} leaks.",
        "Bills rose by {100%~}, not {200%!}.",
    ),
    (
        "The scheme starts with 4,000 hectares in the north and 2,500 in the south. "
        "It pays €40,000 for the work and a bonus of €15,000. It involves 70 people.",
        "The scheme starts with {6,500 ha~}.",
        "The scheme starts with {7,500 ha!}.",
        "It pays {€55,000~} in all to a {70}-strong team.",
    ),
    (
        "Four winners will get $50,000 each. Obi, 38, was one. The toll is now 80.",
        "The winners will get {$200,000~}.",
        "The winners will get {$250,000!}.",
        "{38!} publishers had refused.",
        "{80} people died.",
    ),
    (
        "He walked 100,000 miles between 1983 and 2025, and a crowd of 10,000 met him.",
        "He walked for {over four decades~} and {a hundred thousand miles}.",
        "He met {about 11,000!} people.",
    ),
    (
        "One of the drivers ran a red light. Another was asleep. Drivers were tested, and a man "
        "was held. The man is silent.",
        "Police tested three drivers.",
        "Police tested {nine!} drivers.",
        "Police tested {three!} cyclists.",
        "Police held {two!} men.",
    ),
    (
        "The University of Leeds has said since the 1990s that fees may not be more than £500.",
        "The Univ. of {Leeds} has said so since the '{90s}, not the '{80s!}.",
        "Fees are {at most £500}.",
    ),
    (
        "On 14 November 2025 a jury gave $6m in costs and $12m in damages, after 90 minutes.",
        "It ruled on {11/14/25}, not {11/15/25!}, after {1½ hours~}.",
        "{Two-thirds~} of the award was damages.",
        "{Three-quarters!} of the award was damages.",
        "#1 It ruled.\n#2 It paid.",
    ),
    (
        "The kit costs between £200 and £350. Fees halved. He got five and a half years. The "
        "piers were sold. Hale scored 27 points and Roe added 19.",
        "The kit costs {£550!}.",
        "Fees fell by {50%}.",
        "He got {5 years~} and {6 months~}.",
        "He got {5 years!} and {9 months!}.",
        "The firm sold two piers.",
        "They scored {46~} points.",
    ),
    (
        "It followed pupils at 26 schools in New Zealand, and 41% slept more. The trip took four "
        "hours instead of seven. Hale scored 4 goals in 10 games.",
        "It followed pupils at {26} {New Zealand} schools.",
        "{About 4 in 10~} pupils slept more.",
        "{About 1 in 10!} pupils slept more.",
        "The trip was {three hours~} shorter than planned.",
        "He scored {4} in {10} games.",
    ),
    (
        "Giles, the head coach, has signed Carroll on loan.",
        "It was head coach {steven!} {Giles} who signed him.",
        "{Mirraed!} {Carroll} has signed until the {end of the season!}.",
        "Embattled {Giles} has signed him.",
    ),
    ("Carroll joins on a season-long loan.", "He stays until the {end of the season}."),
    (
        "Of the 4,200 people who left, 3,600 were let back. Staff will grow from 210 to 245.",
        "Only {600~} people were not let back, and not {700!}.",
        "The staff will take on another {35~}.",
    ),
    ("Three people were hurt in the crash.", "{Four!} were hurt in the crash."),
)
def test_verdicts(article, marked):
    assert_verdicts(article, marked, "en")
