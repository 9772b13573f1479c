"""Clauses cut from dependencies, for sentences without a tree. They aim at the spans that a treebank would label S."""

import numpy as np

from miner.jit import Array, allocating_kernel, kernel
from miner.syntax import rel, tag
from miner.syntax.lexicon import REPORTING, SUBORDINATORS, WH_WORDS
from miner.syntax.tokens import child, is_predicate, related, says, seek, skip, tagged
from miner.syntax.trees import EXTENT


@allocating_kernel
def subtree_spans(s: Array) -> Array:
    """EXTENT[n]: the span of each token and its dependents."""
    spans = np.empty(len(s), EXTENT)
    for i in range(len(s)):
        spans[i].start, spans[i].end = i, i + 1
    for i in range(len(s)):
        above = s[i].head
        while above >= 0:
            spans[above].start = min(spans[above].start, i)
            spans[above].end = max(spans[above].end, i + 1)
            above = s[above].head
    return spans


@kernel
def _stands_apart(s: Array, i: int) -> bool:
    """A clause that a tree would put beside its head's: "it rained, and *we left*"; "*it rained*; we left"."""
    if not related(s, i, rel.CONJUNCT | rel.PARATAXIS | rel.CCOMP | rel.OTHER) or child(s, i, rel.ANY_SUBJECT) < 0:
        return False
    return s[i].rel != rel.CCOMP or i < s[i].head


@kernel
def _core(s: Array, spans: Array, head: int) -> tuple[int, int]:
    """A clause's span without the clauses that stand beside it."""
    start, end = spans[head].start, spans[head].end
    for i in range(len(s)):
        if s[i].head == head and _stands_apart(s, i):
            if i > head:
                end = min(end, spans[i].start)
            elif child(s, head, rel.ANY_SUBJECT) > i:
                start = max(start, spans[i].end)
    return start, end


@kernel
def _after_opener(s: Array, start: int, head: int) -> int:
    """Where the clause proper starts: "that | it rained", "which book | he bought", "of | what happens"."""
    word = skip(s, start, tag.PREPOSITION | tag.TO | tag.ADVERB, 1)
    if says(s, word, WH_WORDS) and word < head:
        subject = child(s, head, rel.ANY_SUBJECT)
        if word > start and subject <= word:
            return word
        noun = s[word].head
        return noun + 1 if word < noun < subject else word + 1
    for i in range(start, min(start + 3, head)):
        marks_clause = s[i].head == head and s[i].rel == rel.MARK and s[i].tag != tag.TO
        if marks_clause or (i == start and says(s, i, "that")):
            return i + 1
    return start + 1 if says(s, start, SUBORDINATORS) else start


@kernel
def _with_understood_subject(s: Array, spans: Array, head: int) -> int:
    """Trees put the object in "ordered [him to pay]" inside the infinitive's clause."""
    if related(s, head, rel.XCOMP) and child(s, head, rel.ANY_SUBJECT) < 0:
        noun = child(s, s[head].head, rel.OBJECT)
        if s[head].head < noun < head:
            return spans[noun].start
    return spans[head].start


@allocating_kernel
def dependency_clauses(s: Array) -> list[tuple[int, int]]:
    """The spans of the sentence and its clauses, with repeats."""
    spans = subtree_spans(s)
    found = [(0, len(s))]
    for head in range(len(s)):
        clausal = s[head].head < 0 or related(s, head, rel.CLAUSAL) or child(s, head, rel.ANY_SUBJECT) >= 0
        if not clausal or not is_predicate(s, head):
            continue
        whole = _with_understood_subject(s, spans, head), spans[head].end
        for start, end in (whole, _core(s, spans, head)):
            if (start, end) != whole or s[head].head >= 0:
                start = skip(s, start, tag.PUNCTUATION | tag.CONJUNCTION, 1)
            end = skip(s, end - 1, tag.PUNCTUATION | tag.CONJUNCTION, -1) + 1
            if start <= head < end:
                found.append((start, end))
                if s[head].head < 0:  # trees differ on whether an opening "But" is part of the first clause
                    opens_sentence = start == skip(s, 0, tag.PUNCTUATION | tag.CONJUNCTION, 1)
                    found.append((0 if opens_sentence else start, end))
                else:
                    found.append((min(_after_opener(s, start, head), head), end))
    for i in range(1, len(s) - 3):
        # What follows "said" or a colon is nearly always a clause, even where the parser broke it up.
        start = skip(s, i + 1, tag.QUOTE, 1)
        if says(s, start, "that"):
            start += 1
        opens = says(s, i, ":") or (says(s, i, REPORTING) and tagged(s, i, tag.VERB))
        if opens and tagged(s, start, tag.NOUN_PHRASE) and seek(s, start, tag.FINITE, 1) < len(s):
            found.append((start, len(s)))
    return found
