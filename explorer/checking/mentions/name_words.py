"""Decide which single words of a text belong to names."""

from collections.abc import Callable
from os.path import commonprefix
from typing import NamedTuple

from explorer.text.lexicon import Alias, Phrase
from explorer.text.text import Casing, Text
from explorer.text.words import Word

_NOT_NOUNS = {"VERB", "AUX", "ADV", "ADP", "SCONJ", "PRON", "DET"}


class Usage(NamedTuple):
    """How the article writes a word."""

    capital: bool  # with a capital where an ordinary word would have none
    lower: bool
    related: bool  # It has a word of the same family in lower case: jubiliejus for Jubiliatė.

    @property
    def only_capital(self) -> bool:
        return self.capital and not self.lower


UsageOf = Callable[[Word], Usage]


def aliases_at(text: Text, at: int) -> list[Phrase[Alias]]:
    """The well-known names that start here, if they are spelled as names."""
    entries = text.lexicon.aliases.longest(text.words, at)
    return entries and [entry for entry in entries if _is_spelled_as(text, at, entry)]


def _is_spelled_as(text: Text, at: int, entry: Phrase[Alias]) -> bool:
    word, own, casing = text[at], entry.words[0], text.casing(at)
    last = at + len(entry.words)
    if own.is_letter and text.glued(last) and text.is_initial(last):
        return False  # N.H.S. does not start with N.H.
    if len(entry.words) > 1:
        return word.is_capital or not own.is_capital or casing == "lower" or own.is_proper
    if own.is_acronym:
        return _is_acronym_of(word, casing)
    if not own.is_capital:  # român, but not roman
        stem = own.lower[: min(len(commonprefix([word.folded, own.folded])), len(own.text) - 1)]
        return word.unaccented or word.lower.startswith(stem) or not word.is_ordinary
    if casing == "usual" and not word.is_capital:
        return not word.is_ordinary
    if casing == "usual" and not text.opens(at):
        return len(own.text) > 3 or word.text == own.text
    return not _is_other_word(word, own) and (
        word.is_capital or not word.is_ordinary or len(word.text) > 4
    )


def _is_acronym_of(word: Word, casing: Casing) -> bool:
    """US and WHO, but not us, who or the Al of Al Gore."""
    if word.is_acronym and casing != "upper":
        return word.bare.isalnum()
    is_telling = (
        len(word.bare) > 2
        or (not word.is_capital and not word.among("particles"))
        or casing == "upper"
    )
    return is_telling and word.bare.isalnum() and not word.is_ordinary


def _is_other_word(word: Word, name: Word) -> bool:
    """Whether a word only looks like a form of this name: "Per" (during) and Peru."""
    if word.is_function or word.numeral or word.among("ordinary_words"):
        return True
    if not word.is_ordinary or word.lower == name.lower:
        return word.is_ordinary and len(word.text) <= 3  # Met with protests, ...
    name_keys = word.dictionary.language.name_keys
    is_inflected = not name_keys(word.lower, False).isdisjoint(name_keys(name.lower, False))
    return not (word.is_proper or (is_inflected and word.lemma == name.lemma))


def is_place(text: Text, at: int) -> bool:
    return not text[at].keys.isdisjoint(text.lexicon.place_keys)


class NameWords:
    """For each word, whether it is part of a name. Those that other values have taken are not.

    Models often write a name in lower case, so in a summary we look there too.
    """

    def __init__(self, text: Text, taken: set[int], usage: UsageOf, is_summary: bool) -> None:
        self._text, self._usage, self._is_summary = text, usage, is_summary
        self.marked: set[int] = set()
        free = [at for at, word in enumerate(text.words) if word.is_word and at not in taken]
        for at in reversed(free):  # backwards, as a first name is known by its surname
            if self._is_name(at):
                self.marked.add(at)
        for at in free if is_summary else ():
            if at not in self.marked and self._completes_name(at):
                self.marked.add(at)

    def _before_name(self, at: int) -> bool:
        return at + 1 in self.marked and self._text.continues(at + 1)

    def _is_name(self, at: int) -> bool:
        text, word = self._text, self._text.words[at]
        casing = text.casing(at)
        if word.text.islower() and casing == "usual" and not self._is_summary:
            return False
        if (
            word.among("not_names") or (word.is_ordinary and word.form_of("not_names"))
        ) and not self._before_name(at):
            return False
        is_shortened = text.past_dot(at + 1) > at + 1 and word.text.istitle() and not word.is_letter
        if is_shortened and not text.lexicon.calendar.starting(word):  # Sf. Ana, Univ. of Leeds
            return False
        if word.among("ordinal_before") and text[text.past_dot(at + 1)].is_digits:  # No. 1
            return False
        if not word.is_capital or casing != "usual":
            return word.is_coined or self._is_name_whatever_its_case(at)
        if len(word.text) == 1:  # "Group B", but not "I" or "A"
            return not word.among("not_names") and text[at - 1].is_capital and not text.opens(at)
        if word.is_acronym or word.is_coined or not text.opens(at):
            return True
        return self._is_opening_name(at)

    def _is_opening_name(self, at: int) -> bool:
        """A word that would have a capital anyway, such as the first of a sentence."""
        text, word = self._text, self._text[at]
        before_name, written = self._before_name(at), self._usage(word)
        if word.is_function or word.numeral or word.among("ordinary_words"):
            return before_name and word.form_of("given_names")
        if before_name and self._starts_longer_name(at):
            return True
        if text.lexicon.units.longest(text.words, at) and not (before_name or aliases_at(text, at)):
            return False
        if written.capital:
            return not (written.lower and word.is_ordinary) or (
                before_name and at not in text.title_case
            )
        if is_place(text, at):
            return not word.is_ordinary or (
                (word.is_proper or word.among("places")) and not written.lower
            )
        if word.form_of("given_names") and not word.is_ordinary:
            return True
        is_common = written.lower or (
            written.related and not (word.is_proper or word.has_surname_ending)
        )
        return not is_common and self._looks_like_name(at)

    def _looks_like_name(self, at: int) -> bool:
        """By its shape, unless a trained analyser can tell from the sentence around it."""
        word, tag = self._text[at], self._text.tags.get(at)
        if tag and tag.proper and (not word.is_ordinary or tag.person):
            return True
        if tag and tag.part_of_speech in _NOT_NOUNS and not word.is_proper:
            return False
        if at in self._text.title_case:  # Labels are full of rare nouns: Ridership, Affordability.
            is_name = word.is_proper or word.has_surname_ending or self._before_name(at)
            return is_name and not word.looks_ordinary
        # A complete dictionary has the real participles: Embattled Reed, but not Mirraed Reed.
        is_unknown = self._text.data.complete_dictionary and not word.is_ordinary
        return not word.looks_ordinary or (is_unknown and self._before_name(at))

    def _starts_longer_name(self, at: int) -> bool:
        """Whether an ordinary word before a name is its first word: Hope Solo, Banca Mondială."""
        text = self._text
        word, following, tag = text[at], text[at + 1], text.tags.get(at)
        if word.form_of("given_names", "name_openers") or (tag and tag.person and tag.proper):
            return True
        if word.form_of("organisation_nouns") and text.data.noun_first and following.is_ordinary:
            return True
        if (
            at in text.title_case
            or text.data.lower_case_names
            or (tag and tag.part_of_speech in _NOT_NOUNS)
        ):
            return False
        # "Profitul Băncii Centrale" is the bank's profit: a genitive starts a name of its own.
        is_genitive = following.folded.endswith(text.data.lists["genitive_endings"])
        return following.form_of("organisation_nouns") and (
            word.form_of("organisation_nouns") or not is_genitive
        )

    def _is_name_whatever_its_case(self, at: int) -> bool:
        """A word in small letters, or in a sentence that is all in capitals."""
        text, word = self._text, self._text.words[at]
        if word.is_function or len(word.text) < 2 or word.among("abbreviations"):
            return False
        written, caseless = self._usage(word), text.casing(at) != "usual"
        if written.lower and not written.capital:
            return False
        if written.only_capital:
            return not word.is_ordinary or (caseless and self._has_name_context(at))
        is_first_name = word.is_proper or word.form_of("given_names")
        if is_first_name and text[at - 1].form_of("titles") and self._before_name(at):
            return not word.form_of("titles")  # coach steven Giles
        if word.form_of("given_names") and (caseless or text.data.complete_dictionary):
            return not word.is_ordinary or (caseless and self._before_name(at))
        if word.is_ordinary:
            return False
        if word.is_proper or word.has_surname_ending or is_place(text, at):
            return True
        leads_name = self._before_name(at) and not is_place(text, at + 1)
        is_unknown = len(word.text) > 2 and not word.looks_ordinary
        return caseless and is_unknown and (leads_name or text.data.complete_dictionary)

    def _has_name_context(self, at: int) -> bool:
        neighbours = (self._text[near] for near in (at - 1, at + 1))
        beside_name = any(w.is_content and self._usage(w).only_capital for w in neighbours)
        return beside_name or self._before_name(at) or is_place(self._text, at)

    def _completes_name(self, at: int) -> bool:
        """A word with no telling capital that follows a first name, or a name and a hyphen."""
        text, word = self._text, self._text.words[at]
        if at - 2 in self.marked and text.hyphen(at - 1):
            return self._usage(word).only_capital
        if at - 1 not in self.marked or not text.continues(at):
            return False
        if not text[at - 1].form_of("given_names") or word.is_function or len(word.text) < 3:
            return False
        written = self._usage(word)
        is_surname = word.is_proper and text[at - 1].is_capital == word.is_capital
        return not written.lower and (written.capital or is_surname or not word.looks_ordinary)
