"""Which sentences of unparsed text are worth parsing. It may only err towards parsing: `classify` decides."""

import re
from functools import lru_cache
from itertools import takewhile

from miner.syntax import lexicon
from miner.syntax.codes import code, lookup
from miner.syntax.spelling import plain, rough_tokens

# With the endings that tokenizers split off even without an apostrophe
WH_WORD = re.compile(rf"(?<![a-z])(?:{lexicon.WH_FORMS.replace(' ', '|')})(?=(?:s|d|ll|re|ve)?(?![a-z]))")
_CLAUSE_WORDS = frozenset(
    "i he she we they is was are were am 're 'm 'll 've 'd will would has have had do did does can could should "
    "might must wo ca".split()
)
_SUBJECTS = frozenset("the a an his her their its our my your it you this that these those there".split())
_JOINTS = frozenset("and or but nor because though although until since except".split())
_ADVERBS = frozenset(
    "not else yet either now then anymore too again even out down all as for sure is was remains still here soon ever "
    "never also so quite already later first today anyway well enough".split()
)
_NEGATIVES = frozenset("n't not no nobody never declined refused".split())
_LISTS = ("EMBEDDERS", "DITRANSITIVES", "UNSETTLED", "OPENERS", "PIED_PIPED", "PRECISION")
_QUOTES = frozenset("\"'“”‘")


@lru_cache(maxsize=100_000)
def _lists(word: str) -> frozenset[str]:
    return frozenset(name for name in _LISTS if lookup(getattr(lexicon, name), code(word)))


def _is_word(token: str) -> bool:
    return token[-1].isalnum() or token[0].isalnum()


def _tokens(text: str) -> list[str]:
    return [plain(token.upper()).lower() for token in rough_tokens(text.replace("’", "'"))]


def _words(tokens: list[str]) -> list[str]:
    """Up to the first punctuation mark other than a quote."""
    return list(takewhile(_is_word, (token for token in tokens if token not in _QUOTES and token not in "$%*")))


def _before_joint(words: list[str]) -> list[str]:
    return list(takewhile(lambda word: word not in _JOINTS, words))


def _is_adverbial(word: str) -> bool:
    return word in _ADVERBS or word.endswith("ly") or bool(_lists(word) & {"PIED_PIPED", "PRECISION"})


def may_be_sluice(before: str, wh: str, after: str) -> bool:
    """For a WH-word with the text on either side of it in its sentence, all in lower case."""
    left, right = _tokens(before)[::-1], _tokens(after)
    leading, trailing = _words(left), _words(right)
    own = _before_joint(trailing)  # the rest of the phrase, or its clause
    ending = next((token for token in right if not _is_word(token) and token not in _QUOTES), ".")
    bare = not _is_clause(wh, own) or right[0] in _QUOTES
    if bare and (_is_embedded(leading) or (wh == "why" and leading)):
        return True
    if bare and (ending == "?" or (not trailing and ending in ".!")):
        return True  # a root sluice, or a look-alike
    lead = _before_joint(leading)
    if _QUOTES.isdisjoint(left[:3]) and not all(_lists(word) & {"OPENERS", "PIED_PIPED", "PRECISION"} for word in lead):
        return False
    if lead == leading and left[len(lead) : len(lead) + 1] == [","] and "?" not in right[:5]:
        return False  # a relative or adverbial clause
    short = bare and len(own) < 4 and lead == leading and (ending != "," or "?" in right[: len(own) + 3])
    return short or own[:1] == ["about"] or _is_embedded_after(right[:14])


def _is_clause(wh: str, own: list[str]) -> bool:
    if not own or own[0] in ("come", "so"):
        return False
    if not _CLAUSE_WORDS.isdisjoint(own) or (len(own) > 1 and own[0] in ("to", "'s")):
        return True
    if wh in ("why", "who", "whom", "when", "where"):  # these take no noun
        return not _is_adverbial(own[0])
    pairs = zip([wh, *own], own, strict=False)
    subject = any(b in _SUBJECTS and not _is_adverbial(a) and not (wh == "how" and b in ("a", "an")) for a, b in pairs)
    return subject or (wh != "how" and own[0].endswith("ed") and len(own) > 2)


def _is_embedded(leading: list[str]) -> bool:
    """`leading` has the words before the WH-word, nearest first."""
    for n, word in enumerate(leading[:7]):
        if "EMBEDDERS" in _lists(word):
            between = leading[:n]
            if "DITRANSITIVES" in _lists(word) or between[-1:] == ["to"] or all(map(_is_adverbial, between)):
                return True
    return False


def _is_embedded_after(right: list[str]) -> bool:
    """ "Why is unclear", "How much, he would not say"."""
    wanted = {"UNSETTLED"} if _NEGATIVES.isdisjoint(right) else {"UNSETTLED", "EMBEDDERS"}
    pairs = zip(right, [*right[1:], "."], strict=False)
    return any(
        _lists(word) & wanted and (not _is_word(then) or then in _JOINTS or then in _ADVERBS) for word, then in pairs
    )
