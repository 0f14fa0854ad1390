"""Many visitors at once, against a server of our own on loopback. Bounded in count and time."""

import argparse
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from gradio_client import Client

from benchmarks.common import print_header, print_row, processor
from benchmarks.serving import served
from explorer.languages import CODES
from explorer.languages.examples import examples_for

_EXAMPLES = [each for code in CODES for each in examples_for(code)]
_CHECKS_A_SUMMARY = 4
_MOST_SECONDS = 300


@dataclass
class Visits:
    faults: list[str] = field(default_factory=list)
    check_seconds: list[float] = field(default_factory=list)


def connect(url: str, visitors: int) -> list[Client]:
    return [Client(url, verbose=False, analytics_enabled=False) for _ in range(visitors)]


def visit_together(clients: list[Client], requests: int, model: str, first: int = 0) -> Visits:
    """Each request has a number of its own, which must come back in its result."""
    visits, deadline = Visits(), time.monotonic() + _MOST_SECONDS
    visitors = len(clients)

    def visit(visitor: int) -> None:
        client = clients[visitor]
        for number in range(first + visitor, first + requests, visitors):
            own, example = str(70_000 + number), _EXAMPLES[number % len(_EXAMPLES)]
            article, start = f"{own}. {example.article}", time.monotonic()
            try:
                if number % (_CHECKS_A_SUMMARY + 1):
                    job = client.submit(article, f"{own}. {example.summary}", api_name="/check")
                    mention = job.result(deadline - start)["mentions"][0]
                    right = (mention["text"], mention["verdict"]) == (own, "supported")
                    visits.check_seconds.append(time.monotonic() - start)
                else:
                    job = client.submit(
                        article,
                        model,
                        ["greedy", "beam:beams=4"],
                        0,
                        24,
                        number,
                        api_name="/summarize",
                    )
                    right = all(
                        f"|seed:{number}|" in each["signature"]
                        for each in job.result(deadline - start)
                    )
            except Exception as error:
                visits.faults.append(f"request {number}: {error!r}")
                return
            if not right:
                visits.faults.append(f"request {number} got another's result")

    with ThreadPoolExecutor(visitors) as pool:
        list(pool.map(visit, range(visitors)))
    return visits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="google-t5/t5-small")
    model = parser.parse_args().model
    print(processor())
    print_header("requests so far", "faults", "median check, s", "slowest check, s", "memory, MB")
    with (
        tempfile.TemporaryDirectory() as folder,
        served("--model", model, scratch=Path(folder)) as server,
    ):
        clients = connect(server.url, 20)
        visit_together(clients[:1], 10, model)
        for done in range(0, 500, 100):
            visits = visit_together(clients, 100, model, first=done)
            seconds = sorted(visits.check_seconds)
            memory = server.process.memory_info().rss // 10**6
            print_row(
                [done + 100, visits.faults or 0, seconds[len(seconds) // 2], seconds[-1], memory]
            )


if __name__ == "__main__":
    main()
