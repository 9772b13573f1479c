"""This module spells a sluice out: "why" and "The doorbells kept ringing" give "why the doorbells kept ringing".

It runs only once for each sluice, so it is plain Python and not a kernel.
"""

import re

from miner.antecedents import prepositions
from miner.antecedents.window import Span, Window
from miner.detection import phrases
from miner.questions import answers, merging, statements, subjects
from miner.questions.draft import ClauseDraft
from miner.syntax.lexicon import SWIPED_FORMS
from miner.syntax.spelling import SPLIT_WORD, detokenize

_PARAPHRASES = {"how come": "why", "how so": "how", "why so": "why", "why or why not": "why"}
_MANNER = re.compile(r"\b(?:ways?|as|best|all)(?: that)? (?:i|you|he|she|it|we|they)$")
_MANNER_REACH = 5  # the words before "know" in which _MANNER is sought
_ASIDE = re.compile(r"\b(?:either way|by the way|after all)\b")
_DEGREES = {"heavily", "substantially", "significantly", "sharply", "slightly", "considerably", "somewhat", "greatly"}


def question(window: Window, pieces: tuple[Span, ...], correlate: Span | None) -> str:
    """Return the full question, given the antecedent's pieces and its correlate."""
    wh, remnant = window.site.wh, _remnant_words(window)
    is_why_not = wh == phrases.WHY and [word.lower() for word in remnant[1:]] == ["not"]
    stranded = remnant[-1:] if len(remnant) == 2 and remnant[-1].lower() in SWIPED_FORMS.split() else []
    remnant = remnant[:-1] if is_why_not or stranded else remnant
    n = pieces[0].sentence
    clause, answer = ClauseDraft(window.sentences[n], pieces), answers.answer_to(window, n)
    answered_no = wh == phrases.WHY and answers.opens_with(answer, answers.NO)
    gap_words = answers.drop_wh_phrase(clause, answer, correlate) if answers.is_wh_question(clause) else []
    statements.include_auxiliary(clause)
    was_inverted = statements.uninvert(clause)
    if _is_know_how(window):
        subjects.make_infinitive(clause)
    elif clause.indices and not was_inverted:
        statements.postpone_adverbial(clause)
        statements.unrelativize(clause)
        if subjects.lacks_subject(clause):
            addressee = "I" if window.site.governor < 0 else "you"
            subjects.supply_subject(clause, addressee, wh, is_why_not)
    if correlate:
        remnant = merging.merge(clause, correlate, remnant, stranded, wh)
    if wh == phrases.HOW_MUCH:
        clause.indices = [i for i in clause.indices if clause.lower[i] not in _DEGREES]
    clause.trim()
    if is_why_not or answered_no:
        statements.negate(clause, is_fact=was_inverted or answered_no or window.site.governor >= 0)
    elif was_inverted:
        statements.drop_polarity_items(clause)
    statements.spell_out_clitic(clause)
    return SPLIT_WORD.sub("", detokenize([*remnant, *statements.with_copula(clause, wh), *gap_words, *stranded]))


def _is_know_how(window: Window) -> bool:
    """Return whether the sluice is the idiom of "in the only *way* she knew how" or "as well *as* I know how"."""
    sentence, governor = window.sluice_sentence, window.site.governor
    if window.site.wh != phrases.HOW or governor < 0 or sentence.lemma(governor) != "know":
        return False
    before = " ".join(sentence.words()[max(governor - _MANNER_REACH, 0) : governor]).lower()
    return bool(_MANNER.search(_ASIDE.sub("", before)))


def _remnant_words(window: Window) -> list[str]:
    original = window.sluice_sentence.words(window.site.start, window.site.end)
    words = [word for word in original if word.lower() not in ("just", "_")]
    if prepositions.closing_preposition(window):
        del words[1:-1]  # "what *the hell* for"
    first, *rest = words or [""]
    paraphrase = _PARAPHRASES.get(" ".join(words).lower())
    return [paraphrase] if paraphrase else [first.lower(), *rest]
