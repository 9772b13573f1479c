"""This module proposes spans for an antecedent and its correlate, since a clause is seldom exactly the right words."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import chain, groupby, pairwise, product

import numpy as np

from miner.antecedents.site import aside_around
from miner.antecedents.window import Span, Window, span_array
from miner.detection.phrases import HOW_ADJECTIVE, HOW_MUCH, WHOSE
from miner.jit import Array
from miner.syntax import rel, tag
from miner.syntax.clauses import subtree_spans
from miner.syntax.codes import code
from miner.syntax.lexicon import REPORTING, SUBORDINATORS, WH_FORMS
from miner.syntax.sentences import Sentence
from miner.syntax.tokens import says, trimmed

_CONNECTIVES = {"though", "although", "even", "yet", "if", "while", "because", "as"}
_SUBORDINATORS = SUBORDINATORS["key"][SUBORDINATORS["key"] != 0]  # the words' codes
_ARTICLES = [code(word) for word in "a an the my your our their its".split()]
_DIVIDERS = {"and", "or", "but", "nor", "if", "whether", *WH_FORMS.split()}
_MAX_VARIANTS = 12  # the most starts or ends tried for a clause, and the most noun phrases for a sentence
_MAX_SPANS = 1000  # Only those nearest the sluice are kept, which bounds the cost of a very long sentence.
_SENTENCES_BACK = 2  # Noun phrases come from the sluice's sentence and this many before it.
_MAX_BETWEEN_QUOTES = 12  # the tokens in a reporting clause such as "said the man, turning round"
_TOKENS_BETWEEN_COMMAS = (2, 3, 4)  # in one such as "he said"


def possible_antecedents(window: Window) -> list[Span]:
    """Return the possible antecedents: spans that share a boundary with a candidate, and noun phrases nearby."""
    last, offsets = window.remnant.sentence, window.flat.starts
    phrases = [
        Span(n, *phrase)
        for n in range(max(last - _SENTENCES_BACK, 0), last + 1)
        for phrase in _phrases(window.sentences[n], tag.NOMINAL)[-_MAX_VARIANTS:]
    ]
    constituents = span_array([*window.candidates, *phrases])
    extents = np.concatenate([constituents[:, 1:] + offsets[constituents[:, :1]], _with_other_boundaries(window)])
    starts, ends = _trimmed(window.flat.tokens, *extents.T)
    is_possible = (starts < ends) & ~_is_in_sluice(window, starts) & ~_is_in_sluice(window, ends - 1)
    starts, ends = np.divmod(np.unique((starts << 32 | ends)[is_possible]), 1 << 32)  # This drops duplicates.
    nearest = np.sort(np.argsort(np.abs(ends - window.wh_token), kind="stable")[:_MAX_SPANS])
    sentences = np.searchsorted(offsets, starts[nearest], side="right") - 1
    starts, ends = starts[nearest] - offsets[sentences], ends[nearest] - offsets[sentences]
    return list(map(Span, sentences.tolist(), starts.tolist(), ends.tolist()))


def possible_correlates(window: Window, pieces: tuple[Span, ...]) -> list[Span]:
    """Return the possible correlates: an antecedent's noun and adverb phrases, with and without their prepositions."""
    n = pieces[0].sentence
    sentence = window.sentences[n]
    phrases = _phrases(sentence, tag.NOUN_PHRASE | tag.ADVERB)
    phrases += _modifiers(sentence) if window.site.wh in (HOW_ADJECTIVE, HOW_MUCH, WHOSE) else []
    objects = [(start + 1, end) for start, end in phrases if sentence.tokens["rel"][start] == rel.CASE]
    inside = {(max(a, start), min(b, end)) for a, b in phrases + objects for _, start, end in pieces}
    finite = sentence.tokens["tag"] & tag.FINITE != 0
    clauses = {(start, end) for _, start, end in pieces if finite[start:end].any()}  # as in a misparsed "Did Jo phone"
    return sorted(Span(n, start, end) for start, end in inside - clauses if start < end)


def _modifiers(sentence: Sentence) -> list[tuple[int, int]]:
    """Return the extents of the adjectives and possessors before nouns: "a *very big* car", "*somebody's* razor"."""
    s, extents = sentence.tokens, subtree_spans(sentence.tokens)
    is_adjective = (s["rel"] == rel.MODIFIER) & (s["tag"] & (tag.ADJECTIVE | tag.PARTICIPLE) != 0)
    return extents[is_adjective | ((s["rel"] == rel.DETERMINER) & (s["tag"] != tag.DETERMINER))].tolist()


def are_phrases(window: Window, spans: list[Span]) -> Array:
    """Return a mask of the spans that cut no noun from its article, as "helped in *the*" and "*Speaker* to call" do."""
    s, extents = window.flat.tokens, span_array(spans)
    starts, ends = (extents[:, 1:] + window.flat.starts[extents[:, :1]]).T
    is_article = np.isin(s["word"], _ARTICLES) & (s["tag"] & (tag.DETERMINER | tag.POSSESSIVE) != 0)
    return ~(is_article | (s["tag"] == tag.CONJUNCTION))[ends - 1] & ~np.r_[False, is_article][starts]


def _with_other_boundaries(window: Window) -> Array:
    """Return int[k, 2] flat extents: each candidate's start with other ends, and its end with other starts."""
    offsets, (starts, ends) = window.flat.starts.tolist(), _boundaries(window)
    extents: list[tuple[int, int]] = []
    for n, start, end in window.candidates:
        first, last = offsets[n : n + 2]
        start, end = first + start, first + end
        other_ends = ends[bisect_right(ends, start) : bisect_right(ends, last)][:_MAX_VARIANTS]
        other_starts = starts[bisect_left(starts, first) : bisect_left(starts, end)][-_MAX_VARIANTS:]
        extents += chain(product([start], other_ends), product(other_starts, [end]))
    return np.fromiter(chain.from_iterable(extents), int).reshape(-1, 2)


def _boundaries(window: Window) -> tuple[list[int], list[int]]:
    """Return the flat indices at which an antecedent may start, and those at which it may end."""
    s, offsets = window.flat.tokens, window.flat.starts
    divides = s["tag"] & ((tag.PUNCTUATION ^ tag.HYPHEN) | tag.CONJUNCTION) != 0
    opens = (s["tag"] & (tag.TO | tag.WH) != 0) | ((s["tag"] == tag.PRONOUN) & (s["rel"] & rel.ANY_SUBJECT != 0))
    opens |= (s["word"][:, None] == _SUBORDINATORS).any(axis=1)
    may_start, may_end = np.r_[opens, False], np.r_[divides | (opens & (s["tag"] != tag.TO)), False]
    may_start[1:] |= divides
    gap_start, gap_end = offsets[window.remnant.sentence] + _sluice_extent(window)
    may_start[offsets] = may_end[offsets] = may_start[gap_end] = may_end[gap_start] = True
    return np.flatnonzero(may_start[:-1] & ~divides).tolist(), (np.flatnonzero(may_end[1:] & ~divides) + 1).tolist()


def _trimmed(s: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """Move starts and ends inwards past punctuation. A span of nothing but punctuation is left with end <= start."""
    words = np.r_[-1, np.flatnonzero(s["tag"] & tag.PUNCTUATION == 0), len(s)]
    return words[words.searchsorted(starts)], words[words.searchsorted(ends) - 1] + 1


def _is_in_sluice(window: Window, indices: Array) -> Array:
    """Return whether each flat index is in the remnant, or between it and a governor that precedes it."""
    site, indices = window.site, indices - window.flat.starts[window.remnant.sentence]
    first = site.governor if 0 <= site.governor < site.start and not _follows_question(window) else site.start
    return (first <= indices) & (indices < site.end)


def _follows_question(window: Window) -> bool:
    """Return whether another question stands between the governor and the remnant: "asked *what he knew* and when"."""
    site = window.site
    between = window.sluice_sentence.words(site.governor + 1, site.start) if site.governor >= 0 else []
    return any(word.lower() in _DIVIDERS for word in between)


def _phrases(sentence: Sentence, tags: int) -> list[tuple[int, int]]:
    """Return the extents of the phrases whose heads have one of the tags, both whole and cut off after the head."""
    s = sentence.tokens
    extents = subtree_spans(s)
    heads = np.flatnonzero((s["tag"] & tags != 0) & (s["rel"] & (rel.MODIFIER | rel.DETERMINER) == 0)).tolist()
    starts, ends = extents["start"].tolist(), extents["end"].tolist()
    for i in np.flatnonzero(s["rel"] == rel.COPULA).tolist():  # In dependencies, "a fraud" heads "he is a fraud".
        if i < s["head"][i]:
            starts[s["head"][i]] = i + 1
    return sorted({(starts[i], end) for i in heads for end in (i + 1, ends[i])})


def _sluice_extent(window: Window) -> tuple[int, int]:
    """Return the extent of the sluice's clause, or of the aside around it, with the connectives that precede it."""
    site, sentence = window.site, window.sluice_sentence
    start, end = aside_around(sentence.tokens, site.clause_start, site.clause_end)
    if start == end:
        start, end = site.start if _follows_question(window) else site.clause_start, site.clause_end
    words, tags = sentence.words(), sentence.tokens["tag"]
    while start and (tags[start - 1] & (tag.BREAK | tag.CONJUNCTION) or words[start - 1].lower() in _CONNECTIVES):
        start -= 1
    return int(start), int(end)


@lru_cache(maxsize=4)  # It is called for each of a sentence's spans.
def reporting_clauses(sentence: Sentence) -> list[tuple[int, int]]:
    """Return the medial reporting clauses: "It rose*, he said,* in May", "'It rose*,' she sighed, '*in May'"."""
    s, tags = sentence.tokens, sentence.tokens["tag"]
    commas, quotes = (np.flatnonzero(tags == mark).tolist() for mark in (tag.COMMA, tag.QUOTE))
    extents = []
    for a, b in pairwise(quotes):
        follow_commas = a > 0 and tags[a - 1] & tags[b - 1] & tag.COMMA
        if follow_commas and b - a <= _MAX_BETWEEN_QUOTES and (tags[a:b] & tag.FINITE).any():
            extents.append((a, b + 1))
    for a, b in pairwise(commas):
        is_short = b - a - 1 in _TOKENS_BETWEEN_COMMAS
        if is_short and any(tags[i] & tag.FINITE and says(s, i, REPORTING) for i in (a + 1, b - 1)):
            extents.append((a, b + 1))
    return extents


def pieces_of(window: Window, span: Span, gaps: list[tuple[int, int]]) -> tuple[Span, ...]:
    """Split a span into the pieces that remain without the sluice's clause and the gaps that the span surrounds."""
    n, start, end = span
    left_out = {i for a, b in gaps if start < a and b < end for i in range(a, b)}
    if n == window.remnant.sentence and start < window.site.end and window.site.start < end:
        left_out |= set(range(*_sluice_extent(window)))
    elif not left_out:
        return (span,)
    runs = [list(run) for is_out, run in groupby(range(start, end), left_out.__contains__) if not is_out]
    extents = (trimmed(window.sentences[n].tokens, run[0], run[-1] + 1) for run in runs)
    return tuple(Span(n, int(a), int(b)) for a, b in extents if a < b)


def containment_matrix(spans: list[Span], clauses: list[Span]) -> Array:
    """Return bool[spans, clauses], which says whether each span lies inside each clause."""
    inner, outer = span_array(spans)[:, None], span_array(clauses)[None]
    return (inner[..., 0] == outer[..., 0]) & (inner[..., 1] >= outer[..., 1]) & (inner[..., 2] <= outer[..., 2])
