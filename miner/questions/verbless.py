"""An antecedent that is a noun phrase, and no clause: "a prize", "a brother who lives abroad"."""

from miner.detection import phrases
from miner.questions.draft import Draft
from miner.questions.subjects import form_of_be
from miner.syntax import tag

_INDEFINITE = {"a", "an", "another"}


def unrelativize(clause: Draft) -> None:
    """ "a brother who lives abroad" becomes "the brother lives abroad"."""
    verb = clause.first(tag.VERB)
    if verb is None or clause.count(tag.FINITE) != 1 or not clause.has(verb - 2, tag.NOMINAL):
        return
    if clause.lower[verb - 1] in ("who", "that", "which"):
        clause.drop(verb - 1, verb)
        _make_definite(clause)


def with_verb(clause: Draft, wh: int) -> list[str]:
    """ "how much the prize *is*", "why *there is* a queue", "which spell *it is*"."""
    if clause.first(tag.VERB) is not None or (clause.subject() is not None and len(clause.places) > 3):
        return clause.text()
    if clause.first(tag.NOMINAL | tag.PRONOUN) is None or not clause.has(clause.places[0], tag.NOUN_PHRASE):
        return ["it", "is", *clause.text()]
    be = form_of_be(clause, "they" if clause.has(clause.first(tag.NOMINAL), tag.PLURAL) else "it")
    if wh == phrases.WHY:
        return ["there", be, *clause.text()]
    _make_definite(clause)
    return [*clause.text(), be]


def _make_definite(clause: Draft) -> None:
    if clause.lower[clause.places[0]] in _INDEFINITE:
        clause.words[clause.places[0]] = "the"
