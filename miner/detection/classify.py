"""The WH-phrases of sentences, each with what it would be as a sluice and what it is otherwise."""

import numpy as np

from miner.detection.embedded import question_embedder
from miner.detection.governors import embedder, overt_governor
from miner.detection.phrases import HOW_ADJECTIVE, WHAT, WHICH, WHO, WHY, phrase_end, phrase_start, wh_type
from miner.detection.remnants import after_tail, last_conjunct, remnant_end, shares_clause
from miner.detection.suggest import is_suggested
from miner.jit import Array, Fields, allocating_kernel, item_type, kernel
from miner.syntax import tag
from miner.syntax.lexicon import KNOWING, NEGATION, OPENERS, REPORTING, STRONG_EMBEDDERS, VOCATIVES, WH_WORDS
from miner.syntax.tokens import says, seek, skip, tagged

# The detector stores these numbers, so never reorder them.
PHRASE_KINDS = (
    "overt",
    # Look-alikes
    "shared clause",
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
OVERT, SHARED, NO_MATTER, MARKER, IDIOM, ABOUT, NAME, IN_SITU, ECHO, EXCLAMATIVE, COPULAR, FRAGMENT = range(
    len(PHRASE_KINDS)
)
PHRASE = item_type(
    sentence=np.int64,
    word=np.int64,  # the WH-word
    start=np.int64,
    end=np.int64,  # of a suggested one, as a remnant
    wh=np.int64,  # its place in WH_TYPES
    is_suggested=np.bool_,
    leader=np.int64,  # the number of the phrase whose remnant it would be part of; usually its own
    kind=np.int64,  # its place in PHRASE_KINDS, unless it is judged a sluice
    predicate=np.int64,  # of its clause, or -1
    lemma=np.int64,  # the predicate's code
    embedder=np.int64,  # of an overt embedded question, or -1
)


@allocating_kernel
def find_phrases(tokens: Array, starts: Array) -> Array:
    """The WH-phrases, PHRASE[k], of the sentences tokens[starts[n]:starts[n + 1]]."""
    most = 0
    for i in range(len(tokens)):
        if says(tokens, i, WH_WORDS):
            most += 1
    phrases = np.empty(most, PHRASE)
    count = 0
    for n in range(len(starts) - 1):
        s = tokens[starts[n] : starts[n + 1]]
        leader = covered = 0
        for w in range(len(s)):
            if not says(s, w, WH_WORDS) or (w < covered and phrases[leader].kind > SHARED):
                continue
            phrase = phrases[count]
            phrase.sentence, phrase.word, phrase.is_suggested = n, w, w >= covered and is_suggested(s, w)
            _describe(phrase, s)
            if w >= covered:
                leader, covered = count, phrase.end
            phrase.leader = leader
            count += 1
    return phrases[:count]


@kernel
def _describe(phrase: Fields, s: Array) -> None:
    w = phrase.word
    phrase.wh, phrase.start = wh_type(s, w), phrase_start(s, w)
    phrase.kind, phrase.end, phrase.predicate = _classify(s, w, phrase.start)
    phrase.lemma = s[phrase.predicate].lemma if phrase.predicate >= 0 else 0
    phrase.embedder = question_embedder(s, w, phrase.start, phrase.predicate) if phrase.predicate >= 0 else -1
    if phrase.is_suggested and phrase.kind not in (NAME, ABOUT):
        phrase.end = remnant_end(s, w, phrase.start)


@kernel
def _classify(s: Array, w: int, start: int) -> tuple[int, int, int]:
    """The kind, end and predicate of the phrase whose WH-word is at w, supposing that it is no sluice."""
    if _is_name(s, w):
        return NAME, w + 1, -1
    if says(s, w, "what how") and says(s, w + 1, "about of") and not tagged(s, w + 2, tag.BREAK) and is_initial(s, w):
        return ABOUT, w + 2, -1
    end = phrase_end(s, w)
    is_set_off = tagged(s, skip(s, end, tag.QUOTE, 1), tag.BREAK)
    if is_set_off and says(s, start - 1, "matter") and says(s, start - 2, "no"):
        return NO_MATTER, end, -1
    if is_set_off and says(s, start, "what") and _is_discourse_marker(s, embedder(s, start, end), end == w + 1):
        return MARKER, end, -1
    last, last_end = last_conjunct(s, w, end)
    if last != w and shares_clause(s, w, end, last) and overt_governor(s, last, last_end) >= 0:
        return SHARED, end, overt_governor(s, last, last_end)
    predicate = overt_governor(s, w, end)
    if tagged(s, skip(s, after_tail(s, end), tag.QUOTE, 1), tag.FINAL) or (is_set_off and predicate < 0):
        return _classify_bare(s, w, start, end), end, -1
    if predicate < 0 and says(s, w, "why") and is_initial(s, start):
        return FRAGMENT, end, -1  # "Why me?"
    return OVERT, end, predicate


@kernel
def _classify_bare(s: Array, w: int, start: int, end: int) -> int:
    plain_what, governor = says(s, w, "what") and end - start == 1, embedder(s, start, end)
    if governor >= 0:
        return IN_SITU if _is_in_situ(s, w, end, governor) else FRAGMENT
    if plain_what and says(s, w - 1, "so now then or and"):
        return IDIOM
    if says(s, skip(s, start - 1, tag.ADVERB | tag.QUOTE, -1), "is 's s was") and not tagged(s, end, tag.QUESTION):
        return COPULAR  # "That's why."
    if not is_initial(s, start) and not (tagged(s, start - 1, tag.COMMA) and tagged(s, end, tag.QUESTION)):
        return IN_SITU
    if plain_what or (says(s, w, "what") and says(s, w + 1, VOCATIVES)):
        return ECHO
    return EXCLAMATIVE if wh_type(s, w) in (HOW_ADJECTIVE, WHAT) and says(s, end, "! .") else FRAGMENT


@kernel
def _is_name(s: Array, w: int) -> bool:
    """ "know-how", "who's who", "the WHO", "the how and the why"."""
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
    """At the start of an utterance, but for words such as "but" and "well"."""
    i = start - 1
    while says(s, i, OPENERS) or tagged(s, i, tag.INTERJECTION) or (tagged(s, i, tag.COMMA) and i < start - 1):
        i -= 1
    if tagged(s, i, tag.COMMA):
        return says(s, i - 1, OPENERS) or says(s, i - 1, REPORTING) or tagged(s, i - 1, tag.INTERJECTION)
    conjoined = i < start - 1 and says(s, i + 1, ", but")
    return conjoined or tagged(s, i, tag.PUNCTUATION | tag.EDGE)


@kernel
def _is_discourse_marker(s: Array, governor: int, plain_what: bool) -> bool:
    """ "Guess what", "You know what?", "I'll tell you what"."""
    before = governor - 1
    unembedded = not tagged(s, skip(s, before, tag.ADVERB, -1), tag.TO | tag.MODAL) and not says(s, before, NEGATION)
    if says(s, governor, "guess"):
        return unembedded and (plain_what or says(s, governor + 2, "else"))
    if says(s, governor, "know"):
        addressee = says(s, before, "you ya y'") or tagged(s, before, tag.PUNCTUATION | tag.EDGE)
        return addressee and (plain_what or says(s, governor + 2, "else"))
    offers = says(s, before, "i 'll will") or tagged(s, before, tag.PUNCTUATION | tag.EDGE)
    return plain_what and says(s, governor, "tell") and says(s, governor + 1, "you ya ye") and offers


@kernel
def _is_in_situ(s: Array, w: int, end: int, governor: int) -> bool:
    """The phrase is the verb's own object: "You said *what*?", "who told *whom*", "what to expect *where*"."""
    if wh_type(s, w) == WHY or governor > w:
        return False
    first = seek(s, governor, tag.BREAK | tag.CONJUNCTION, -1) + 1
    hedged = False
    for i in range(first, governor):
        hedged |= says(s, i, NEGATION) or (tagged(s, i, tag.TO | tag.MODAL) and says(s, i + 1, STRONG_EMBEDDERS))
    first = skip(s, first, tag.QUOTE | tag.ADVERB, 1)
    if first == governor and says(s, w, "what who") and tagged(s, end, tag.QUESTION):
        return True  # "Knew what?"
    if says(s, governor, KNOWING):
        return False
    subject = skip(s, governor - 1, tag.VERB | tag.TO | tag.ADVERB, -1)
    argument = wh_type(s, w) in (WHAT, WHO, WHICH)
    plain = subject == governor - 1 or not hedged  # not "a man who would not say what"
    questioned = says(s, subject, "who") or says(s, subject - 1, "which")
    if says(s, subject, "what") or (questioned and argument and plain and not says(s, governor, STRONG_EMBEDDERS)):
        return True
    if hedged or says(s, governor, STRONG_EMBEDDERS) or not tagged(s, end, tag.QUESTION):
        return False
    inverted = first < governor and tagged(s, first, tag.VERB)
    return not inverted and (argument or tagged(s, governor, tag.TENSED))
