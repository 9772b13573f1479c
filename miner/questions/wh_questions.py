"""An antecedent that is itself a WH-question: "who was behind it, and why"."""

from miner.antecedents.window import Span
from miner.detection import phrases
from miner.questions import answers, subjects
from miner.questions.draft import Draft
from miner.syntax import lexicon, rel, tag


def opens_as_question(clause: Draft) -> bool:
    """ "What did he lose" and "what he lost", but not "what he did was wrong" or "what a mess"."""
    if len(clause.places) < 2 or not clause.listed(clause.places[0], lexicon.WH_WORDS):
        return False
    is_exclaimed = clause.lower[clause.places[1]] in ("a", "an") or "!" in clause.words[clause.places[-1] :]
    return "?" in clause.words[clause.places[-1] :] or (clause.count(tag.FINITE) <= 1 and not is_exclaimed)


def drop_wh_phrase(clause: Draft, answer: Draft | None, correlate: Span | None) -> list[str]:
    """Take out the one that opens the antecedent. Its stand-in takes the place of a subject, or else is returned."""
    s, w = clause.sentence.tokens, clause.places[0]
    end, kind = phrases.phrase_end(s, w), phrases.wh_type(s, w)
    is_adverb = kind in phrases.ADVERBS
    if (correlate and correlate.start <= w < correlate.end) or (is_adverb and clause.first(tag.COMMA) is not None):
        return []
    has_subject = any(clause.relations[i] & rel.ANY_SUBJECT for i in clause.places if i >= end)
    is_subject = not is_adverb and not has_subject and clause.has(end, tag.FINITE)
    stand_in = answers.short_answer(clause, answer, kind) or _referring_back(clause, w, end, kind, is_subject)
    if not is_subject or not stand_in:
        clause.drop(w, end)
        return stand_in
    clause.words[w], clause.tags[w] = " ".join(stand_in), tag.PRONOUN
    clause.drop(w + 1, end)
    if stand_in == ["they"]:
        subjects.make_plural(clause, end)
    return []


def _referring_back(clause: Draft, w: int, end: int, kind: int, is_subject: bool) -> list[str]:
    """ "who" gives "they" or "them", "what" "it", and "which towns" "those towns"."""
    if kind == phrases.WHO:
        return ["they" if is_subject else "them"]
    if kind not in (phrases.WHAT, phrases.WHICH):
        return []
    if end == w + 1 or not clause.has(end - 1, tag.NOMINAL):
        return ["it"]
    determiner = "one" if clause.lower[w + 1] == "of" else "those" if clause.has(end - 1, tag.PLURAL) else "that"
    return [determiner, *clause.words[w + 1 : end]]
