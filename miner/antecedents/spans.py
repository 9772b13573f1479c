"""The stretches of words that could be an antecedent or its correlate. A clause is seldom exactly the right words."""

from heapq import nsmallest
from itertools import groupby

import numpy as np

from miner.antecedents.site import aside_around
from miner.antecedents.window import Span, Window
from miner.jit import Array
from miner.syntax import rel, tag
from miner.syntax.clauses import subtree_spans
from miner.syntax.lexicon import REPORTING, SUBORDINATORS
from miner.syntax.sentences import Sentence
from miner.syntax.tokens import says, trimmed

_LINKS = {"though", "although", "even", "yet", "if", "while", "because", "as"}
_MOST_EDGES = 12  # other starts, and other ends, that are tried for a clause
_MOST_SPANS = 1000  # the nearest to the sluice, so that an endless sentence costs no more than a long one
_LONGEST_TAG = 12  # tokens, of "said the man, turning round"


def word_spans(window: Window) -> list[Span]:
    """Those that share an edge with a clause, and noun phrases shortly before the sluice."""
    at, found = window.remnant.sentence, set(window.candidates)
    for n, sentence in enumerate(window.sentences):
        starts, ends = _edges(window, n)
        for _, start, end in (clause for clause in window.candidates if clause.sentence == n):
            found |= {Span(n, start, other) for other in [i for i in ends if i > start][:_MOST_EDGES]}
            found |= {Span(n, other, end) for other in [i for i in starts if i < end][-_MOST_EDGES:]}
        if at - 2 <= n <= at:
            found |= {Span(n, *phrase) for phrase in _phrases(sentence, tag.NOMINAL)[-_MOST_EDGES:]}
    spans = {Span(n, *map(int, trimmed(window.sentences[n].tokens, start, end))) for n, start, end in found}
    possible = sorted(span for span in spans if span.start < span.end and not _ends_in_sluice(window, span))
    offsets = (window.flat.starts - window.wh_token).tolist()
    return sorted(nsmallest(_MOST_SPANS, possible, key=lambda span: abs(offsets[span.sentence] + span.end)))


def correlate_spans(window: Window, pieces: tuple[Span, ...]) -> list[Span]:
    n = pieces[0].sentence
    sentence = window.sentences[n]
    phrases = _phrases(sentence, tag.NOUN_PHRASE | tag.ADVERB)
    found = {(start + 1, end) for start, end in phrases if sentence.tokens["rel"][start] == rel.CASE} | set(phrases)
    inside = {(max(a, start), min(b, end)) for a, b in found for _, start, end in pieces}
    return sorted(Span(n, start, end) for start, end in inside if start < end)


def _edges(window: Window, n: int) -> tuple[list[int], list[int]]:
    """Where a stretch may start and end in a sentence."""
    s = window.sentences[n].tokens
    divides = s["tag"] & ((tag.PUNCTUATION ^ tag.HYPHEN) | tag.CONJUNCTION) != 0
    opens = (s["tag"] & (tag.TO | tag.WH) != 0) | ((s["tag"] == tag.PRONOUN) & (s["rel"] & rel.ANY_SUBJECT != 0))
    opens |= np.array([says(s, i, SUBORDINATORS) for i in range(len(s))], bool)
    starts = {0, *(np.flatnonzero(divides) + 1).tolist(), *np.flatnonzero(opens).tolist()}
    ends = {len(s), *np.flatnonzero(divides | (opens & (s["tag"] != tag.TO))).tolist()}
    if n == window.remnant.sentence:
        start, end = sluice_gap(window)
        starts, ends = starts | {end}, ends | {start}
    at_words = sorted(i for i in starts if i < len(s) and not divides[i])
    after_words = sorted(i for i in ends if i and not divides[i - 1])
    return at_words, after_words


def _phrases(sentence: Sentence, tags: int) -> list[tuple[int, int]]:
    """Those whose heads have the tags: whole, and up to the head."""
    s = sentence.tokens
    extents = subtree_spans(s)
    heads = np.flatnonzero((s["tag"] & tags != 0) & (s["rel"] & (rel.MODIFIER | rel.DETERMINER) == 0)).tolist()
    starts, ends = extents["start"].tolist(), extents["end"].tolist()
    for i in np.flatnonzero(s["rel"] == rel.COPULA).tolist():  # in dependencies, "a fraud" heads "he is a fraud"
        if i < s["head"][i]:
            starts[s["head"][i]] = i + 1
    return sorted({(starts[i], end) for i in heads for end in (i + 1, ends[i])})


def _ends_in_sluice(window: Window, span: Span) -> bool:
    site = window.site
    first = site.governor if 0 <= site.governor < site.start else site.start
    edges = span.start, span.end - 1
    return span.sentence == window.remnant.sentence and any(first <= edge < site.end for edge in edges)


def sluice_gap(window: Window) -> tuple[int, int]:
    """The sluice's own clause, with what links it to the rest of its sentence."""
    site, home = window.site, window.home
    start, end = aside_around(home.tokens, site.clause_start, site.clause_end)
    if start == end:
        start, end = site.clause_start, site.clause_end
    words, tags = home.words(), home.tokens["tag"]
    while start and (tags[start - 1] & (tag.BREAK | tag.CONJUNCTION) or words[start - 1].lower() in _LINKS):
        start -= 1
    return int(start), int(end)


def speech_tags(sentence: Sentence) -> list[tuple[int, int]]:
    """ "It rose*, he said,* in May"; "'It rose*,' she sighed, '*in May'"."""
    s, tags = sentence.tokens, sentence.tokens["tag"]
    commas, quotes = (np.flatnonzero(tags == mark).tolist() for mark in (tag.COMMA, tag.QUOTE))
    between_quotes = [
        (a, b + 1)
        for a, b in zip(quotes, quotes[1:], strict=False)
        if a and b - a <= _LONGEST_TAG and tags[a - 1] & tags[b - 1] & tag.COMMA and (tags[a:b] & tag.FINITE).any()
    ]
    between_commas = [
        (a, b + 1)
        for a, b in zip(commas, commas[1:], strict=False)
        if 2 < b - a <= 5 and any(tags[i] & tag.FINITE and says(s, i, REPORTING) for i in (a + 1, b - 1))
    ]
    return between_quotes + between_commas


def pieces_of(window: Window, span: Span, gaps: list[tuple[int, int]]) -> tuple[Span, ...]:
    """A span without the gaps that it surrounds, and without the sluice."""
    n, start, end = span
    left_out = {i for a, b in gaps if start < a and b < end for i in range(a, b)}
    if n == window.remnant.sentence and start < window.site.end and window.site.start < end:
        left_out |= set(range(*sluice_gap(window)))
    elif not left_out:
        return (span,)
    runs = [list(run) for is_out, run in groupby(range(start, end), left_out.__contains__) if not is_out]
    extents = (trimmed(window.sentences[n].tokens, run[0], run[-1] + 1) for run in runs)
    return tuple(Span(n, int(a), int(b)) for a, b in extents if a < b)


def holders(spans: list[Span], clauses: list[Span]) -> Array:
    """bool[spans, clauses]"""
    inner, outer = np.array(spans, int).reshape(-1, 1, 3), np.array(clauses, int).reshape(1, -1, 3)
    return (inner[..., 0] == outer[..., 0]) & (inner[..., 1] >= outer[..., 1]) & (inner[..., 2] <= outer[..., 2])
