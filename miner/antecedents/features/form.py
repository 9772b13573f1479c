"""These features describe what the candidate is made of, and the words at its boundaries."""

from miner.antecedents.clauses import is_report, opens_with_complementizer
from miner.antecedents.correlates import find_correlate
from miner.antecedents.features.context import SluiceContext
from miner.jit import Array, ArrayItem, kernel
from miner.syntax import rel, tag
from miner.syntax.categories import bit_number, final_kind, kind_of
from miner.syntax.lexicon import BELIEVING, NEGATION, REPORTING, WH_WORDS
from miner.syntax.tokens import child, count_tagged, count_words, says, seek, skip, tagged

FEATURES = tuple(
    """first_kind second_kind last_kind before_kind second_before_kind after_kind second_after_kind head_kind
    relation_kind above_kind above_reports subject_kind same_subject head_reports is_report has_complementizer quoted
    finite_verbs commas clause_conjunctions negations modals numbers has_correlate shared_words wh_words sentence_length
    sentence_end_kind sentence_opener_kind sentence_verbs""".split()
)
_CONTENT = tag.NOMINAL | tag.ADJECTIVE | tag.NUMBER | tag.GERUND | tag.PARTICIPLE
_NEITHER, _SAYING, _BELIEVING = range(3)
_BEFORE_CLOSING_QUOTE, _UNPAIRED_QUOTE = 1, 2


@kernel
def describe(row: ArrayItem, s: Array, clause: ArrayItem, context: SluiceContext) -> None:
    sluice_sentence, site = context.sluice_sentence, context.site
    start, end, head = clause.start, clause.end, clause.head
    parent = s[head].head if head >= 0 else -1
    subject = child(s, head, rel.ANY_SUBJECT) if head >= 0 else -1
    sluice_subject = child(sluice_sentence, site.highest_governor, rel.ANY_SUBJECT)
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
    row.relation_kind = 1 + bit_number(s[head].rel) if parent >= 0 else 0
    row.above_kind = kind_of(s, parent)
    row.above_reports = _attitude(s, parent) or _attitude(s, introducer)
    row.subject_kind = kind_of(s, subject)
    have_subjects = subject >= 0 and sluice_subject >= 0
    row.same_subject = have_subjects and s[subject].lemma == sluice_sentence[sluice_subject].lemma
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
    correlate_start, correlate_end = find_correlate(s, start, end, sluice_sentence, site, clause.offset == 0)
    row.has_correlate = correlate_start < correlate_end
    compared_end = site.clause_end if clause.offset == 0 else len(sluice_sentence)
    row.shared_words = _shared_words(s[start:stop], sluice_sentence[site.clause_start : compared_end])
    for i in range(start, stop):
        if says(s, i, WH_WORDS):
            row.wh_words += 1

    row.sentence_length = count_words(s, 0, len(s))
    row.sentence_end_kind = final_kind(s)
    row.sentence_opener_kind = kind_of(s, skip(s, 0, tag.QUOTE | tag.HYPHEN, 1))
    row.sentence_verbs = count_tagged(s, 0, len(s), tag.VERB)


@kernel
def _attitude(s: Array, i: int) -> int:
    """Tell a verb of saying ("he *said* it rained") from one of believing ("he *thinks* it rained")."""
    if says(s, i, REPORTING):
        return _SAYING
    return _BELIEVING if says(s, i, BELIEVING) else _NEITHER


@kernel
def _quoting(s: Array, start: int, end: int) -> int:
    """Return flags for whether the next quotation mark closes a quote, and whether the clause has an unpaired one."""
    quoting = 0
    if says(s, seek(s, end, tag.QUOTE, 1), "'' ”"):
        quoting += _BEFORE_CLOSING_QUOTE
    if count_tagged(s, start, end, tag.QUOTE) % 2 == 1:
        quoting += _UNPAIRED_QUOTE
    return quoting


@kernel
def _shared_words(tokens: Array, others: Array) -> int:
    """Count the pairs of a content word in `tokens` and a token in `others` that have the same lemma."""
    count = 0
    for token in tokens:
        for other in others:
            if token.tag & _CONTENT and token.lemma == other.lemma:
                count += 1
    return count
