"""The stretches of words that could be an antecedent or its correlate. A clause is seldom exactly the right words."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import chain, groupby, product

import numpy as np

from miner.antecedents.site import aside_around
from miner.antecedents.window import Span, Window, span_array
from miner.jit import Array
from miner.syntax import rel, tag
from miner.syntax.clauses import subtree_spans
from miner.syntax.lexicon import REPORTING, SUBORDINATORS
from miner.syntax.sentences import Sentence
from miner.syntax.tokens import says, trimmed

_LINKS = {"though", "although", "even", "yet", "if", "while", "because", "as"}
_SUBORDINATORS = SUBORDINATORS["key"][SUBORDINATORS["key"] != 0]  # their codes
_MOST_EDGES = 12  # other starts, and other ends, that are tried for a clause
_MOST_SPANS = 1000  # the nearest to the sluice, so that an endless sentence costs no more than a long one
_LONGEST_TAG = 12  # tokens, of "said the man, turning round"


def word_spans(window: Window) -> list[Span]:
    """Those that share an edge with a clause, and noun phrases shortly before the sluice."""
    at, firsts = window.remnant.sentence, window.flat.starts
    phrases = [
        Span(n, *phrase)
        for n in range(max(at - 2, 0), at + 1)
        for phrase in _phrases(window.sentences[n], tag.NOMINAL)[-_MOST_EDGES:]
    ]
    given = span_array([*window.candidates, *phrases])
    extents = np.concatenate([given[:, 1:] + firsts[given[:, :1]], _with_other_edges(window)])
    starts, ends = _trimmed(window.flat.tokens, *extents.T)
    is_possible = (starts < ends) & ~_is_in_sluice(window, starts) & ~_is_in_sluice(window, ends - 1)
    starts, ends = np.divmod(np.unique((starts << 32 | ends)[is_possible]), 1 << 32)
    nearest = np.sort(np.argsort(np.abs(ends - window.wh_token), kind="stable")[:_MOST_SPANS])
    numbers = np.searchsorted(firsts, starts[nearest], side="right") - 1
    starts, ends = starts[nearest] - firsts[numbers], ends[nearest] - firsts[numbers]
    return list(map(Span, numbers.tolist(), starts.tolist(), ends.tolist()))


def correlate_spans(window: Window, pieces: tuple[Span, ...]) -> list[Span]:
    n = pieces[0].sentence
    sentence = window.sentences[n]
    phrases = _phrases(sentence, tag.NOUN_PHRASE | tag.ADVERB)
    found = {(start + 1, end) for start, end in phrases if sentence.tokens["rel"][start] == rel.CASE} | set(phrases)
    inside = {(max(a, start), min(b, end)) for a, b in found for _, start, end in pieces}
    return sorted(Span(n, start, end) for start, end in inside if start < end)


def _with_other_edges(window: Window) -> Array:
    """int[k, 2]: each clause with the nearest other ends, and with the nearest other starts."""
    firsts, (starts, ends) = window.flat.starts.tolist(), _edges(window)
    extents: list[tuple[int, int]] = []
    for n, start, end in window.candidates:
        first, last = firsts[n : n + 2]
        start, end = first + start, first + end
        other_ends = ends[bisect_right(ends, start) : bisect_right(ends, last)][:_MOST_EDGES]
        other_starts = starts[bisect_left(starts, first) : bisect_left(starts, end)][-_MOST_EDGES:]
        extents += chain(product([start], other_ends), product(other_starts, [end]))
    return np.fromiter(chain.from_iterable(extents), int).reshape(-1, 2)


def _edges(window: Window) -> tuple[list[int], list[int]]:
    """Where a stretch may start and end. From here to `_is_in_sluice`, places are counted through the window."""
    s, firsts = window.flat.tokens, window.flat.starts
    divides = s["tag"] & ((tag.PUNCTUATION ^ tag.HYPHEN) | tag.CONJUNCTION) != 0
    opens = (s["tag"] & (tag.TO | tag.WH) != 0) | ((s["tag"] == tag.PRONOUN) & (s["rel"] & rel.ANY_SUBJECT != 0))
    opens |= (s["word"][:, None] == _SUBORDINATORS).any(axis=1)
    may_start, may_end = np.r_[opens, False], np.r_[divides | (opens & (s["tag"] != tag.TO)), False]
    may_start[1:] |= divides
    gap_start, gap_end = firsts[window.remnant.sentence] + sluice_gap(window)
    may_start[firsts] = may_end[firsts] = may_start[gap_end] = may_end[gap_start] = True
    return np.flatnonzero(may_start[:-1] & ~divides).tolist(), (np.flatnonzero(may_end[1:] & ~divides) + 1).tolist()


def _trimmed(s: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """Without the punctuation at their edges. One that has nothing else ends before it starts."""
    words = np.r_[-1, np.flatnonzero(s["tag"] & tag.PUNCTUATION == 0), len(s)]
    return words[words.searchsorted(starts)], words[words.searchsorted(ends) - 1] + 1


def _is_in_sluice(window: Window, places: Array) -> Array:
    site, places = window.site, places - window.flat.starts[window.remnant.sentence]
    first = site.governor if 0 <= site.governor < site.start else site.start
    return (first <= places) & (places < site.end)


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


@lru_cache(maxsize=4)  # it is asked for each of a sentence's spans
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
    inner, outer = span_array(spans)[:, None], span_array(clauses)[None]
    return (inner[..., 0] == outer[..., 0]) & (inner[..., 1] >= outer[..., 1]) & (inner[..., 2] <= outer[..., 2])
