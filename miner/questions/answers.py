"""A sluice after a question and its answer: "Who left?" "Ada." "Why?"."""

from miner.antecedents.window import Span, Window
from miner.detection.phrases import ADVERBS, WHEN, WHERE
from miner.questions.draft import Draft
from miner.questions.statements import uninvert
from miner.syntax import tag

YES, NO = {"yes", "yeah", "yep"}, {"no", "nope"}
_MOTION = set("go move come travel return fly walk run head flee send take bring drive sail".split())
_LONGEST = 8  # tokens


def answer_to(window: Window, n: int) -> Draft | None:
    """The reply between a question in sentence n and the sluice."""
    if n < 0 or n + 2 != window.remnant.sentence or "?" not in window.sentences[n].words()[-2:]:
        return None
    reply = _whole(window, n + 1)
    return reply if reply.places else None


def _whole(window: Window, n: int) -> Draft:
    return Draft(window.sentences[n], [Span(n, 0, len(window.sentences[n]))])


def opens_with(answer: Draft | None, words: set[str]) -> bool:
    return answer is not None and answer.lower[answer.places[0]] in words


def follows_yes(window: Window) -> bool:
    """ "Did he say anything?" "Yes." "What?"."""
    n = window.remnant.sentence - 2
    return opens_with(answer_to(window, n), YES) and len(window.sentences[n + 1]) <= 4 and uninvert(_whole(window, n))


def short_answer(asked: Draft, answer: Draft | None, wh: int) -> list[str]:
    """What can take the place of the question's WH-phrase."""
    if not answer or opens_with(answer, YES | NO):
        return []
    if len(answer.places) > _LONGEST or answer.first(tag.FINITE) is not None:
        return []
    if wh not in ADVERBS or answer.has(answer.places[0], tag.PREPOSITION | tag.TO | tag.ADVERB):
        return answer.text()
    if wh == WHERE:  # "went *to* Paris"
        moves = any(asked.sentence.lemma(i) in _MOTION for i in asked.places if asked.has(i, tag.VERB))
        return ["to" if moves else "in", *answer.text()]
    if wh == WHEN and answer.has(answer.places[0], tag.NUMBER | tag.NAME) and answer.first(tag.PLURAL) is None:
        has_day = any(word.endswith("day") or (word.isdigit() and len(word) <= 2) for word in answer.text())
        return ["on" if has_day else "in", *answer.text()]
    return answer.text() if wh == WHEN else []
