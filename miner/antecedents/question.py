"""The sluice spelled out: "why" and "The doorbells kept ringing" give "why the doorbells kept ringing".

It runs once for each sluice, so it is plain Python over a list of the antecedent's token places.
"""

from miner.antecedents import answers, statements
from miner.antecedents.draft import Draft
from miner.antecedents.merging import merged
from miner.antecedents.window import Span, Window
from miner.detection import phrases
from miner.syntax import lexicon, rel, tag
from miner.syntax.spelling import written

_PARAPHRASES = {"how come": "why", "how so": "how", "why so": "why", "why or why not": "why"}
_STRANDED = set("for with to from by about of at in on".split())
_DEGREES = {"heavily", "substantially", "significantly", "sharply", "slightly", "considerably", "somewhat", "greatly"}


def question(window: Window, pieces: tuple[Span, ...], correlate: Span | None) -> str:
    wh, remnant = window.site.wh, _remnant_words(window)
    denies = wh == phrases.WHY and [word.lower() for word in remnant[1:]] == ["not"]
    stranded = remnant[-1:] if len(remnant) == 2 and remnant[-1].lower() in _STRANDED else []
    remnant = remnant[:-1] if denies or stranded else remnant
    clause, answer = Draft(window.sentences[pieces[0].sentence], pieces), answers.answer_to(window, pieces[0].sentence)
    refused = wh == phrases.WHY and answers.opens_with(answer, answers.NO)
    filling = _drop_wh_phrase(clause, answer, correlate) if _opens_as_question(clause) else []
    was_asked = statements.uninvert(clause)
    if clause.places and not was_asked:
        statements.postpone_adverbial(clause)
        if statements.lacks_subject(clause):
            addressee = "I" if window.site.governor < 0 else "you"
            statements.supply_subject(clause, addressee, wh)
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
    return written([*remnant, *_with_verb(clause, wh), *filling, *stranded])


def _remnant_words(window: Window) -> list[str]:
    words = [
        word for word in window.home.words(window.site.start, window.site.end) if word.lower() not in ("just", "_")
    ]
    first, *rest = words or [""]
    paraphrase = _PARAPHRASES.get(" ".join(words).lower())
    return [paraphrase] if paraphrase else [first.lower(), *rest]


def _opens_as_question(clause: Draft) -> bool:
    """ "What did he lose" and "what he lost", but not "what he did was wrong" or "what a mess"."""
    if len(clause.places) < 2 or not clause.listed(clause.places[0], lexicon.WH_WORDS):
        return False
    finite_verbs = sum(clause.has(i, tag.FINITE) for i in clause.places)
    is_exclaimed = clause.lower[clause.places[1]] in ("a", "an") or "!" in clause.words[clause.places[-1] :]
    return "?" in clause.words[clause.places[-1] :] or (finite_verbs <= 1 and not is_exclaimed)


def _drop_wh_phrase(clause: Draft, answer: Draft | None, correlate: Span | None) -> list[str]:
    """Take out the one that opens the antecedent. Its stand-in takes the place of a subject, or else is returned."""
    s, w = clause.sentence.tokens, clause.places[0]
    end, kind = phrases.phrase_end(s, w), phrases.wh_type(s, w)
    is_adverb, stand_in = kind in answers.ADVERBS, answers.stand_in(clause, answer, kind)
    if (correlate and correlate.start <= w < correlate.end) or (is_adverb and clause.first(tag.COMMA) is not None):
        return []
    has_subject = any(clause.relations[i] & rel.ANY_SUBJECT for i in clause.places if i >= end)
    is_subject = not is_adverb and not has_subject and clause.has(end, tag.FINITE)
    if is_subject and stand_in:
        clause.words[w], clause.tags[w] = " ".join(stand_in), tag.PRONOUN
        clause.drop(w + 1, end)
        return []
    clause.drop(w, end)
    return stand_in


def _with_verb(clause: Draft, wh: int) -> list[str]:
    """A noun phrase gets one: "how much the prize *is*", "why *there is* a queue", "which spell *it is*"."""
    if clause.first(tag.VERB) is not None or (clause.subject() is not None and len(clause.places) > 3):
        return clause.text()
    be = "are" if clause.has(clause.first(tag.NOMINAL), tag.PLURAL) else "is"
    if clause.first(tag.NOMINAL | tag.PRONOUN) is None or not clause.has(clause.places[0], tag.NOUN_PHRASE):
        return ["it", "is", *clause.text()]
    return ["there", be, *clause.text()] if wh == phrases.WHY else [*clause.text(), be]
