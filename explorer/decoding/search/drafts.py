"""Guess how a hypothesis goes on by finding its last tokens in the article.

A pass over the weights costs nearly the same for ten rows as for one, and summaries copy a lot.
Scoring a guess beside the hypothesis therefore often saves whole passes. The decoder still makes
each choice from the true scores, so a guess never changes the result.
"""

from collections import defaultdict

from explorer.decoding.networks.network import Prefix

_LONGEST_MATCH = 8


class Drafter:
    def __init__(self, article: list[int]) -> None:
        self._article = article
        self._places: defaultdict[int, list[int]] = defaultdict(list)
        for place, token in enumerate(article):
            self._places[token].append(place)

    def continuations(self, prefix: Prefix, most: int) -> list[Prefix]:
        """The prefix with one guessed token, with two, and so on."""
        places = self._places.get(prefix[-1])
        if not places:
            return []
        place = max(places, key=lambda each: self._match_length(prefix, each))
        # A match of one token is often chance, and each wasted row has a small cost.
        most = min(most, 3 * self._match_length(prefix, place))
        guess = tuple(self._article[place + 1 : place + 1 + most])
        return [prefix + guess[:length] for length in range(1, len(guess) + 1)]

    def _match_length(self, prefix: Prefix, place: int) -> int:
        limit = min(_LONGEST_MATCH, len(prefix), place + 1)
        length = 1
        while length < limit and prefix[-1 - length] == self._article[place - length]:
            length += 1
        return length
