"""Which sentences of unparsed text are worth parsing. It may only err towards parsing: `detection` decides."""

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
_LISTS = ("EMBEDDERS", "TAKES_OBJECT", "UNSETTLED", "OPENERS", "PIED_PIPED", "PRECISION")


@lru_cache(maxsize=100_000)
def _lists(word: str) -> frozenset[str]:
    return frozenset(name for name in _LISTS if lookup(getattr(lexicon, name), code(word)))


def _is_word(token: str) -> bool:
    return token[-1].isalnum() or token[0].isalnum()


def _words(tokens: list[str]) -> list[str]:
    """Up to the first punctuation mark other than a quote."""
    return list(takewhile(_is_word, (token for token in tokens if token not in "\"'“”‘’$%*_")))


def may_be_sluice(before: str, wh: str, after: str) -> bool:
    """For a WH-word with the text on either side of it in its sentence, all in lower case."""
    left = [plain(token.upper()).lower() for token in rough_tokens(before[-70:].replace("’", "'"))[::-1]]
    right = [plain(token.upper()).lower() for token in rough_tokens(after[:110].replace("’", "'"))]
    leading, trailing = _words(left), _words(right)
    own = list(takewhile(lambda word: word not in _JOINTS, trailing))  # the rest of the phrase, or its clause
    ending = next((token for token in right if not _is_word(token) and token not in "\"'“”‘’"), ".")
    clause = not _CLAUSE_WORDS.isdisjoint(own) or (len(own) > 1 and own[0] in ("to", "'s"))
    clause = (clause or (len(own) > 1 and own[0] in _SUBJECTS)) and right[0] not in '"”'
    if not clause and (_is_embedded(leading) or (wh == "why" and leading)):
        return True
    if not trailing and ending in "?.!":
        return True  # a root sluice, or a look-alike
    lead = list(takewhile(lambda word: word not in _JOINTS, leading))
    opens_quote = any(token in "\"“‘'" for token in left[:3])
    if not opens_quote and not all(_lists(word) & {"OPENERS", "PIED_PIPED", "PRECISION"} for word in lead):
        return not clause and len(own) < 4 and ending == "?"
    if own[:1] == ["about"] or (not clause and ("?" in right[: len(trailing) + 3] or (len(own) < 4 and ending != ","))):
        return len(own) < 9
    if (
        wh in ("who", "which", "whose", "whom", "where")
        and left[: len(lead) + 1][-1:] == [","]
        and len(lead) == len(leading)
    ):
        return False  # a relative clause
    # "Why is unclear", "How much, he would not say"
    closing = (
        word
        for word, following in zip(right[:14], [*right[1:], "."], strict=False)
        if not _is_word(following) or following in ("yet", "but", "either")
    )
    negated = not {"n't", "not", "no", "nobody", "never", "declined", "refused"}.isdisjoint(right[:14])
    return any("UNSETTLED" in _lists(word) or (negated and "EMBEDDERS" in _lists(word)) for word in closing)


def _is_embedded(leading: list[str]) -> bool:
    """`leading` has the words before the WH-word, nearest first."""
    if any("EMBEDDERS" in _lists(word) for word in leading[:4]):
        return True
    return any("TAKES_OBJECT" in _lists(word) for word in leading[:7])
