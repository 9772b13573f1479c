"""This module computes the detector's features, mostly from words and tags, since parsers rarely know ellipsis."""

from miner.detection.classify import is_initial
from miner.detection.governors import attached_predicate, embedder, is_denied, sluice_governor
from miner.detection.phrases import HOW_ADJECTIVE, phrase_end, wh_type, wh_word
from miner.detection.remnants import after_tail
from miner.detection.suggest import is_before_adjunct, is_before_predicate, phrase_stop, second_wh_word
from miner.jit import Array, ArrayItem, kernel
from miner.syntax import tag
from miner.syntax.categories import QUESTION_MARK_KIND, final_kind, kind_of
from miner.syntax.codes import lookup, table, words
from miner.syntax.lexicon import EMBEDDERS, OPENERS, REPORTING, STRONG_EMBEDDERS, WH_WORDS
from miner.syntax.tokens import count_tagged, count_words, says, seek, skip, tagged

# Each is a field of `row` that starts at 0. Model files store these names, so never change what one means.
FEATURES = tuple(
    "wh_kind otherwise_kind words_before_wh words_after_wh extension verbs_inside opening_word_kind second_word_kind "
    "second_kind last_kind after_quote before_kind second_before_kind third_before_kind before_word_kind "
    "second_before_word_kind third_before_word_kind is_initial words_before words_since_mark verbs_since_mark "
    "opener_kind mark_before_kind earlier_questions content_before has_embedder governor_strength governor_kind "
    "governor_word_kind governor_distance before_governor_kind is_denied governor_mark_kind after_kind "
    "second_after_kind after_word_kind has_tail words_to_stop verbs_to_stop nouns_to_stop stop_kind quote_closes "
    "resumed_kind second_resumed_kind aside_length aside_verbs second_stop_kind after_aside_kind words_to_verb "
    "verb_reports words_after final_kind is_attached restarts before_adjunct before_predicate has_second_wh "
    "finite_after".split()
)
# The detector stores these numbers, so never reorder the groups.
_CUE_WORDS = (
    "know|knows|knew known knowing|say saying|said says|tell tells told telling|ask asks asked asking|"
    "see sees saw seen|guess|wonder wonders wondered wondering|matter matters|remember recall forget forgot|"
    "understand get|explain explains explained specify|idea clue|sure clear unclear certain|question questions|"
    "reason reasons|think thought mean|here|that this|is 's was|like|for|about|of|with by from|to|in on at|as|not|"
    "else|so|now|then|next|if|much|many|long far|come|kind sort type|one ones|more|the|a an|exactly just|no|"
    "god heaven lord goodness|oh ah uh um|wait sorry|but|and|or|you|i|do did does doing|all|time"
)
_WORD_KINDS = table(dict(enumerate(_CUE_WORDS.split("|"), 1)))
_MEASURES = words("old big tall high deep wide large heavy fast soon late early often long far expensive")
_RESTART_REACH = 5  # A repeated WH-word counts as a restart within this many tokens after the phrase.


@kernel
def describe(row: ArrayItem, s: Array, phrase: ArrayItem) -> None:
    w, start, end = phrase.word, phrase.start, phrase.end
    row.wh_kind = phrase.wh
    row.otherwise_kind = phrase.kind
    row.words_before_wh = w - start
    row.words_after_wh = count_words(s, w + 1, end)
    row.extension = end - phrase_end(s, w)
    row.verbs_inside = count_tagged(s, w, end, tag.VERB)
    row.opening_word_kind = _word_kind(s, start)
    row.second_word_kind = _word_kind(s, w + 1)
    row.second_kind = kind_of(s, after_tail(s, w + 1))
    row.last_kind = kind_of(s, end - 1)
    _describe_before(row, s, start)
    _describe_governor(row, s, start, end)
    _describe_after(row, s, phrase)
    if lacks_question_mark(s, start, end):
        row.after_kind = row.stop_kind = row.final_kind = QUESTION_MARK_KIND
        row.second_kind = row.second_kind or QUESTION_MARK_KIND


@kernel
def lacks_question_mark(s: Array, start: int, end: int) -> bool:
    """Return whether a WH-phrase is a whole utterance without a stop: "but why", and not "how nice" or "what a day"."""
    if after_tail(s, end) < len(s) or seek(s, start - 1, tag.BREAK & ~tag.COMMA, -1) >= 0 or not is_initial(s, start):
        return False
    w = wh_word(s, start, end)
    is_heading = seek(s, w, tag.CONJUNCTION, 1) < end  # "Where and when"
    exclaims = says(s, w + 1, "a an the") or (wh_type(s, w) == HOW_ADJECTIVE and not says(s, w + 1, _MEASURES))
    return not (is_heading or exclaims)


@kernel
def _describe_before(row: ArrayItem, s: Array, start: int) -> None:
    before = skip(s, start - 1, tag.QUOTE, -1)
    opening = seek(s, before, tag.BREAK, -1) + 1
    row.after_quote = before < start - 1
    row.before_kind = kind_of(s, before)
    row.second_before_kind = kind_of(s, before - 1)
    row.third_before_kind = kind_of(s, before - 2)
    row.before_word_kind = _word_kind(s, before)
    row.second_before_word_kind = _word_kind(s, before - 1)
    row.third_before_word_kind = _word_kind(s, before - 2)
    row.is_initial = is_initial(s, start)
    row.words_before = count_words(s, 0, start)
    row.words_since_mark = count_words(s, opening, start)
    row.verbs_since_mark = count_tagged(s, opening, start, tag.VERB)
    row.opener_kind = kind_of(s, skip(s, opening, tag.QUOTE, 1))
    row.mark_before_kind = kind_of(s, opening - 1)
    for i in range(start):
        if says(s, i, WH_WORDS) or says(s, i, "whether"):
            row.earlier_questions += 1
        if not (says(s, i, OPENERS) or tagged(s, i, tag.PUNCTUATION | tag.INTERJECTION)):
            row.content_before += 1


@kernel
def _describe_governor(row: ArrayItem, s: Array, start: int, end: int) -> None:
    governor = sluice_governor(s, start, end)
    row.has_embedder = embedder(s, start, end) >= 0
    row.governor_strength = int(says(s, governor, EMBEDDERS)) + int(says(s, governor, STRONG_EMBEDDERS))
    row.governor_kind = kind_of(s, governor)
    row.governor_word_kind = _word_kind(s, governor)
    row.governor_distance = start - governor if governor >= 0 else 0
    row.before_governor_kind = kind_of(s, governor - 1)
    row.is_denied = is_denied(s, seek(s, governor, tag.BREAK, -1), governor)
    row.governor_mark_kind = kind_of(s, seek(s, governor, tag.BREAK | tag.CONJUNCTION, -1))


@kernel
def _describe_after(row: ArrayItem, s: Array, phrase: ArrayItem) -> None:
    end = after_tail(s, phrase.end)
    after, stop = skip(s, end, tag.QUOTE, 1), phrase_stop(s, end)
    resumed = skip(s, stop + 1, tag.QUOTE, 1)
    second_stop = seek(s, resumed, tag.BREAK, 1)
    verb = seek(s, end, tag.FINITE, 1)
    row.after_kind = kind_of(s, after)
    row.second_after_kind = kind_of(s, after + 1)
    row.after_word_kind = _word_kind(s, after)
    row.has_tail = end > phrase.end
    row.words_to_stop = count_words(s, end, stop)
    row.verbs_to_stop = count_tagged(s, end, stop, tag.VERB)
    row.nouns_to_stop = count_tagged(s, end, stop, tag.NOMINAL | tag.PRONOUN)
    row.stop_kind = kind_of(s, stop)
    row.quote_closes = after > end or resumed > stop + 1
    row.resumed_kind = kind_of(s, resumed)
    row.second_resumed_kind = kind_of(s, resumed + 1)
    row.aside_length = second_stop - resumed
    row.aside_verbs = count_tagged(s, resumed, second_stop, tag.FINITE)
    row.second_stop_kind = kind_of(s, second_stop)
    row.after_aside_kind = kind_of(s, second_stop + 1)
    row.words_to_verb = count_words(s, end, verb) if verb < len(s) else -1
    row.verb_reports = says(s, verb, REPORTING)
    row.words_after = count_words(s, end, len(s))
    row.final_kind = final_kind(s)
    row.finite_after = count_tagged(s, end, seek(s, end, tag.FINAL, 1), tag.FINITE)
    row.before_adjunct = is_before_adjunct(s, phrase.word)
    row.before_predicate = is_before_predicate(s, phrase.word, stop)
    row.has_second_wh = second_wh_word(s, phrase.word) >= 0
    row.is_attached = attached_predicate(s, phrase.word, end) >= end
    for i in range(phrase.word + 1, min(end + _RESTART_REACH, len(s))):
        if s[i].word == s[phrase.word].word:
            row.restarts += 1


@kernel
def _word_kind(s: Array, i: int) -> int:
    return lookup(_WORD_KINDS, s[i].word) if 0 <= i < len(s) else 0
