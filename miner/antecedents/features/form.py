"""What the candidate is made of, and the words at its edges."""

from miner.antecedents.clauses import is_report, opens_with_complementizer
from miner.antecedents.correlates import find_correlate
from miner.antecedents.features.scene import Scene
from miner.jit import Array, Fields, kernel
from miner.syntax import rel, tag
from miner.syntax.categories import bit_number, final_kind, kind_of
from miner.syntax.lexicon import BELIEVING, NEGATION, REPORTING, WH_WORDS
from miner.syntax.tokens import child, count_tagged, count_words, says, seek, skip, tagged

_CONTENT = tag.NOMINAL | tag.ADJECTIVE | tag.NUMBER | tag.GERUND | tag.PARTICIPLE
_NEITHER, _SAYING, _BELIEVING = range(3)
_BEFORE_CLOSING_QUOTE, _UNPAIRED_QUOTE = 1, 2


@kernel
def describe(row: Fields, s: Array, clause: Fields, scene: Scene) -> None:
    home, site, start, end, head = scene.home, scene.site, clause.start, clause.end, clause.head
    above = s[head].head if head >= 0 else -1
    subject = child(s, head, rel.ANY_SUBJECT) if head >= 0 else -1
    sluice_subject = child(home, site.highest, rel.ANY_SUBJECT)
    before, after = skip(s, start - 1, tag.QUOTE, -1), skip(s, end, tag.QUOTE, 1)
    introducer = before - 1 if says(s, before, "that") else before
    row.first_kind = kind_of(s, start)
    row.second_kind = kind_of(s, start + 1)
    row.last_kind = kind_of(s, end - 1)
    row.before_kind = kind_of(s, before)
    row.second_before_kind = kind_of(s, skip(s, before - 1, tag.QUOTE, -1))
    row.after_kind = kind_of(s, after)
    row.second_after_kind = kind_of(s, skip(s, after + 1, tag.QUOTE, 1))
    row.head_kind = kind_of(s, head)
    row.relation_kind = 1 + bit_number(s[head].rel) if above >= 0 else 0
    row.above_kind = kind_of(s, above)
    row.above_reports = _attitude(s, above) or _attitude(s, introducer)
    row.subject_kind = kind_of(s, subject)
    row.same_subject = subject >= 0 and sluice_subject >= 0 and s[subject].lemma == home[sluice_subject].lemma
    row.head_reports = _attitude(s, head)
    row.is_report = is_report(s, start, end, head)
    row.has_complementizer = opens_with_complementizer(s, start, end)
    row.quoted = _quoting(s, start, end)

    # The counts stop at the sluice's own clause.
    stop = min(end, site.clause_start) if clause.offset == 0 and start < site.start else end
    row.finite_verbs = count_tagged(s, start, stop, tag.FINITE)
    row.commas = count_tagged(s, start, stop, tag.COMMA | tag.DASH | tag.COLON)
    for i in range(start, stop):
        if tagged(s, i, tag.CONJUNCTION) and tagged(s, i - 1, tag.COMMA):
            row.clause_conjunctions += 1
        if says(s, i, NEGATION):
            row.negations += 1
        if tagged(s, i, tag.MODAL) or says(s, i, "going plans plan expects expected"):
            row.modals += 1
    row.numbers = count_tagged(s, start, stop, tag.NUMBER)
    correlate_start, correlate_end = find_correlate(s, start, end, home, site, clause.offset == 0)
    row.has_correlate = correlate_start < correlate_end
    compared_end = site.clause_end if clause.offset == 0 else len(home)
    row.shared_words = _shared_words(s[start:stop], home[site.clause_start : compared_end])
    for i in range(start, stop):
        if says(s, i, WH_WORDS):
            row.wh_words += 1

    row.sentence_length = count_words(s, 0, len(s))
    row.sentence_end_kind = final_kind(s)
    row.sentence_opener_kind = kind_of(s, skip(s, 0, tag.QUOTE | tag.HYPHEN, 1))
    row.sentence_verbs = count_tagged(s, 0, len(s), tag.VERB)


@kernel
def _attitude(s: Array, i: int) -> int:
    """ "he *said* it rained", "he *thinks* it rained"."""
    if says(s, i, REPORTING):
        return _SAYING
    return _BELIEVING if says(s, i, BELIEVING) else _NEITHER


@kernel
def _quoting(s: Array, start: int, end: int) -> int:
    """Whether the next quotation mark closes a quote, and whether one opens or closes inside the clause."""
    quoting = 0
    if says(s, seek(s, end, tag.QUOTE, 1), "'' ”"):
        quoting += _BEFORE_CLOSING_QUOTE
    if count_tagged(s, start, end, tag.QUOTE) % 2 == 1:
        quoting += _UNPAIRED_QUOTE
    return quoting


@kernel
def _shared_words(tokens: Array, others: Array) -> int:
    """The pairs of a content word and a token of the others with the same lemma."""
    count = 0
    for token in tokens:
        for other in others:
            if token.tag & _CONTENT and token.lemma == other.lemma:
                count += 1
    return count
