"""This step finds the clause's main verb, or supplies a copula."""

import re
from collections.abc import Iterator

from miner.detection import phrases
from miner.questions import verbs
from miner.questions.draft import Decider, Draft, Option
from miner.questions.source import Source
from miner.questions.subjects import as_subject, infinitive
from miner.questions.words import Phrase, added, agreeing_pronoun, at, definite, find, first_of, has, with_article
from miner.syntax import rel, tag

_BE = added("be", tag.BASE)
_NON_FINITE = tag.BASE | tag.GERUND | tag.PARTICIPLE
_OPENS_PREDICATE = tag.GERUND | tag.PARTICIPLE | tag.ADJECTIVE | tag.ADVERB | tag.PREPOSITION | tag.DETERMINER
_RELATIVES = ("who", "that", "which")
_SUBJECT_REACH = 10  # words in a subject that no finite verb follows
_MANNER = re.compile(r"\b(?:ways?|as|best|all)(?: that)? (?:i|you|he|she|it|we|they)$")
_MANNER_REACH = 5  # the words before "know" in which _MANNER is sought
_ASIDE = re.compile(r"\b(?:either way|by the way|after all)\b")


def find_predicate(source: Source, draft: Draft, decide: Decider) -> Draft:
    """Decide which word is the main verb, or where a copula is missing: "how much the prize *is*"."""
    clause = draft.clause
    if not clause:
        return draft
    k, is_main = _finite_verb(clause)
    if _is_know_how(source) and has(clause, tag.VERB):
        return draft.with_clause(infinitive(clause, k if k >= 0 else find(clause, tag.VERB)))
    if _is_inability(source, clause, k):
        return draft.with_clause(infinitive(clause[k + 2 :], verbs.after_adverbs(clause, k + 2) - k - 2))
    if forecast := _as_forecast(source, draft):
        return forecast
    if is_main and k == 1 and clause[0].tag == tag.PRONOUN:
        return draft.with_clause(clause, k)
    previous = at(clause, k - 1).kind
    kept = draft.with_clause(clause, k).option("keep", after=previous, verb=(clause[k].kind, previous))
    others = [*_with_other_verb(draft, k), *_as_main_clause(draft), *_with_copula(draft, is_main)]
    chosen = decide(
        "predicate",
        [kept, *others] if k >= 0 else others,
        wh=source.wh_name,
        sluice=(source.kind, source.wh_name),
        finite=(k >= 0, is_main),
        first=(k >= 0, is_main, clause[0].kind),
        after=at(source.before, 0).kind,
        verbs=(has(clause, tag.VERB), source.wh_name),
        correlate=source.is_correlate(clause[0]),
    )
    return chosen if chosen.clause == clause else _choose_article(source, chosen, decide)


def _finite_verb(clause: Phrase) -> tuple[int, bool]:
    """Return the index of the highest finite verb, or -1, and whether the parse has it head the whole clause."""
    by_position = {word.position: word for word in clause if word.position >= 0}
    finite = [k for k, word in enumerate(clause) if word.tag & tag.FINITE]
    for k in finite:
        verb = clause[k]
        predicate = by_position.get(verb.head, verb) if verb.relation & (rel.AUXILIARY | rel.COPULA) else verb
        if predicate.head not in by_position:
            return k, True
    return (finite[0] if finite else -1), False


def _is_know_how(source: Source) -> bool:
    """Return whether the sluice is the idiom of "in the only *way* she knew how" or "as well *as* I know how"."""
    if source.wh != phrases.HOW or source.governor.lemma != "know":
        return False
    before = source.sluice_sentence[: source.window.site.governor][-_MANNER_REACH:]
    return bool(_MANNER.search(_ASIDE.sub("", " ".join(word.lower for word in before))))


def _is_inability(source: Source, clause: Phrase, k: int) -> bool:
    """Accept "I haven't told her, *because* I don't know how", which asks how to do it, not how it was undone."""
    site = source.window.site
    is_reason = source.wh == phrases.HOW and at(source.sluice_sentence, site.clause_start - 1).lower == "because"
    main = at(clause, verbs.after_adverbs(clause, k + 2))
    is_undone = at(clause, k + 1).lower in verbs.NEGATORS and main.tag & tag.VERB
    return is_reason and source.governor.lemma == "know" and k >= 0 and bool(is_undone)


def _as_forecast(source: Source, draft: Draft) -> Draft | None:
    """Turn what follows "expects" or "expected", as in "profits *to* rise", into "profits *will* rise" or "*would*"."""
    clause, matrix = draft.clause, at(source.before, 0)
    k = next((k for k, word in enumerate(clause) if word.lower == "to" and at(clause, k + 1).tag == tag.BASE), 0)
    start = verbs.before_adverbs(clause, k)
    is_subject = start and clause[0].lower not in ("a", "an")  # In "a decision to sell", the decision does not sell.
    if matrix.lemma != "expect" or not is_subject or has(clause[:k], tag.FINITE):
        return None
    is_past = verbs.tense_of(first_of(source.before, tag.FINITE)) == "past"
    modal = added("would" if is_past else "will", tag.MODAL)
    return draft.with_clause([*as_subject(clause[:start]), modal, *clause[start:k], *clause[k + 1 :]], start)


def _with_other_verb(draft: Draft, finite: int) -> Iterator[Option]:
    """Take a command's verb, an infinitive or a participle for the main verb. Taggers miss "*Back* up your files"."""
    clause = draft.clause
    if [word.lower for word in clause[:2]] in (["let", "'s"], ["let", "us"]) and has(clause[2:], tag.VERB):
        suggestion = [added("we", tag.PRONOUN), *clause[2:]]
        yield draft.with_clause(suggestion, find(suggestion, tag.VERB)).option("let us")
    for k, word in enumerate(clause[: finite if finite >= 0 else None][:_SUBJECT_REACH]):
        start = verbs.before_adverbs(clause, k)
        is_first = start == 0 or (start == 1 and clause[0].lower == "to")
        follows_subject = finite < 0 and at(clause, start - 1).tag & (tag.NOMINAL | tag.PRONOUN)
        is_in_place = follows_subject or (is_first and finite not in (1, 2))
        if word.lower == "'s" and follows_subject:
            with_copula = [*clause[:k], word._replace(tag=tag.TENSED, lemma="be"), *clause[k + 1 :]]
            yield draft.with_clause(with_copula, k).option("'s", before=at(clause, k + 1).tag_name)
        elif word.tag & _NON_FINITE or (is_in_place and verbs.may_be_verb(word)):
            yield _with_verb_at(draft, k, is_first)


def _with_verb_at(draft: Draft, k: int, is_first: bool) -> Option:
    """Take word k for the main verb, and drop any "to" before it."""
    clause, word = draft.clause, draft.clause[k]
    start = verbs.before_adverbs(clause, k)
    previous = at(clause, start - 1)
    before = clause[: start - 1] + clause[start:k] if previous.lower == "to" else clause[:k]
    verb = word if word.tag & tag.VERB else verbs.bare(word)
    return draft.with_clause([*before, verb, *clause[k + 1 :]], len(before)).option(
        "verb",
        form=(word.tag_name, is_first),
        after=(word.tag_name, is_first, previous.kind),
        before=at(clause, k + 1).kind,
        second=(is_first, has(before, tag.VERB)),
    )


def _as_main_clause(draft: Draft) -> Iterator[Option]:
    """Make a relative clause the main one: "a brother lives abroad" from "a brother who lives abroad"."""
    clause, k = draft.clause, find(draft.clause, tag.FINITE)
    subject, has_more = verbs.before_adverbs(clause, k) - 1, has(clause[k + 1 :], tag.FINITE)
    if k == len(clause) or subject <= 0:
        return
    if clause[subject].lower in _RELATIVES:
        head = clause[: subject - 1] if clause[subject - 1].tag == tag.COMMA else clause[:subject]
        main = draft.with_clause(head + clause[subject + 1 :], len(head) + k - subject - 1)
        yield main.option("relative", has_more=has_more)
    elif clause[subject].tag == tag.PRONOUN:  # "the cars that *she* sold"
        head, rest = (
            clause[: subject - 1] if clause[subject - 1].lower in _RELATIVES else clause[:subject],
            clause[subject:],
        )
        gap = len(rest) if rest[-1].tag & tag.PREPOSITION else find(rest, ~(tag.VERB | tag.ADVERB | tag.TO), 1)
        if has(head[-1:], tag.NOMINAL):
            main = draft.with_clause([*rest[:gap], *head, *rest[gap:]], k - subject)
            yield main.option("object relative", has_more=has_more, before=at(rest, gap).kind)


def _with_copula(draft: Draft, has_main_verb: bool) -> Iterator[Option]:
    """Insert "be" before the whole fragment, after it, or after its subject: "the girl *is* sore"."""
    clause = draft.clause
    inside = [
        k
        for k, word in enumerate(clause[: min(find(clause, tag.FINITE), _SUBJECT_REACH)])
        if word.tag & _OPENS_PREDICATE and word.lower != "of"
        if at(clause, k - 1).tag & (tag.NOMINAL | tag.PRONOUN | tag.COMMA)
    ]
    for k in [0] if has_main_verb else [0, len(clause), *inside]:
        previous, following = at(clause, k - 1), at(clause, k)
        subject = clause[: k - 1] if previous.tag == tag.COMMA else clause[:k]
        name = "be first" if k == 0 else "be last" if k == len(clause) else "be inside"
        with_be = draft.with_clause([*subject, _BE, *clause[k:]], len(subject))
        yield with_be.option(name, after=previous.tag_name, before=following.tag_name, word=following.kind)


def _choose_article(source: Source, draft: Draft, decide: Decider) -> Draft:
    """Decide on the article of what was a fragment: "where *the* fire is", "why there is *a* check"."""
    copula = draft.clause[:1] if draft.clause[0] is _BE else []
    phrase, options = draft.clause[len(copula) :], [draft.option("keep")]
    if definite(phrase) != phrase:
        options.append(draft.with_clause([*copula, *definite(phrase)], draft.verb).option("definite"))
    elif phrase[0].tag & (tag.NOMINAL | tag.ADJECTIVE) and not source.is_correlate(phrase[0]):
        for name, longer in (("the", [added("the", tag.DETERMINER), *phrase]), ("a", with_article(phrase))):
            options.append(draft.with_clause([*copula, *longer], draft.verb and draft.verb + 1).option(name))
    place, first = (draft.clause[draft.verb].kind, bool(copula)), phrase[0].tag_name
    number = first, agreeing_pronoun(phrase)
    return decide("article", options, wh=source.wh_name, place=place, first=(*place, first), number=number)
