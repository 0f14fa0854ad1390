"""The errors that a caller can act on. Each message is one sentence that names the cause."""


class ExplorerError(Exception):
    """The base of every error that the command line and the page show without a traceback."""


class InputError(ExplorerError, ValueError):
    """A text, file or setting that cannot be used as it was given."""


class ModelError(ExplorerError):
    """A model, run or analyser that cannot be fetched, opened or run."""


def first_line(error: BaseException) -> str:
    """A library's error, short enough to end one of our sentences."""
    lines = str(error).strip().splitlines()
    return (lines[0] if lines else type(error).__name__).rstrip(". ")
