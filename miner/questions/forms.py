"""This step settles the tense or the modal of the clause's main verb."""

from collections.abc import Iterator

from miner.detection import phrases
from miner.questions import verbs
from miner.questions.draft import Decider, Draft, Option
from miner.questions.polarity import asks_about_denial, is_refusal
from miner.questions.source import Source
from miner.questions.subjects import as_subject, predicate_cues
from miner.questions.words import Phrase, added, agreeing_pronoun, at, mentions
from miner.syntax import tag

_MODALS = ("should", "will", "would", "can")


def choose_form(source: Source, draft: Draft, decide: Decider) -> Draft:
    """Decide between "why I *should* pay", "when it *will* open", "how she *paid*" and the like."""
    if draft.verb < 0:
        return draft
    k, verb, start = draft.verb, draft.clause[draft.verb], verbs.before_adverbs(draft.clause, draft.verb)
    is_finite = bool(verb.tag & tag.FINITE)
    has_own_subject = start > 0 and draft.clause[0].position >= source.pieces[0].start
    asks_about_fact = source.wh in (phrases.WHY, phrases.HOW) and not source.is_why_not
    if is_finite and has_own_subject and (asks_about_fact or asks_about_denial(source) or is_refusal(draft.clause, k)):
        return draft
    clause = [*as_subject(draft.clause[:start]), *draft.clause[start:]]
    pronoun = agreeing_pronoun(clause[k + 1 :] if clause[0].lower == "there" else clause[:start])
    options, tenseless = [], draft.with_clause(clause, k)
    if is_finite:
        kept = clause if has_own_subject or not start else verbs.agreeing(clause, k, pronoun)
        options.append(draft.with_clause(kept, k).option("keep", agreed=kept == clause))
        tenseless = draft.with_clause(*_without_tense(clause, k))
    return decide(
        "form",
        [*options, *_with_modals(tenseless, start), *_with_tenses(tenseless, pronoun, is_finite)],
        **predicate_cues(source, draft),
        subject=(clause[0].kind, has_own_subject),
        was=(verb.lower if verbs.is_modal(verb) else verbs.tense_of(verb), source.kind, source.wh_name),
        command=(verb.lower == "do", has_own_subject),
        negative=(mentions(clause, verbs.NEGATIVES), source.wh_name),
        last=source.remnant[-1].lower,
        denied=(asks_about_denial(source), is_finite),
    )


def _without_tense(clause: Phrase, k: int) -> tuple[Phrase, int]:
    """Remove a modal, "do" or "is going to". Return the clause and its verb's index. A "not" precedes that verb."""
    clause = [*clause[:k], verbs.uncontracted(clause, k), *clause[k + 1 :]]
    following = verbs.after_adverbs(clause, k + 1)
    is_going_to = [word.lower for word in clause[following : following + 2]] in (["going", "to"], ["gon", "na"])
    is_future = is_going_to and at(clause, following + 2).tag == tag.BASE
    is_dummy = verbs.is_modal(clause[k]) or (clause[k].lemma == "do" and verbs.is_auxiliary(clause, k))
    if following < len(clause) and (is_future or is_dummy):
        adverbs = [verbs.uncontracted(clause, j) for j in range(k + 1, following)]
        return [*clause[:k], *adverbs, *clause[following + 2 if is_future else following :]], following - 1
    if at(clause, k + 1).lower in verbs.NEGATORS:
        return [*clause[:k], verbs.NOT, clause[k], *clause[k + 2 :]], k + 1
    return clause, k


def _with_modals(draft: Draft, start: int) -> Iterator[Option]:
    clause = verbs.with_conjuncts(draft.clause, draft.verb, verbs.bare(draft.clause[draft.verb]))
    for modal in _MODALS:
        with_modal = [*clause[:start], added(modal, tag.MODAL), *clause[start:]]
        yield draft.with_clause(with_modal, start).option("modal", word=modal)


def _with_tenses(draft: Draft, pronoun: str, was_finite: bool) -> Iterator[Option]:
    """Yield the present and the past, and the simple past of a perfect: "when he *was* here"."""
    clause, k = draft.clause, draft.verb
    negators = [j for j in range(verbs.before_adverbs(clause, k), k) if clause[j].lower in verbs.NEGATORS][:1]
    clause, k = [word for j, word in enumerate(clause) if j not in negators], k - len(negators)
    forms = [("present", "present", clause, k), ("past", "past", clause, k)]
    participle = verbs.after_adverbs(clause, k + 1)
    if was_finite and clause[k].lemma == "have" and at(clause, participle).tag == tag.PARTICIPLE:
        forms.append(("simple past", "past", clause[:k] + clause[k + 1 :], participle - 1))
    for name, tense, words, verb in forms:
        words = verbs.with_conjuncts(words, verb, verbs.tensed(words[verb], tense, pronoun))
        tensed = draft.with_clause(*verbs.negated(words, verb)) if negators else draft.with_clause(words, verb)
        yield tensed.option(name)
