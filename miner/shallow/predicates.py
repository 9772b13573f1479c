"""This module lists the words that could be the predicate of a WH-word's clause, with features to rank them by."""

import numpy as np

from miner.detection.phrases import phrase_end, wh_type
from miner.forest import row_type
from miner.jit import Array, ArrayItem, allocating_kernel, item_type, kernel
from miner.syntax import tag
from miner.syntax.categories import bit_number, kind_of
from miner.syntax.codes import lookup, table
from miner.syntax.lexicon import WH_WORDS
from miner.syntax.tokens import count_tagged, says, seek, skip, tagged

# Each is a field of `row` that starts at 0. "Verbness" and "predicateness" are the two scores of `tagger.add_tags`.
FEATURES = tuple(
    "wh_kind before_wh_kind after_wh_kind after_phrase_kind phrase_length is_asked rank distance verbness "
    "predicateness own_kind verb_kind before_kind second_before_kind after_kind second_after_kind next_word_kind "
    "next_verbness next_predicateness best_passed best_to_come finite_passed verbs_passed lexical_passed marks_passed "
    "commas_passed openers_passed prepositions_passed pronouns_passed nouns_passed conjunctions_passed first_verb_kind "
    "last_verb_kind last_verb_tag_kind last_verb_distance next_verb_kind next_verb_tag_kind next_verb_distance "
    "words_to_mark".split()
)
CANDIDATE = item_type(
    wh_word=np.int64,  # counted through all the sentences
    head=np.int64,  # the candidate within its sentence, or -1 for the option that the WH-word has no predicate
)
_ROW = row_type(FEATURES)
_REACH, _MAX_CANDIDATES = 30, 8  # tokens after the WH-word, and words among them
_MIN_VERBNESS, _MIN_PREDICATENESS = -16, -24  # in eighths of log odds
# The trees store these numbers, so never reorder the groups.
_VERB_GROUPS = (
    "is was 's|are were am 're 'm|be|been|being|has have had 've|do does did|'d|get gets got getting|"
    "go goes going gon|say says said|think thinks thought believe believes|want wants wanted need needs|"
    "seem seems seemed appear appears appeared look looks looked|used ought supposed"
)
_VERB_KINDS = table(dict(enumerate(_VERB_GROUPS.split("|"), 1)))
_OTHER_VERB = _VERB_GROUPS.count("|") + 2


@allocating_kernel
def find_candidates(tokens: Array, starts: Array, evidence: Array) -> tuple[Array, Array]:
    """Return the CANDIDATE records of all WH-words, and a row of features for each. `evidence` is the tagger's."""
    size = 0
    for i in range(len(tokens)):
        size += (_MAX_CANDIDATES + 1) * says(tokens, i, WH_WORDS)
    candidates, rows, count = np.empty(size, CANDIDATE), np.zeros(size, _ROW), 0
    for n in range(len(starts) - 1):
        s, scores = tokens[starts[n] : starts[n + 1]], evidence[starts[n] : starts[n + 1]]
        for w in range(len(s)):
            if says(s, w, WH_WORDS):
                count += _add_candidates(candidates[count:], rows[count:], s, scores, w, starts[n])
    return candidates[:count], rows[:count]


@kernel
def _add_candidates(candidates: Array, rows: Array, s: Array, scores: Array, w: int, origin: int) -> int:
    """Describe one WH-word's options, of which the first is to have no predicate. Return their number."""
    count, candidates[0].head = 1, -1
    for i in range(w + 1, min(seek(s, w, tag.FINAL, 1), w + _REACH)):
        is_possible = scores[i, 0] > _MIN_VERBNESS or scores[i, 1] > _MIN_PREDICATENESS
        if is_possible and not tagged(s, i, tag.PUNCTUATION) and count <= _MAX_CANDIDATES:
            candidates[count].head = i
            count += 1
    for k in range(count):
        row, i = rows[k], candidates[k].head
        candidates[k].wh_word, row.rank = origin + w, k
        _describe_phrase(row, s, w)
        row.best_passed = _best_predicateness(candidates[1:k], scores)
        row.best_to_come = _best_predicateness(candidates[k + 1 : count], scores)
        if i >= 0:
            _describe_word(row, s, scores, i)
            _describe_passed(row, s, w, i)
    return count


@kernel
def _best_predicateness(candidates: Array, scores: Array) -> int:
    best = -1000
    for candidate in candidates:
        best = max(best, scores[candidate.head, 1])
    return best


@kernel
def _describe_phrase(row: ArrayItem, s: Array, w: int) -> None:
    end = phrase_end(s, w)
    row.wh_kind = wh_type(s, w)
    row.before_wh_kind = kind_of(s, w - 1)
    row.after_wh_kind = kind_of(s, w + 1)
    row.after_phrase_kind = kind_of(s, end)
    row.phrase_length = end - w
    row.is_asked = tagged(s, seek(s, w, tag.FINAL, 1), tag.QUESTION)


@kernel
def _describe_word(row: ArrayItem, s: Array, scores: Array, i: int) -> None:
    next_word, next_verb = skip(s, i + 1, tag.ADVERB | tag.QUOTE, 1), seek(s, i + 1, tag.VERB, 1)
    row.verbness = scores[i, 0]
    row.predicateness = scores[i, 1]
    row.own_kind = bit_number(s[i].tag)
    row.verb_kind = _verb_kind(s, i)
    row.before_kind = kind_of(s, i - 1)
    row.second_before_kind = kind_of(s, i - 2)
    row.after_kind = kind_of(s, i + 1)
    row.second_after_kind = kind_of(s, i + 2)
    row.next_word_kind = kind_of(s, next_word)
    row.words_to_mark = seek(s, i, tag.BREAK, 1) - i
    if next_word < len(s):
        row.next_verbness = scores[next_word, 0]
        row.next_predicateness = scores[next_word, 1]
    if next_verb < len(s):
        row.next_verb_kind = _verb_kind(s, next_verb)
        row.next_verb_tag_kind = bit_number(s[next_verb].tag)
        row.next_verb_distance = next_verb - i


@kernel
def _describe_passed(row: ArrayItem, s: Array, w: int, i: int) -> None:
    """Describe what lies between the WH-word and the candidate at i."""
    row.distance = i - w
    row.finite_passed = count_tagged(s, w, i, tag.FINITE)
    row.marks_passed = count_tagged(s, w, i, tag.BREAK)
    row.commas_passed = count_tagged(s, w, i, tag.COMMA)
    row.prepositions_passed = count_tagged(s, w, i, tag.PREPOSITION | tag.TO)
    row.pronouns_passed = count_tagged(s, w, i, tag.PRONOUN)
    row.nouns_passed = count_tagged(s, w, i, tag.NOMINAL)
    row.conjunctions_passed = count_tagged(s, w, i, tag.CONJUNCTION)
    for j in range(w + 1, i):
        row.openers_passed += says(s, j, WH_WORDS) or says(s, j, "that if because")
        if tagged(s, j, tag.VERB):
            row.verbs_passed += 1
            row.lexical_passed += _verb_kind(s, j) == _OTHER_VERB and not tagged(s, j, tag.MODAL)
            row.first_verb_kind = row.first_verb_kind or _verb_kind(s, j)
            row.last_verb_kind = _verb_kind(s, j)
            row.last_verb_tag_kind = bit_number(s[j].tag)
            row.last_verb_distance = i - j


@kernel
def _verb_kind(s: Array, i: int) -> int:
    return lookup(_VERB_KINDS, s[i].word) or _OTHER_VERB
