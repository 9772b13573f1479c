"""The sluice spelled out: "why" and "The doorbells kept ringing" give "why the doorbells kept ringing".

It runs once for each sluice, so it is plain Python over a list of the antecedent's token places.
"""

import re

from miner.antecedents import prepositions
from miner.antecedents.window import Span, Window
from miner.detection import phrases
from miner.questions import answers, statements, subjects, verbless, wh_questions
from miner.questions.draft import Draft
from miner.questions.merging import merged
from miner.syntax.lexicon import SWIPED_FORMS
from miner.syntax.spelling import SPLIT_WORD, written

_PARAPHRASES = {"how come": "why", "how so": "how", "why so": "why", "why or why not": "why"}
_STRANDED = set(SWIPED_FORMS.split())
_MANNER = re.compile(r"\b(?:ways?|as|best|all)(?: that)? (?:i|you|he|she|it|we|they)$")
_ASIDE = re.compile(r"\b(?:either way|by the way|after all)\b")
_DEGREES = {"heavily", "substantially", "significantly", "sharply", "slightly", "considerably", "somewhat", "greatly"}


def question(window: Window, pieces: tuple[Span, ...], correlate: Span | None) -> str:
    wh, remnant = window.site.wh, _remnant_words(window)
    denies = wh == phrases.WHY and [word.lower() for word in remnant[1:]] == ["not"]
    stranded = remnant[-1:] if len(remnant) == 2 and remnant[-1].lower() in _STRANDED else []
    remnant = remnant[:-1] if denies or stranded else remnant
    clause, answer = Draft(window.sentences[pieces[0].sentence], pieces), answers.answer_to(window, pieces[0].sentence)
    refused = wh == phrases.WHY and answers.opens_with(answer, answers.NO)
    filling = wh_questions.drop_wh_phrase(clause, answer, correlate) if wh_questions.opens_as_question(clause) else []
    statements.take_auxiliary(clause)
    was_asked = statements.uninvert(clause)
    if _is_know_how(window):
        subjects.make_infinitive(clause)
    elif clause.places and not was_asked:
        statements.postpone_adverbial(clause)
        verbless.unrelativize(clause)
        if subjects.lacks_subject(clause):
            addressee = "I" if window.site.governor < 0 else "you"
            subjects.supply_subject(clause, addressee, wh, denies)
    if correlate:
        remnant = merged(clause, correlate, remnant, stranded, wh)
    if wh == phrases.HOW_MUCH:
        clause.places = [i for i in clause.places if clause.lower[i] not in _DEGREES]
    clause.trim()
    if denies or refused:
        statements.negate(clause, is_fact=was_asked or refused or window.site.governor >= 0)
    elif was_asked:
        statements.affirm(clause)
    statements.spell_out_clitic(clause)
    return SPLIT_WORD.sub("", written([*remnant, *verbless.with_verb(clause, wh), *filling, *stranded]))


def _is_know_how(window: Window) -> bool:
    """ "in the only *way* she knew how", "as well *as* I know how"."""
    governor = window.site.governor
    if window.site.wh != phrases.HOW or governor < 0 or window.home.lemma(governor) != "know":
        return False
    before = " ".join(window.home.words()[max(governor - 5, 0) : governor]).lower()
    return bool(_MANNER.search(_ASIDE.sub("", before)))


def _remnant_words(window: Window) -> list[str]:
    words = [
        word for word in window.home.words(window.site.start, window.site.end) if word.lower() not in ("just", "_")
    ]
    if prepositions.closing_preposition(window):
        del words[1:-1]  # "what *the hell* for"
    first, *rest = words or [""]
    paraphrase = _PARAPHRASES.get(" ".join(words).lower())
    return [paraphrase] if paraphrase else [first.lower(), *rest]
