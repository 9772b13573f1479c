"""Sort the WH-phrases of sentences into overt ones, sluices and look-alikes."""

import numpy as np

from miner.detection.ellipsis import awaits_clause, is_bare, last_conjunct, shares_clause
from miner.detection.governors import embedder, embedder_after, overt_governor
from miner.detection.phrases import HOW_ADJECTIVE, WHAT, WHICH, WHO, WHY, phrase_end, phrase_start, wh_type
from miner.jit import Array, allocating_kernel, item_type, kernel
from miner.syntax import tag
from miner.syntax.lexicon import KNOWING, NEGATION, OPENERS, REPORTING, STRONG_EMBEDDERS, VOCATIVES, WH_WORDS
from miner.syntax.tokens import says, seek, skip, tagged

PHRASE_KINDS = (
    "overt",
    "embedded",
    "root",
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
OVERT, EMBEDDED, ROOT, SHARED, NO_MATTER, MARKER, IDIOM, ABOUT, NAME, IN_SITU, ECHO, EXCLAMATIVE, COPULAR, FRAGMENT = (
    range(len(PHRASE_KINDS))
)
PHRASE = item_type(
    sentence=np.int64,
    start=np.int64,
    end=np.int64,
    wh=np.int64,  # its place in WH_TYPES
    kind=np.int64,  # its place in PHRASE_KINDS
    governor=np.int64,  # a token, or -1
    lemma=np.int64,  # the governor's code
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
        covered = 0
        for w in range(len(s)):
            if w >= covered and says(s, w, WH_WORDS):
                phrase = phrases[count]
                phrase.sentence, phrase.wh, phrase.start = n, wh_type(s, w), phrase_start(s, w)
                phrase.kind, phrase.end, phrase.governor = _classify(s, w, phrase.start)
                phrase.lemma = s[phrase.governor].lemma if phrase.governor >= 0 else 0
                if phrase.kind != OVERT and phrase.kind != SHARED:
                    covered = phrase.end
                count += 1
    return phrases[:count]


def is_sluice(phrases: Array) -> Array:
    return (phrases["kind"] == EMBEDDED) | (phrases["kind"] == ROOT)


def is_overt(phrases: Array) -> Array:
    """Those that count towards PMI. In "when and where it happened", both phrases have their clause spelled out."""
    return ((phrases["kind"] == OVERT) | (phrases["kind"] == SHARED)) & (phrases["governor"] >= 0)


def is_lookalike(phrases: Array) -> Array:
    return phrases["kind"] >= SHARED


@kernel
def _classify(s: Array, w: int, start: int) -> tuple[int, int, int]:
    """The kind, end and governor of the phrase whose WH-word is at w."""
    if _is_name(s, w):
        return NAME, w + 1, -1
    if says(s, w, "what how") and says(s, w + 1, "about of") and not tagged(s, w + 2, tag.BREAK) and _is_initial(s, w):
        return ABOUT, w + 2, -1
    end = phrase_end(s, w)
    governor = embedder(s, start, end)
    final_what = says(s, w, "what") and start == w and tagged(s, end, tag.BREAK)
    if final_what and _is_discourse_marker(s, governor, end == w + 1):
        return MARKER, end, governor
    last, last_end = last_conjunct(s, w, end)
    if last != w:
        after = max(governor, embedder_after(s, start, last_end))
        if after >= last_end or (is_bare(s, last, last_end, governor) and not awaits_clause(s, end, last, last_end)):
            end, governor = last_end, after
        elif shares_clause(s, w, end, last):
            return SHARED, end, overt_governor(s, last, last_end)
    if governor < end and not is_bare(s, w, end, governor) and not _is_short_question(s, start, end):
        predicate = overt_governor(s, w, end)
        if predicate < 0 and says(s, w, "why") and _is_initial(s, start):
            return FRAGMENT, end, predicate  # "Why me?"
        return OVERT, end, predicate
    return _classify_bare(s, w, start, end, governor), end, governor


@kernel
def _classify_bare(s: Array, w: int, start: int, end: int, governor: int) -> int:
    plain_what = says(s, w, "what") and end - start == 1
    if says(s, governor, "matter") and says(s, governor - 1, "no"):
        return NO_MATTER
    if says(s, w, "how") and says(s, governor, KNOWING) and says(s, governor - 2, "way best as"):
        return IDIOM  # "the only way he knows how"
    if governor >= 0:
        return IN_SITU if _is_in_situ(s, w, end, governor) else EMBEDDED
    if plain_what and says(s, w - 1, "so now then or and"):
        return IDIOM
    if says(s, skip(s, start - 1, tag.ADVERB | tag.QUOTE, -1), "is 's s was") and not tagged(s, end, tag.QUESTION):
        return COPULAR  # "That's why."
    if not _is_initial(s, start) and not (tagged(s, start - 1, tag.COMMA) and tagged(s, end, tag.QUESTION)):
        return IN_SITU
    if plain_what or (says(s, w, "what") and says(s, w + 1, VOCATIVES)):
        return ECHO
    if tagged(s, skip(s, end, tag.QUOTE, 1), tag.QUESTION) or _is_short_question(s, start, end):
        return ROOT
    if wh_type(s, w) == WHY and tagged(s, end, tag.STOP) and not says(s, end, "... …"):
        return ROOT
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
def _is_initial(s: Array, start: int) -> bool:
    """At the start of an utterance, but for words such as "but" and "well"."""
    i = start - 1
    while says(s, i, OPENERS) or tagged(s, i, tag.INTERJECTION) or (tagged(s, i, tag.COMMA) and i < start - 1):
        i -= 1
    if tagged(s, i, tag.COMMA):
        return says(s, i - 1, OPENERS) or says(s, i - 1, REPORTING) or tagged(s, i - 1, tag.INTERJECTION)
    conjoined = i < start - 1 and says(s, i + 1, ", but")
    return conjoined or tagged(s, i, tag.PUNCTUATION | tag.EDGE)


@kernel
def _is_short_question(s: Array, start: int, end: int) -> bool:
    """ "Why, John?" and "How, exactly?"."""
    aside = tagged(s, end + 1, tag.NAME | tag.ADVERB) or says(s, end + 1, "sir then though")
    return tagged(s, end, tag.COMMA) and aside and tagged(s, end + 2, tag.QUESTION) and _is_initial(s, start)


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
