"""One feature's first and second call in a fresh Python, for `interfaces`.

It imports nothing that the product would, so that the first call pays for all of that.
"""

import json
import sys
import time
from pathlib import Path

MODEL, RUN = "google-t5/t5-base", "english"


def main(feature: str, folder: str) -> None:
    """Print the seconds of a first call, imports and loading included, and of a second."""
    start, times = time.perf_counter(), []
    import explorer

    summarizer = explorer.load(MODEL) if feature == "summarize" else None
    for own in (Path(folder) / "cold", Path(folder) / "warm"):
        article = (own / "article.txt").read_text("utf-8")
        if summarizer:
            summarizer.summarize(article)
        elif feature == "check":
            explorer.check(article, (own / "summary.txt").read_text("utf-8"))
        elif feature == "timeline":
            explorer.timeline(RUN, article)
        else:
            explorer.evaluate(own / "pairs.jsonl", own / "from-python")
        times.append(time.perf_counter() - start)
        start = time.perf_counter()
    print(json.dumps(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
