"""This module finds WH-phrases. It gives each the extent it would have as a sluice, and the kind it is otherwise."""

import numpy as np

from miner.detection.embedded import question_embedder
from miner.detection.governors import embedder, overt_predicate, particle_of
from miner.detection.phrases import HOW_ADJECTIVE, WHAT, WHICH, WHO, WHY, phrase_end, phrase_start, wh_type
from miner.detection.remnants import after_tail, last_conjunct, remnant_end, shares_clause
from miner.detection.suggest import is_suggested
from miner.jit import Array, ArrayItem, allocating_kernel, item_type, kernel
from miner.syntax import tag
from miner.syntax.lexicon import KNOWING, NEGATION, OPENERS, REPORTING, STRONG_EMBEDDERS, VOCATIVES, WH_WORDS
from miner.syntax.tokens import says, seek, skip, tagged

# The detector stores these numbers, so never reorder them.
PHRASE_KINDS = (
    "overt",
    "shared clause",  # This kind and those after it are look-alikes.
    "no matter",
    "discourse marker",
    "idiom",
    "what about",
    "compound or name",
    "in situ",
    "echo",
    "exclamative",
    "copular",
    "fragment",
)
OVERT, SHARED, NO_MATTER, DISCOURSE_MARKER, IDIOM, ABOUT, NAME, IN_SITU, ECHO, EXCLAMATIVE, COPULAR, FRAGMENT = range(
    len(PHRASE_KINDS)
)
PHRASE = item_type(
    sentence=np.int64,
    word=np.int64,  # the WH-word
    start=np.int64,
    end=np.int64,  # for a suggested phrase, where it would end as a remnant
    wh=np.int64,  # an index into WH_TYPES
    is_suggested=np.bool_,
    leader=np.int64,  # the index of the phrase whose remnant it would be part of, which is usually itself
    kind=np.int64,  # an index into PHRASE_KINDS, which applies unless the phrase is judged to be a sluice
    predicate=np.int64,  # the predicate of its clause, or -1
    lemma=np.int64,  # the code of the predicate's lemma, or 0
    embedder=np.int64,  # the word that embeds it as an overt question, or -1
    embedder_code=np.int64,  # the same for all embedders with the same `governor_name`, or 0
)


@allocating_kernel
def find_phrases(tokens: Array, starts: Array) -> Array:
    """Return the WH-phrases, as PHRASE records, of all the sentences tokens[starts[n]:starts[n + 1]]."""
    wh_word_count = 0
    for i in range(len(tokens)):
        if says(tokens, i, WH_WORDS):
            wh_word_count += 1
    phrases = np.empty(wh_word_count, PHRASE)
    count = 0
    for n in range(len(starts) - 1):
        s = tokens[starts[n] : starts[n + 1]]
        leader = leader_end = 0
        for w in range(len(s)):
            if not says(s, w, WH_WORDS) or (w < leader_end and phrases[leader].kind > SHARED):
                continue
            phrase = phrases[count]
            phrase.sentence, phrase.word, phrase.is_suggested = n, w, w >= leader_end and is_suggested(s, w)
            _fill_in(phrase, s)
            if w >= leader_end:
                leader, leader_end = count, phrase.end
            phrase.leader = leader
            count += 1
    return phrases[:count]


@kernel
def _fill_in(phrase: ArrayItem, s: Array) -> None:
    w = phrase.word
    phrase.wh, phrase.start = wh_type(s, w), phrase_start(s, w)
    phrase.kind, phrase.end, phrase.predicate = _classify(s, w, phrase.start)
    phrase.lemma = s[phrase.predicate].lemma if phrase.predicate >= 0 else 0
    phrase.embedder = question_embedder(s, w, phrase.start, phrase.predicate) if phrase.predicate >= 0 else -1
    phrase.embedder_code = 0
    if phrase.embedder >= 0:
        particle = particle_of(s, phrase.embedder)
        phrase.embedder_code = s[phrase.embedder].lemma ^ (s[particle].word if particle >= 0 else 0)
    if phrase.is_suggested and phrase.kind not in (NAME, ABOUT):
        phrase.end = remnant_end(s, w, phrase.start)


@kernel
def _classify(s: Array, w: int, start: int) -> tuple[int, int, int]:
    """Return the kind, end and predicate of the phrase whose WH-word is at w, supposing that it is not a sluice."""
    if _is_compound_or_name(s, w):
        return NAME, w + 1, -1
    if says(s, w, "what how") and says(s, w + 1, "about of") and not tagged(s, w + 2, tag.BREAK) and is_initial(s, w):
        return ABOUT, w + 2, -1
    end = phrase_end(s, w)
    is_set_off = tagged(s, skip(s, end, tag.QUOTE, 1), tag.BREAK)
    if is_set_off and says(s, start - 1, "matter") and says(s, start - 2, "no"):
        return NO_MATTER, end, -1
    if is_set_off and says(s, start, "what") and _is_discourse_marker(s, embedder(s, start, end), end == w + 1):
        return DISCOURSE_MARKER, end, -1
    last, last_end = last_conjunct(s, w, end)
    if last != w and shares_clause(s, w, end, last) and overt_predicate(s, last, last_end) >= 0:
        return SHARED, end, overt_predicate(s, last, last_end)
    predicate = overt_predicate(s, w, end)
    if tagged(s, skip(s, after_tail(s, end), tag.QUOTE, 1), tag.FINAL) or (is_set_off and predicate < 0):
        return _classify_bare(s, w, start, end), end, -1
    if predicate < 0 and says(s, w, "why") and is_initial(s, start):
        return FRAGMENT, end, -1  # "Why me?"
    return OVERT, end, predicate


@kernel
def _classify_bare(s: Array, w: int, start: int, end: int) -> int:
    is_lone_what, governor = says(s, w, "what") and end - start == 1, embedder(s, start, end)
    if governor >= 0:
        return IN_SITU if _is_in_situ(s, w, end, governor) else FRAGMENT
    if is_lone_what and says(s, w - 1, "so now then or and"):
        return IDIOM
    if says(s, skip(s, start - 1, tag.ADVERB | tag.QUOTE, -1), "is 's s was") and not tagged(s, end, tag.QUESTION):
        return COPULAR  # "That's why."
    if not is_initial(s, start) and not (tagged(s, start - 1, tag.COMMA) and tagged(s, end, tag.QUESTION)):
        return IN_SITU
    if is_lone_what or (says(s, w, "what") and says(s, w + 1, VOCATIVES)):
        return ECHO
    return EXCLAMATIVE if wh_type(s, w) in (HOW_ADJECTIVE, WHAT) and says(s, end, "! .") else FRAGMENT


@kernel
def _is_compound_or_name(s: Array, w: int) -> bool:
    """Return whether the WH-word is in a compound or name: "know-how", "who's who", "the WHO", "the how and why"."""
    if says(s, w - 1, "the a an its their") and not tagged(s, w + 1, tag.PRONOUN | tag.FINITE):
        return True
    if says(s, w, "who what") and says(s, w + 1, "'s") and s[w].word == s[min(w + 2, len(s) - 1)].word:
        return True
    if says(s, w - 1, "'s") and w >= 2 and s[w].word == s[w - 2].word:
        return True
    if says(s, w - 2, "know") and says(s, w - 1, "-"):
        return True
    if says(s, w + 1, "-") and says(s, w + 2, "to tos if ifs"):
        return True
    if says(s, w, "how") and says(s, w - 1, "know"):
        return tagged(s, w - 2, tag.ADJECTIVE | tag.POSSESSIVE) or says(s, w - 2, "the") or says(s, w + 1, "of")
    return says(s, w, "who") and tagged(s, w, tag.NAME)


@kernel
def is_initial(s: Array, start: int) -> bool:
    """Return whether a phrase starts an utterance, ignoring openers such as "but" and "well"."""
    i = start - 1
    while says(s, i, OPENERS) or tagged(s, i, tag.INTERJECTION) or (tagged(s, i, tag.COMMA) and i < start - 1):
        i -= 1
    if tagged(s, i, tag.COMMA):
        return says(s, i - 1, OPENERS) or says(s, i - 1, REPORTING) or tagged(s, i - 1, tag.INTERJECTION)
    is_conjoined = i < start - 1 and says(s, i + 1, ", but")
    return is_conjoined or tagged(s, i, tag.PUNCTUATION | tag.EDGE)


@kernel
def _is_discourse_marker(s: Array, governor: int, is_lone_what: bool) -> bool:
    """Return whether the phrase is a formula such as "Guess what", "You know what?" or "I'll tell you what"."""
    before = governor - 1
    is_unembedded = not tagged(s, skip(s, before, tag.ADVERB, -1), tag.TO | tag.MODAL) and not says(s, before, NEGATION)
    if says(s, governor, "guess"):
        return is_unembedded and (is_lone_what or says(s, governor + 2, "else"))
    if says(s, governor, "know"):
        is_addressed = says(s, before, "you ya y'") or tagged(s, before, tag.PUNCTUATION | tag.EDGE)
        return is_addressed and (is_lone_what or says(s, governor + 2, "else"))
    is_offer = says(s, before, "i 'll will") or tagged(s, before, tag.PUNCTUATION | tag.EDGE)
    return is_lone_what and says(s, governor, "tell") and says(s, governor + 1, "you ya ye") and is_offer


@kernel
def _is_in_situ(s: Array, w: int, end: int, governor: int) -> bool:
    """Return whether the phrase belongs to the verb: "You said *what*?", "who told *whom*", "what to do *where*"."""
    if wh_type(s, w) == WHY or governor > w:
        return False
    clause_start = seek(s, governor, tag.BREAK | tag.CONJUNCTION, -1) + 1
    is_hedged = False
    for i in range(clause_start, governor):
        is_hedged |= says(s, i, NEGATION) or (tagged(s, i, tag.TO | tag.MODAL) and says(s, i + 1, STRONG_EMBEDDERS))
    clause_start = skip(s, clause_start, tag.QUOTE | tag.ADVERB, 1)
    if clause_start == governor and says(s, w, "what who") and tagged(s, end, tag.QUESTION):
        return True  # "Knew what?"
    if says(s, governor, KNOWING):
        return False
    subject = skip(s, governor - 1, tag.VERB | tag.TO | tag.ADVERB, -1)
    is_argument = wh_type(s, w) in (WHAT, WHO, WHICH)
    is_direct = subject == governor - 1 or not is_hedged  # not "a man who would not say what"
    has_wh_subject = says(s, subject, "who") or says(s, subject - 1, "which")
    is_multiple_question = has_wh_subject and is_argument and is_direct and not says(s, governor, STRONG_EMBEDDERS)
    if says(s, subject, "what") or is_multiple_question:
        return True
    if is_hedged or says(s, governor, STRONG_EMBEDDERS) or not tagged(s, end, tag.QUESTION):
        return False
    is_inverted = clause_start < governor and tagged(s, clause_start, tag.VERB)
    return not is_inverted and (is_argument or tagged(s, governor, tag.TENSED))
