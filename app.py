"""The Space's entry point."""

import sys

from explorer.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main(["serve", *sys.argv[1:]]))
