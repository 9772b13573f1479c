"""These rules find the answer that stands between a question and a sluice: "Who left?" "Ada." "Why?"."""

from miner.antecedents.window import Window
from miner.detection import phrases
from miner.questions import verbs
from miner.questions.trimming import trimmed
from miner.questions.words import Phrase, added, at, borrowed, find, has, uncapitalized, words_of
from miner.syntax import tag

YES, NO = {"yes", "yeah", "yep"}, {"no", "nope"}
_NO_DENIAL = set("doubt idea clue one problem matter wonder comment".split())  # after "No"
_EMPHASIS = set("of course hell heck god oh yet really certainly absolutely definitely at all afraid".split())
_MOTION_VERBS = set("go move come travel return fly walk run head flee send take bring drive sail".split())
_MAX_SHORT_ANSWER, _MAX_YES = 8, 4  # tokens


def answer_to(window: Window, n: int) -> Phrase:
    """Return the reply, if sentence n is a question and just one sentence lies between it and the sluice's."""
    if n < 0 or n + 2 != window.remnant.sentence or "?" not in window.sentences[n].words()[-2:]:
        return []
    return borrowed(_spoken_words(window, n + 1))


def _spoken_words(window: Window, n: int) -> Phrase:
    return uncapitalized(trimmed(words_of(window.sentences[n]), keeps=YES | NO))


def is_denial(answer: Phrase) -> bool:
    """Accept "No, thanks", "Not yet", "Of course not" and "It doesn't", but not "No idea" or "I don't know"."""
    if at(answer, 0).lower in NO:
        return at(answer, 1).lower not in _NO_DENIAL
    opening = answer[: find(answer, tag.BREAK)]
    rest = [word for word in opening if word.lower not in (*NO, *verbs.NEGATORS, "never")]
    is_bare = all(word.lower in _EMPHASIS or word.tag == tag.PRONOUN or verbs.may_be_auxiliary(word) for word in rest)
    return is_bare and len(rest) < len(opening)


def follows_yes(window: Window) -> bool:
    """Return whether the sluice follows a polar question and a short yes: "Did he say anything?" "Yes." "What?"."""
    n = window.remnant.sentence - 2
    is_short_yes = at(answer_to(window, n), 0).lower in YES and len(window.sentences[n + 1]) <= _MAX_YES
    return is_short_yes and verbs.may_be_auxiliary(at(_spoken_words(window, n), 0))


def short_answer(clause: Phrase, answer: Phrase, wh: int) -> Phrase:
    """Return the words of a fragment answer that can replace the question's WH-phrase, or none."""
    if not answer or answer[0].lower in YES | NO or len(answer) > _MAX_SHORT_ANSWER or has(answer, tag.FINITE):
        return []
    if wh not in phrases.ADVERBS or answer[0].tag & (tag.PREPOSITION | tag.TO | tag.ADVERB):
        return answer
    if wh == phrases.WHERE:  # "went *to* Paris"
        moves = any(word.lemma in _MOTION_VERBS for word in clause if word.tag & tag.VERB)
        return [added("to" if moves else "in", tag.PREPOSITION), *answer]
    if wh == phrases.WHEN and answer[0].tag & (tag.NUMBER | tag.NAME) and not has(answer, tag.PLURAL):
        has_day = any(word.lower.endswith("day") or (word.lower.isdigit() and len(word.lower) <= 2) for word in answer)
        return [added("on" if has_day else "in", tag.PREPOSITION), *answer]
    return answer if wh == phrases.WHEN else []
