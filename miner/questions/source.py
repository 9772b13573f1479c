"""This module presents a resolved sluice as the words from which its question is built."""

from dataclasses import dataclass
from functools import cached_property

from miner.antecedents.window import Span, Window
from miner.detection import phrases
from miner.questions import verbs
from miner.questions.words import Phrase, Word, at, borrowed, mentions, words_of
from miner.syntax import rel, tag


@dataclass(frozen=True, eq=False)
class Source:
    window: Window
    pieces: tuple[Span, ...]
    correlate: Span | None

    @cached_property
    def sentence(self) -> Phrase:
        """Return the antecedent's sentence."""
        return words_of(self.window.sentences[self.pieces[0].sentence])

    @cached_property
    def antecedent(self) -> Phrase:
        return [word for _, start, end in self.pieces for word in self.sentence[start:end] if word.tag != tag.QUOTE]

    @cached_property
    def before(self) -> Phrase:
        """Return the words of its sentence that precede the antecedent, the nearest first."""
        return [word for word in reversed(self.sentence[: self.pieces[0].start]) if word.tag != tag.QUOTE]

    @cached_property
    def sluice_sentence(self) -> Phrase:
        is_shared = self.pieces[0].sentence == self.window.remnant.sentence
        return borrowed(self.sentence if is_shared else words_of(self.window.sluice_sentence))

    @cached_property
    def remnant(self) -> Phrase:
        return self.sluice_sentence[self.window.site.start : self.window.site.end]

    @property
    def wh(self) -> int:
        return self.window.site.wh

    @cached_property
    def is_why_not(self) -> bool:
        """Accept "why not" and "why ever not", but not "why or why not"."""
        is_alone = sum(word.lower == "why" for word in self.remnant) == 1
        return self.wh == phrases.WHY and is_alone and mentions(self.remnant, verbs.NEGATORS)

    @cached_property
    def is_asked(self) -> bool:
        """Return whether the antecedent's sentence ends as a question."""
        return mentions(self.sentence[self.pieces[-1].end :], "?")

    @cached_property
    def sluice_subject(self) -> Word:
        """Return the subject of the clause that embeds the sluice, or EDGE."""
        site = self.window.site
        own = self.sluice_sentence[site.clause_start : max(site.start, site.governor)]
        return at([word for word in own if word.relation & rel.SUBJECT], 0)

    @property
    def governor(self) -> Word:
        return at(self.sluice_sentence, self.window.site.governor)

    @property
    def kind(self) -> str:
        return "root" if self.window.site.governor < 0 else "embedded"

    @property
    def wh_name(self) -> str:
        return "why not" if self.is_why_not else phrases.WH_TYPES[self.wh]

    def is_correlate(self, word: Word) -> bool:
        return self.correlate is not None and self.correlate.start <= word.position < self.correlate.end
