"""Small made-up corpora."""

import json
import random

_TOWNS = ("Sibiu", "Brașov", "Orhei", "Cahul", "Arad", "Bălți")
_THINGS = ("autobuze", "tramvaie", "calculatoare", "ambulanțe", "microscoape")


def romanian_rows(count):
    chance = random.Random(0)
    rows = []
    for number in range(count):
        town, thing, many = chance.choice(_TOWNS), chance.choice(_THINGS), number + 11
        text = (
            f"Primăria din {town} va cumpăra {many} de {thing} până la sfârșitul anului. "
            f"Contractul are o valoare de {chance.randrange(100, 900)} de mii de lei. "
            + "Livrarea va începe în toamnă, după încheierea licitației. "
            * chance.randrange(1, 4)
        )
        rows.append(
            {
                "text": text.strip(),
                "summary": f"{town} cumpără {many} de {thing}.",
                "title": f"Noi {thing} la {town}",
                "keywords": f"{town}, {thing}",
                "url": f"https://stiri.example.{'md' if number % 3 == 0 else 'ro'}/{number}",
                "date": f"2025-03-{number % 28 + 1:02}",
            }
        )
    return rows


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
    return path
