"""This module spells a sluice out: "why" and "The doorbells kept ringing" give "why the doorbells kept ringing".

Rules inflect and order the words. Wherever grammar leaves several ways open, `choose` is asked to pick one.
It runs only once for each sluice, so it is plain Python and not a kernel.
"""

from collections.abc import Callable
from typing import NamedTuple

from miner.questions import (
    degrees,
    forms,
    gaps,
    merging,
    multiple,
    polarity,
    predicates,
    remnants,
    subjects,
    trimming,
    verbs,
)
from miner.questions.draft import Decider, Decision, Draft
from miner.questions.source import Source
from miner.questions.words import EDGE, Phrase, at, uncapitalized
from miner.questions.writing import written
from miner.syntax import tag

MISMATCHES = ("polarity", "modality", "tense")
_CLAUSE_STEPS = (
    trimming.postpone_adverbial,
    predicates.find_predicate,
    subjects.supply_subject,
    forms.choose_form,
    polarity.choose_polarity,
)


class Question(NamedTuple):
    text: str
    mismatch: str | None  # the first of MISMATCHES in which it differs from the antecedent


def spell_out(source: Source, choose: Callable[[Decision], Draft]) -> Question:
    (first, second, swiped), decide = remnants.remnant_parts(source), Decider(choose)
    draft = statement = gaps.as_statement(source, Draft(first, _first_clause(source)), decide)
    for step in _CLAUSE_STEPS:
        draft = step(source, draft, decide)
    mismatch = _mismatch(statement.clause, draft.clause)
    draft = merging.merge_correlate(source, draft, decide, swiped)
    draft = degrees.drop_repetition(source, draft, decide)
    draft = multiple.place_second(draft, decide, second)
    draft = trimming.drop_optional_parts(source, draft.with_clause(trimming.trimmed(draft.clause)), decide)
    draft = remnants.place_swiped(source, draft.with_clause(trimming.trimmed(draft.clause)), decide, swiped)
    return Question(written(source, remnants.choose_wording(source, draft, decide)), mismatch)


def mismatch_of(source: Source, question: Phrase) -> str | None:
    """Return the mismatch of a question that somebody else has spelled out."""
    return _mismatch(_first_clause(source), question)


def _first_clause(source: Source) -> Phrase:
    """Return the antecedent's words, tidied. A relative pronoun goes, so that its noun can become the subject."""
    clause = trimming.trimmed(trimming.without_hesitations(source.antecedent))
    clause = uncapitalized(clause, at(source.sentence, at(clause, 0).position - 1))
    noun = next((word for word in source.before[:2] if word.tag != tag.COMMA), EDGE)
    is_subject = at(clause, verbs.after_adverbs(clause, 1)).tag & tag.FINITE
    if (
        at(clause, 0).lower in ("who", "that", "which")
        and is_subject
        and noun.tag & tag.NOMINAL
        and not source.is_asked
    ):
        return clause[1:]
    return gaps.with_question_words(source, clause)


def _mismatch(antecedent: Phrase, question: Phrase) -> str | None:
    if sorted(word.lower for word in antecedent) == sorted(word.lower for word in question):
        return None  # At most a tag has changed, where the tagger had missed the verb.
    differences = zip(MISMATCHES, _verbal_features(antecedent), _verbal_features(question), strict=True)
    return next((name for name, theirs, ours in differences if theirs != ours), None)


def _verbal_features(clause: Phrase) -> tuple[int, list[str], list[str]]:
    """Return a clause's number of negations, its modals, and the tenses of its other finite verbs."""
    modals = [verbs.uncontracted(clause, k).lower for k, word in enumerate(clause) if word.tag == tag.MODAL]
    tenses = {verbs.tense_of(word) for word in clause if word.tag == tag.TENSED}
    return sum(word.lower in verbs.NEGATORS for word in clause), sorted(modals), sorted(tenses)
