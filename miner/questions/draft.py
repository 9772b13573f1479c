"""This module defines the draft of a question, and the decisions that are taken about it.

A decision has several options, each a grammatical way to go on. An option's *traits* tell it from the others, and the
decision's *cues* describe the sluice. A model has a weight for each trait alone, and for each trait with each cue.
Model files store both by name, so a name must never change its meaning.
"""

from collections.abc import Callable
from typing import NamedTuple

from miner.questions.words import Phrase


class Draft(NamedTuple):
    remnant: Phrase
    clause: Phrase
    verb: int = -1  # the index of the clause's main verb, while its subject and form are being settled

    def with_clause(self, clause: Phrase, verb: int = -1) -> "Draft":
        return Draft(self.remnant, clause, verb)

    def option(self, name: str, **traits: object) -> "Option":
        """Offer this draft. `option("modal", word="should")` has the traits "modal" and "modal word=should"."""
        return Option(self, (name, *(f"{name} {trait}" for trait in _named(traits))))


class Option(NamedTuple):
    draft: Draft
    traits: tuple[str, ...]


class Decision(NamedTuple):
    name: str
    options: list[Option]
    cues: list[str]


class Decider(NamedTuple):
    choose: Callable[[Decision], Draft]

    def __call__(self, name: str, options: list[Option], **cues: object) -> Draft:
        return self.choose(Decision(name, options, _named(cues))) if len(options) > 1 else options[0].draft


def _named(values: dict[str, object]) -> list[str]:
    """Return "name=value" for each value. A tuple joins several values into one trait or cue."""
    return [f"{name}={' '.join(map(str, v)) if isinstance(v, tuple) else v}" for name, v in values.items()]
