"""These steps undo the inversion of an antecedent that is a question: "Did anyone see it?" gives "someone saw it"."""

from miner.detection import phrases
from miner.questions import verbs
from miner.questions.draft import Decider, Draft, Option
from miner.questions.source import Source
from miner.questions.words import ARTICLES, Phrase, Word, added, at, count_heads, has, mentions
from miner.syntax import rel, tag

_SUBJECT_REACH = 14  # words in an inverted subject
_NEEDS_MORE = tag.PREPOSITION | tag.TO | tag.POSSESSIVE | tag.CONJUNCTION | tag.HYPHEN  # No subject ends in these.
_POLARITY_ITEMS = {"any", "anyone", "anybody", "anything", "anywhere"}


def uninvert(source: Source, draft: Draft, decide: Decider, wh_phrase: Phrase) -> Draft:
    """Decide where an inverted subject ends, if there is one: "has *the house next door* been sold"."""
    clause = draft.clause
    if len(clause) < 2 or not verbs.may_be_auxiliary(clause[0]):
        return draft
    size = 2 if clause[1].lower in verbs.NEGATORS else 1
    auxiliary, rest = (
        [_as_auxiliary(clause[0], at(source.sentence, clause[0].position - 1)), *clause[1:size]],
        clause[size:],
    )
    if not at(rest, 0).tag & (tag.NOUN_PHRASE | tag.GERUND) and at(rest, 0).lower != "there":
        return draft
    options = [
        _uninverted(draft, auxiliary, rest, end)
        for end, last in enumerate(rest[:_SUBJECT_REACH], 1)
        if not last.tag & _NEEDS_MORE and last.lower not in ARTICLES
    ]
    options.append(draft.option("keep", before=rest[0].kind))
    kind = "modal" if auxiliary[0].tag == tag.MODAL else auxiliary[0].lemma
    statement = decide("inversion", options, auxiliary=kind, asked=source.is_asked, has_wh=bool(wh_phrase))
    return draft if statement.clause == clause else _replace_polarity_items(source, statement, decide)


def _as_auxiliary(word: Word, previous: Word) -> Word:
    """Tag a word as finite, which taggers may not at the start of a question. In "why*'d* you go", it is "did"."""
    if word.lower == "'d" and previous.lower in ("why", "how", "where", "when"):
        word = word.respelled("did")._replace(lemma="do")
    return word._replace(tag=tag.TENSED if word.lemma in ("be", "have", "do") else tag.MODAL)


def _uninverted(draft: Draft, auxiliary: Phrase, rest: Phrase, end: int) -> Option:
    subject, last, following = rest[:end], rest[end - 1], at(rest, end)
    clause = [*subject, *auxiliary, *rest[end:]]
    if len(auxiliary) == 1 and auxiliary[0].lemma == "do" and following.lower not in verbs.NEGATORS:
        clause = verbs.without_do(clause, end)
    positions = {word.position for word in subject}
    return draft.with_clause(clause).option(
        "subject",
        last=last.tag_name,
        before=following.kind,
        between=(last.tag_name, following.tag_name),
        verbs=(has(subject, tag.VERB), at(rest, verbs.after_adverbs(rest, end)).tag_name),
        shape=(subject[0].tag == tag.PRONOUN, min(end, 4)),
        parse=(any(word.relation & rel.ANY_SUBJECT for word in subject), following.head in positions),
        heads=min(count_heads(subject), 3),
    )


def _replace_polarity_items(source: Source, draft: Draft, decide: Decider) -> Draft:
    """Decide about the "anyone" that a question licensed: "when he met *someone*", "how *they* managed"."""
    clause = draft.clause
    items = [word for word in clause if word.lower in _POLARITY_ITEMS]
    if not items or mentions(clause, verbs.NEGATIVES):
        return draft
    positive = [word.respelled(word.lower.replace("any", "some")) if word in items else word for word in clause]
    options = [draft.with_clause(positive).option("some")]
    if source.wh == phrases.WHY:  # It may ask why not, too.
        options.append(draft.option("any"))
    if clause[0].lower in ("anyone", "anybody") and not source.is_correlate(clause[0]):
        agreed = verbs.agreeing(clause, verbs.after_adverbs(clause, 1), "they")
        predicate = agreed[2:] if at(clause, 1).lower == "else" else agreed[1:]
        options.append(draft.with_clause([added("they", tag.PRONOUN), *predicate]).option("they"))
    return decide("polarity item", options, wh=source.wh_name, item=(items[0].lower, items[0] == clause[0]))
