"""The grounded decoder's guard: it asks the checker about each continuation."""

from explorer.checking.checker import Checker
from explorer.decoding.network import Prefix
from explorer.decoding.vocabulary import Vocabulary


class GroundingGuard:
    def __init__(self, checker: Checker, vocabulary: Vocabulary) -> None:
        self._checker = checker
        self._vocabulary = vocabulary

    def allows(self, tokens: Prefix, complete: bool) -> bool:
        text = self._vocabulary.text(tokens[1:], trailing_space=True)
        return self._checker.judge_partial(text, complete=complete) != "rejected"
