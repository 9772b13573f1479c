"""These rules handle an antecedent that is itself a question, and any answer to it: "Who left?" "Ada." "Why?"."""

from miner.antecedents.window import Span, Window
from miner.detection import phrases
from miner.questions import subjects
from miner.questions.draft import ClauseDraft
from miner.questions.statements import full_form, uninvert
from miner.syntax import lexicon, rel, tag

YES, NO = {"yes", "yeah", "yep"}, {"no", "nope"}
_MOTION_VERBS = set("go move come travel return fly walk run head flee send take bring drive sail".split())
_MAX_SHORT_ANSWER, _MAX_YES = 8, 4  # tokens


def answer_to(window: Window, n: int) -> ClauseDraft | None:
    """Return the reply, if sentence n is a question and just one sentence lies between it and the sluice's."""
    if n < 0 or n + 2 != window.remnant.sentence or "?" not in window.sentences[n].words()[-2:]:
        return None
    reply = _draft_of_sentence(window, n + 1)
    return reply if reply.indices else None


def _draft_of_sentence(window: Window, n: int) -> ClauseDraft:
    return ClauseDraft(window.sentences[n], [Span(n, 0, len(window.sentences[n]))])


def opens_with(answer: ClauseDraft | None, words: set[str]) -> bool:
    return answer is not None and answer.lower[answer.indices[0]] in words


def follows_yes(window: Window) -> bool:
    """Return whether the sluice follows a polar question and a short yes: "Did he say anything?" "Yes." "What?"."""
    n = window.remnant.sentence - 2
    is_short_yes = opens_with(answer_to(window, n), YES) and len(window.sentences[n + 1]) <= _MAX_YES
    return is_short_yes and uninvert(_draft_of_sentence(window, n))


def _short_answer(clause: ClauseDraft, answer: ClauseDraft | None, wh: int) -> list[str]:
    """Return the words of a fragment answer that can replace the question's WH-phrase, or none."""
    if not answer or opens_with(answer, YES | NO):
        return []
    if len(answer.indices) > _MAX_SHORT_ANSWER or answer.find(tag.FINITE) is not None:
        return []
    first, words = answer.indices[0], answer.remaining_words()
    if wh not in phrases.ADVERBS or answer.has_tag(first, tag.PREPOSITION | tag.TO | tag.ADVERB):
        return words
    if wh == phrases.WHERE:  # "went *to* Paris"
        moves = any(clause.sentence.lemma(i) in _MOTION_VERBS for i in clause.indices if clause.has_tag(i, tag.VERB))
        return ["to" if moves else "in", *words]
    if wh == phrases.WHEN and answer.has_tag(first, tag.NUMBER | tag.NAME) and answer.find(tag.PLURAL) is None:
        has_day = any(word.endswith("day") or (word.isdigit() and len(word) <= 2) for word in words)
        return ["on" if has_day else "in", *words]
    return words if wh == phrases.WHEN else []


def is_wh_question(clause: ClauseDraft) -> bool:
    """Accept "what did he lose" and "what he lost", but not "what he did was wrong" or "what a mess"."""
    if len(clause.indices) < 2 or not clause.is_one_of(clause.indices[0], lexicon.WH_WORDS):
        return False
    is_exclaimed = clause.lower[clause.indices[1]] in ("a", "an") or "!" in clause.words[clause.indices[-1] :]
    return "?" in clause.words[clause.indices[-1] :] or (clause.count(tag.FINITE) <= 1 and not is_exclaimed)


def drop_wh_phrase(clause: ClauseDraft, answer: ClauseDraft | None, correlate: Span | None) -> list[str]:
    """Remove the clause's opening WH-phrase, and return the words that replace it at the end of the question.

    They are its answer or an anaphor. If it is the subject, they replace it in the clause, and none are returned.
    """
    s, w = clause.sentence.tokens, clause.indices[0]
    end, wh = phrases.phrase_end(s, w), phrases.wh_type(s, w)
    is_adverb = wh in phrases.ADVERBS
    if (correlate and correlate.start <= w < correlate.end) or (is_adverb and clause.find(tag.COMMA) is not None):
        return []
    has_subject = any(clause.relations[i] & rel.ANY_SUBJECT for i in clause.indices if i >= end)
    is_subject = not is_adverb and not has_subject and clause.has_tag(end, tag.FINITE)
    short_answer = _short_answer(clause, answer, wh)
    replacement = short_answer or _anaphor(clause, w, end, wh, is_subject)
    if not is_subject or not replacement:
        clause.drop(w, end)
        return replacement
    clause.words[w], clause.tags[w] = " ".join(subjects.as_subject(replacement)), tag.PRONOUN
    clause.drop(w + 1, end)
    if answer and short_answer:
        subjects.make_agree(clause, end, full_form(clause, end), subjects.agreeing_pronoun(answer))
    elif replacement == ["they"]:
        subjects.make_agree(clause, end, full_form(clause, end), "they")
    return []


def _anaphor(clause: ClauseDraft, w: int, end: int, wh: int, is_subject: bool) -> list[str]:
    """Return an anaphor: "they" or "them" for "who", "it" for "what", and "those towns" for "which towns"."""
    if wh == phrases.WHO:
        return ["they" if is_subject else "them"]
    if wh not in (phrases.WHAT, phrases.WHICH):
        return []
    if end == w + 1 or not clause.has_tag(end - 1, tag.NOMINAL):
        return ["it"]
    determiner = "one" if clause.lower[w + 1] == "of" else "those" if clause.has_tag(end - 1, tag.PLURAL) else "that"
    return [determiner, *clause.words[w + 1 : end]]
