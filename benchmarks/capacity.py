"""A server's memory with all three default models in use, and the most that it takes on. Linux."""

import re
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.common import print_header, print_row, processor, seconds
from benchmarks.load import Refused, call
from benchmarks.serving import Server, served
from explorer import limits
from explorer.languages import CODES
from explorer.languages.examples import examples_for

# Different penalties, so that the searches do not all share their rows.
_WIDEST = [
    f"beam:beams={limits.BEAMS},repetition_penalty={1 + n / 5}" for n in range(limits.DECODERS)
]


def _report(server: Server, label: str, **request: object) -> None:
    taken = seconds(partial(call, server.url, "summarize", **request))
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    peak, now = (int(each) // 1000 for each in re.findall(r"Vm(?:HWM|RSS):\s+(\d+)", status))
    print_row([label, taken, now, peak])


def main() -> None:
    print(processor())
    print_header("request", "seconds", "memory after it, MB", "peak so far, MB")
    english = examples_for("en")[0].article
    longest = (f"{english} " * 200)[: limits.ARTICLE_CHARACTERS]
    with tempfile.TemporaryDirectory() as folder, served(scratch=Path(folder)) as server:
        for code in CODES:
            _report(server, f"the {code} default", article=examples_for(code)[0].article)
        for name, article, decoders in (
            ("widest", english, _WIDEST),
            ("longest", longest, ["beam"]),
        ):
            for tokens in range(limits.NEW_TOKENS, 0, -16):
                try:
                    lengths = {"min_tokens": tokens, "max_tokens": tokens}
                    label = f"the {name} allowed: {tokens} tokens"
                    _report(server, label, article=article, decoders=decoders, **lengths)
                except Refused as refusal:
                    if "This could take" not in str(refusal):
                        raise
                else:
                    break


if __name__ == "__main__":
    main()
