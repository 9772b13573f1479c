"""This module derives clauses from dependencies, for sentences without a tree. It aims at a treebank's S nodes."""

import numpy as np

from miner.jit import Array, allocating_kernel, kernel
from miner.syntax import rel, tag
from miner.syntax.lexicon import REPORTING, SUBORDINATORS, WH_WORDS
from miner.syntax.tokens import child, is_predicate, related, says, seek, skip, tagged
from miner.syntax.trees import EXTENT

_MARK_REACH = 3  # A subordinating word is looked for among this many tokens at the start of a clause.


@allocating_kernel
def subtree_spans(s: Array) -> Array:
    """Return the span of each token together with its descendants, as EXTENT[len(s)]."""
    spans = np.empty(len(s), EXTENT)
    for i in range(len(s)):
        spans[i].start, spans[i].end = i, i + 1
    for i in range(len(s)):
        ancestor = s[i].head
        while ancestor >= 0:
            spans[ancestor].start = min(spans[ancestor].start, i)
            spans[ancestor].end = max(spans[ancestor].end, i + 1)
            ancestor = s[ancestor].head
    return spans


@kernel
def _is_sister_clause(s: Array, i: int) -> bool:
    """Return whether a tree would put this clause beside its head's: "it hurt, and *we left*", "*it hurt*; we left"."""
    if not related(s, i, rel.CONJUNCT | rel.PARATAXIS | rel.CCOMP | rel.OTHER) or child(s, i, rel.ANY_SUBJECT) < 0:
        return False
    return s[i].rel != rel.CCOMP or i < s[i].head


@kernel
def _span_without_sisters(s: Array, spans: Array, head: int) -> tuple[int, int]:
    start, end = spans[head].start, spans[head].end
    for i in range(len(s)):
        if s[i].head == head and _is_sister_clause(s, i):
            if i > head:
                end = min(end, spans[i].start)
            elif child(s, head, rel.ANY_SUBJECT) > i:
                start = max(start, spans[i].end)
    return start, end


@kernel
def _start_after_opener(s: Array, start: int, head: int) -> int:
    """Return where the clause proper starts: "that | it rained", "which book | he bought", "of | what happens"."""
    word = skip(s, start, tag.PREPOSITION | tag.TO | tag.ADVERB, 1)
    if says(s, word, WH_WORDS) and word < head:
        subject = child(s, head, rel.ANY_SUBJECT)
        if word > start and subject <= word:
            return word
        noun = s[word].head
        return noun + 1 if word < noun < subject else word + 1
    for i in range(start, min(start + _MARK_REACH, head)):
        marks_clause = s[i].head == head and s[i].rel == rel.MARK and s[i].tag != tag.TO
        if marks_clause or (i == start and says(s, i, "that")):
            return i + 1
    return start + 1 if says(s, start, SUBORDINATORS) else start


@kernel
def _start_with_understood_subject(s: Array, spans: Array, head: int) -> int:
    """Return where a clause starts, given that trees put the object of "ordered [him to pay]" inside the infinitive."""
    if related(s, head, rel.XCOMP) and child(s, head, rel.ANY_SUBJECT) < 0:
        noun = child(s, s[head].head, rel.OBJECT)
        if s[head].head < noun < head:
            return spans[noun].start
    return spans[head].start


@allocating_kernel
def dependency_clauses(s: Array) -> list[tuple[int, int]]:
    """Return the (start, end) spans of the sentence and its clauses. A span may be listed more than once."""
    spans = subtree_spans(s)
    clauses = [(0, len(s))]
    for head in range(len(s)):
        is_clausal = s[head].head < 0 or related(s, head, rel.CLAUSAL) or child(s, head, rel.ANY_SUBJECT) >= 0
        if not is_clausal or not is_predicate(s, head):
            continue
        full_span = _start_with_understood_subject(s, spans, head), spans[head].end
        for start, end in (full_span, _span_without_sisters(s, spans, head)):
            if (start, end) != full_span or s[head].head >= 0:
                start = skip(s, start, tag.PUNCTUATION | tag.CONJUNCTION, 1)
            end = skip(s, end - 1, tag.PUNCTUATION | tag.CONJUNCTION, -1) + 1
            if start <= head < end:
                clauses.append((start, end))
                if s[head].head < 0:  # Trees differ on whether an opening "But" is part of the first clause.
                    opens_sentence = start == skip(s, 0, tag.PUNCTUATION | tag.CONJUNCTION, 1)
                    clauses.append((0 if opens_sentence else start, end))
                else:
                    clauses.append((min(_start_after_opener(s, start, head), head), end))
    for i in range(1, len(s) - 3):
        # What follows "said" or a colon is nearly always a clause, even where the parser broke it up.
        start = skip(s, i + 1, tag.QUOTE, 1)
        if says(s, start, "that"):
            start += 1
        introduces_clause = says(s, i, ":") or (says(s, i, REPORTING) and tagged(s, i, tag.VERB))
        if introduces_clause and tagged(s, start, tag.NOUN_PHRASE) and seek(s, start, tag.FINITE, 1) < len(s):
            clauses.append((start, len(s)))
    return clauses
