"""This step negates a clause, or removes its negation. Either reverses its meaning, so rules restrict both."""

from miner.antecedents.rare_cases import doubt_before
from miner.detection import phrases
from miner.questions import answers, verbs
from miner.questions.draft import Decider, Draft
from miner.questions.source import Source
from miner.questions.words import Phrase, added, at, has, mentions
from miner.syntax import tag

_REFUSALS = {"refuse", "decline", "fail", "neglect", "unable", "unwilling"}
_UNTIL = {"until", "till", "til"}


def choose_polarity(source: Source, draft: Draft, decide: Decider) -> Draft:
    clause, k = draft.clause, draft.verb
    if not at(clause, k).tag & tag.FINITE:
        return draft
    if at(clause, k + 1).lower in verbs.NEGATORS:
        return _drop_unasked_negation(source, draft, decide)
    if is_refusal(clause, k):
        return draft
    if source.is_why_not or asks_about_denial(source) or _follows_nor(source):
        return _negate(draft, decide)
    return _ask_both(draft, decide) if source.wh == phrases.WHY and mentions(source.remnant, verbs.NEGATORS) else draft


def asks_about_denial(source: Source) -> bool:
    """Return whether a "why" follows a denial of its antecedent: a "No.", an "if not" or an "I don't think"."""
    if source.wh != phrases.WHY:
        return False
    before = source.sluice_sentence[: source.window.site.start]
    follows_if_not = [word.lower for word in before if not word.tag & tag.PUNCTUATION][-2:] == ["if", "not"]
    is_concessive = at(before, len(before) - 1).lower == "not" and not mentions(source.sluice_sentence, {"?"})
    return (
        (follows_if_not and not is_concessive)
        or answers.is_denial(answers.answer_to(source.window, source.pieces[0].sentence))
        or doubt_before(source.window, source.pieces[0]) is not None
    )


def is_refusal(clause: Phrase, k: int) -> bool:
    """Return whether the verb at k is negative already, as in "He *refused* to go. Why not?"."""
    k += clause[k].lemma == "be"
    return at(clause, k).lemma in _REFUSALS and at(clause, k + 1).lower == "to"


def _follows_nor(source: Source) -> bool:
    """Return whether the antecedent owes its negation to a "nor": "*Nor* did he pay"."""
    return mentions([*source.before[:1], *source.antecedent[:1]], {"nor"})


def _drop_unasked_negation(source: Source, draft: Draft, decide: Decider) -> Draft:
    """Remove a negation that is no part of what is asked: "*Didn't* we buy it? When?", "It *won't* open until May"."""
    clause, k = draft.clause, draft.verb
    correlate = next((j for j, word in enumerate(clause) if source.is_correlate(word)), -1)
    until = [word for word in clause[max(correlate - 1, 0) : correlate + 1] if word.lower in _UNTIL]
    if until and source.wh == phrases.WHEN and not source.remnant[0].tag & tag.PREPOSITION:
        return draft.with_clause([word for word in verbs.affirmed(clause, k) if word not in until])
    if source.wh != phrases.WHY and _is_negative_polar_question(source, draft):
        options = [draft.with_clause(verbs.affirmed(clause, k)).option("affirm"), draft.option("keep")]
        return decide("question polarity", options, wh=source.wh_name)
    return _affirm_degree(source, draft, decide) if _negates_degree(source, draft) else draft


def _is_negative_polar_question(source: Source, draft: Draft) -> bool:
    """Accept "*Didn't* we buy it?", whose negation stood before the subject, but not "Who *didn't* we invite?"."""
    subject, auxiliary, negation = draft.clause[0], draft.clause[draft.verb], draft.clause[draft.verb + 1]
    is_inverted = 0 <= negation.position < subject.position
    return is_inverted and source.is_asked and not has(source.sentence[: auxiliary.position], tag.WH)


def _negates_degree(source: Source, draft: Draft) -> bool:
    """Accept "won't be *long*", but not "*some students* didn't pass", which counts those who did not."""
    in_scope = list(filter(source.is_correlate, draft.clause[draft.verb :]))
    return source.wh in phrases.DEGREES and bool(in_scope) and in_scope[0].lower not in ("some", "several")


def _negate(draft: Draft, decide: Decider) -> Draft:
    """Negate the clause, or decide about one that has a negative word: "she *never* goes", "with *no* help"."""
    negated = draft.with_clause(*verbs.negated(draft.clause, draft.verb))
    k = next((k for k, word in enumerate(draft.clause) if word.lower in verbs.NEGATIVES), None)
    if k is None:
        return negated
    options = [draft.option("keep"), negated.option("negate")]
    return decide("polarity", options, negative=draft.clause[k].lower, distance=max(min(k - draft.verb, 4), -1))


def _affirm_degree(source: Source, draft: Draft, decide: Decider) -> Draft:
    """Decide whether a degree is asked about without its negation: "It won't be long" and "how long it *will* be"."""
    correlate = list(filter(source.is_correlate, draft.clause))
    affirmed = draft.with_clause(verbs.affirmed(draft.clause, draft.verb))
    options = [draft.option("keep"), affirmed.option("affirm", first=at(correlate, 0).lower, size=len(correlate))]
    verb, first = draft.clause[draft.verb].lower, source.remnant[0].lower
    return decide("degree polarity", options, wh=source.wh_name, verb=verb, first=first)


def _ask_both(draft: Draft, decide: Decider) -> Draft:
    """Decide whether "why or why not" gives "why it *is or is not* true"."""
    negative, k = verbs.negated(draft.clause, draft.verb)
    both = draft.with_clause([*negative[: k + 1], added("or", tag.CONJUNCTION), *negative[k:]])
    return decide("either", [draft.option("keep"), both.option("both")])
