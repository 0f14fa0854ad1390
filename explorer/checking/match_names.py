"""Look for a name in the article: whole, by an alias, or piece by piece."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from explorer.checking import acronyms
from explorer.checking.article import MOST_PLACES, Article
from explorer.checking.context import name_group
from explorer.checking.match_numbers import supported
from explorer.checking.name_words import aliases_at
from explorer.checking.spans import Finding, Name, Span
from explorer.checking.text import Text
from explorer.checking.words import Word

_LONGEST_GAP = 4


class Piece(NamedTuple):
    """Some successive parts of a summary's name, and where the article has them."""

    parts: tuple[int, ...]
    evidence: tuple[Span, ...]  # empty when it has not
    borrowed_from: Name | None = None


class NameMatcher:
    def __init__(self, article: Article) -> None:
        self._article = article
        self._source = article.text

    def match(self, name: Name, text: Text) -> list[Finding]:
        """One finding, or several where only part of a person's name is in the article."""
        pieces = list(self._pieces(name, text))
        if len(pieces) == 1 and pieces[0].evidence:
            return [supported(name, list(pieces[0].evidence), self._article)]
        if short := self._as_acronym(name, text):
            return [short]
        if name.weak:
            return []
        found = [piece for piece in pieces if piece.evidence]
        missing = [piece for piece in pieces if not piece.evidence]
        if not found:
            return [Finding(name, "unsupported", "")]
        if name.sort == "organisation":
            return [self._organisation(name, text, found, missing)]
        pieces = self._without_borrowed_first_name(name, text, pieces)
        missing = [piece for piece in pieces if not piece.evidence]
        if all(self._is_descriptor(piece, text, found) for piece in missing):
            return [self._in_pieces(name, found)]
        return [self._piece_finding(name, text, pieces, index) for index in range(len(pieces))]

    def _pieces(self, name: Name, text: Text) -> Iterator[Piece]:
        """The name cut into the longest runs that the article has, and the runs that it lacks."""
        parts, at = name.parts, 0
        lacking: list[int] = []
        while at < len(parts):
            piece = max(
                self._literal(parts[at:], text, name),
                self._alias(parts[at:], text),
                key=lambda each: len(each.parts),
            )
            if not piece.parts:
                piece = self._other_form(parts[at], text)
            if piece.evidence and lacking:
                yield Piece(tuple(lacking), ())
                lacking = []
            if piece.evidence:
                yield piece
            else:
                lacking += piece.parts
            at += len(piece.parts)
        if lacking:
            yield Piece(tuple(lacking), ())

    def _literal(self, parts: tuple[int, ...], text: Text, name: Name) -> Piece:
        """The longest run of these parts that the article has in order, in any case or form."""
        anchor = next((i for i, at in enumerate(parts) if len(text[at].text) > 1), 0)
        word, hint = text[parts[anchor]], text.hints.get(parts[anchor])
        best: list[Span] = []
        longest = 0
        for place in self._article.places(word, hint.lemma if hint and hint.proper else None):
            first = self._initials_before(place, [text[at] for at in parts[:anchor]])
            if first is None:
                continue
            size, last = anchor + 1, place + 1
            while size < len(parts) and (after := self._next_part(last, text[parts[size]])):
                size, last = size + 1, after
            # "Mark" is not in an article for having "mark", though "Parliament" is.
            if (
                size == 1
                and (
                    name.sort == "person"
                    or (word.is_acronym and text.casing[text.sentence_of[name.first]] == "usual")
                )
                and self._is_lower_case(place)
            ):
                continue
            if size > longest:
                best, longest = [], size
            if size == longest:
                best.append(Name(first, last, parts=(place,)))
        return Piece(parts[:longest], tuple(best))

    def _is_lower_case(self, place: int) -> bool:
        source = self._source
        return (
            source[place].text.islower()
            and source[place].is_ordinary
            and source.casing[source.sentence_of[place]] != "lower"
        )

    def _initials_before(self, place: int, initials: list[Word]) -> int | None:
        """Where the article's name starts, if its first names have these initials."""
        if not initials:
            return place
        name = self._article.name_at.get(place)
        before = [at for at in name.parts if at < place] if name else []
        if not before and self._source[place - 1].is_capital and self._source.continues(place):
            before = [place - 1]
        letters = [self._source[at].folded[:1] for at in before]
        if all(initial.folded in letters for initial in initials):
            return before[letters.index(initials[0].folded)]
        return None

    def _next_part(self, at: int, word: Word) -> int | None:
        """Past the article's next word if it is this one, skipping links and middle names."""
        source, name = self._source, self._article.name_at.get(at - 1)
        for place in range(at, at + _LONGEST_GAP):
            other = source[place]
            if not source.continues(place):
                return None
            if other.same(word) or (
                len(word.text) == 1 and other.is_capital and other.folded[:1] == word.folded
            ):
                return place + 1
            within = name is not None and place < name.last
            if not within and (other.is_content or other.text in ",;:"):
                return None
            if (
                not within
                and other.is_word
                and not (other.among("name_links") or other.among("particles"))
            ):
                return None
        return None

    def _alias(self, parts: tuple[int, ...], text: Text) -> Piece:
        entries = aliases_at(text, parts[0])
        evidence = [s for e in entries for s in self._article.entities.get(e.value.entity, ())]
        if not evidence:
            return Piece((), ())
        last = parts[0] + len(entries[0].words)
        return Piece(tuple(at for at in parts if at < last), tuple(evidence[:MOST_PLACES]))

    def _other_form(self, at: int, text: Text) -> Piece:
        """A word that the article has spelled out, or as the word for a place's people."""
        word, source = text[at], self._source
        evidence: list[Span] = []
        acronym = acronyms.letters(word)
        if not acronym and text.casing[text.sentence_of[at]] == "lower" and len(word.text) < 6:
            acronym = word.folded
        if acronym and len(acronym) > 1:
            evidence += self._expansions(acronym)
        for place in (self._article.inhabitants.get(key) for key in word.keys):
            if place is not None:
                evidence.append(Name(place, place + 1, parts=(place,)))
        if not evidence and len(word.text) > 5:
            keys = source.lexicon.language.place_keys(word.lower)
            evidence += [n for key in sorted(keys) for n in self._single_names.get(key, ())]
        return Piece((at,), tuple(evidence[:MOST_PLACES]))

    def _expansions(self, acronym: str) -> list[Name]:
        if acronym not in self._expanded:
            starts = self._by_initial.get(acronym[:2], [])[: 10 * MOST_PLACES]
            self._expanded[acronym] = list(acronyms.expansions(acronym, self._source, starts))
        return self._expanded[acronym]

    @cached_property
    def _expanded(self) -> dict[str, list[Name]]:
        return {}

    @cached_property
    def _by_initial(self) -> dict[str, list[int]]:
        """Where each pair of initials starts, with or without small words between."""
        words = self._source.words
        content = [at for at, word in enumerate(words) if word.is_word and not word.is_function]
        found = defaultdict(list)
        for at, following in itertools.pairwise(content):
            own = words[at].folded
            pairs = {own[0] + words[following].folded[0], own[0] + words[at + 1].folded[:1]}
            for pair in pairs | ({own[:2]} if words[at].is_acronym else set()):
                found[pair].append(at)
        return found

    @cached_property
    def _single_names(self) -> dict[str, list[Name]]:
        found = defaultdict(list)
        for name in self._article.names:
            if len(name.parts) == 1 and name.sort == "other":
                for key in self._source[name.first].keys:
                    found[key].append(name)
        return found

    def _as_acronym(self, name: Name, text: Text) -> Finding | None:
        """A name that the article gives only by its initials, and does not spell out otherwise."""
        if len(name.parts) < 2 or name.sort == "person":
            return None
        for acronym in sorted(acronyms.initials(text.words[name.first : name.last])):
            word = text.lexicon.speller.word(acronym.upper(), False)
            places = [at for at in self._article.places(word) if self._source[at].is_acronym]
            if not places or len(acronym) < 2:
                continue
            evidence = Name(places[0], places[0] + 1)
            spelled = self._expansions(acronym)
            if spelled:
                if all(
                    any(
                        text[at].same(w)
                        for w in self._source.words[spelled[0].first : spelled[0].last]
                    )
                    for at in name.parts
                ):
                    return supported(name, [*spelled], self._article)
                said = self._article.quote(spelled[0])
                reason = f"The article spells out {word.text} as {said}."
                return Finding(name, "unsupported", reason, (spelled[0], evidence), said)
            known = aliases_at(self._source, places[0])
            if not known:
                reason = f"The article gives only {word.text}, which has these initials."
                return Finding(name, "approximate", reason, (evidence,))
        return None

    def _organisation(
        self, name: Name, text: Text, found: list[Piece], missing: list[Piece]
    ) -> Finding:
        words = [text[at] for at in name.parts]
        rival = self._rival(words, found)
        lacking = [p for p in missing if not self._is_descriptor(p, text, found)]
        if rival and (missing or len(words) > 2 or name.quoted):
            said = self._article.quote(rival)
            return Finding(name, "unsupported", f"The article says {said}.", (rival,), said)
        # Three words from three places do not make a name, unless such names are mostly lower case.
        if not lacking and len(found) > 2 and not text.lexicon.language.lower_case_names:
            reason = "The article has these words, but not as one name."
            return Finding(name, "unsupported", reason, tuple(p.evidence[0] for p in found))
        if not lacking:
            return self._in_pieces(name, found)
        absent = text.quote(lacking[0].parts[0], lacking[0].parts[-1] + 1)
        reason = f"The article does not give this name; it has no “{absent}”."
        return Finding(name, "unsupported", reason, found[0].evidence[:1])

    def _rival(self, words: list[Word], found: list[Piece]) -> Name | None:
        """The article's name that is the same but for one word."""
        for piece in found:
            for span in piece.evidence:
                other = self._article.name_at.get(span.first)
                theirs = [self._source[at] for at in other.parts] if other else []
                ours_alone = [word for word in words if not any(map(word.same, theirs))]
                theirs_alone = [word for word in theirs if not any(map(word.same, words))]
                if (
                    len(ours_alone) == 1
                    and 0 < len(theirs_alone) <= 2
                    and other
                    and other.sort != "person"
                ):
                    own = ours_alone[0]
                    if len(words) > 2 or not self._article.forms(own):
                        return other
        return None

    def _without_borrowed_first_name(
        self, name: Name, text: Text, pieces: list[Piece]
    ) -> list[Piece]:
        """A first name that the article gives only to someone else is no support."""
        if len(pieces) < 2:
            return pieces
        *before, left, right = pieces
        if not (left.evidence and right.evidence and len(left.parts) == len(right.parts) == 1):
            return pieces
        owner, other = self._only_with(left, after=True), self._only_with(right, after=False)
        if owner is None or owner is other or text.hyphen(right.parts[0] - 1):
            return pieces
        # The first word of a person's name belongs to that person, even where it also stands alone.
        people = any(each and name_group(each, self._source) == "person" for each in (owner, other))
        opens_owner = any(each.first == owner.parts[0] for each in left.evidence)
        is_first_name = text[left.parts[0]].form_of("given_names") or (
            people and opens_owner and not aliases_at(text, left.parts[0])
        )
        if is_first_name or name.sort == "person":
            borrowed = bool(other) or not self._is_surname(left)
        else:
            borrowed = (
                other is not None
                and len(owner.parts) == len(other.parts) == 2
                and not aliases_at(text, left.parts[0])
            )
        return [*before, Piece(left.parts, (), owner), right] if borrowed else pieces

    def _is_surname(self, piece: Piece) -> bool:
        """Whether the word also ends a longer name, as in "Thomas Lee" beside "Ann Thomas"."""
        return self._only_with(piece, after=False) is not None

    def _only_with(self, piece: Piece, after: bool) -> Name | None:
        """The article's longer name in which this piece has another word after or before it."""
        for span in piece.evidence:
            name = self._article.name_at.get(span.first)
            if (
                name
                and name.sort != "organisation"
                and (name.parts[-1] >= span.last if after else name.parts[0] < span.first)
            ):
                return name
        return None

    def _is_descriptor(self, piece: Piece, text: Text, found: list[Piece]) -> bool:
        """A word such as Mount or Airport, which a summary may add to a place's name."""
        return all(text[at].form_of("descriptors") for at in piece.parts)

    def _in_pieces(self, name: Name, found: list[Piece]) -> Finding:
        evidence = tuple(piece.evidence[0] for piece in found)
        said = " and ".join(dict.fromkeys(map(self._article.quote, evidence)))
        return Finding(name, "supported", f"The article says {said}.", evidence)

    def _piece_finding(self, name: Name, text: Text, pieces: list[Piece], index: int) -> Finding:
        piece = pieces[index]
        last = piece.parts[-1] + 1
        span = replace(
            name,
            first=piece.parts[0],
            last=last + text.is_initial(last - 1),
            parts=piece.parts,
            weak=True,
        )
        if piece.evidence:
            return supported(span, list(piece.evidence), self._article)
        is_surname = index == len(pieces) - 1
        beside = pieces[index - 1 if is_surname else index + 1]
        if other := self._only_with(beside, after=is_surname):
            place = next(s for s in beside.evidence if self._article.name_at.get(s.first) is other)
            parts = [
                at for at in other.parts if (at >= place.last if is_surname else at < place.first)
            ]
            instead = self._source.quote(
                parts[0], parts[-1] + 1 + self._source.is_initial(parts[-1])
            )
            said = self._article.quote(other)
            initials = [self._source[at].folded for at in parts]
            if not piece.borrowed_from and all(
                text[at].folded[0] in initials for at in piece.parts
            ):
                return Finding(
                    span, "approximate", f"The article gives only the initial: {said}.", (other,)
                )
            if piece.borrowed_from:
                reason = (
                    f"The article has {said} and {self._article.quote(piece.borrowed_from)}, "
                    "but not this name."
                )
                return Finding(span, "unsupported", reason, (other, piece.borrowed_from), instead)
            return Finding(span, "unsupported", f"The article says {said}.", (other,), instead)
        if piece.borrowed_from:
            reason = (
                "The article has this first name only in "
                f"{self._article.quote(piece.borrowed_from)}."
            )
            return Finding(span, "unsupported", reason, (piece.borrowed_from, *beside.evidence[:1]))
        if len(piece.parts) > 1 and text[piece.parts[0]].form_of("given_names"):
            return Finding(span, "unsupported", "")  # a whole name that stood next to another
        reason = (
            f"The article has {self._article.quote(beside.evidence[0])}, "
            "but not this part of the name."
        )
        return Finding(span, "unsupported", reason, beside.evidence[:1])
