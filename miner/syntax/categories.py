"""This module gives tokens categories, numbered below 64, for decision trees. Such features are named `*_kind`."""

from miner.jit import Array, kernel
from miner.syntax import tag
from miner.syntax.codes import lookup, table
from miner.syntax.tokens import skip

# Models store these numbers, so never reorder the groups.
_FUNCTION_WORDS = (
    "but yet|and|or nor|though although|because since|if unless|when whenever after before once until|as while|that|"
    "who which whose whom|why|what how where whether|to|i|we|you|he she|they|it|there this|the|a an|so then|"
    ",|-- — – -|: ;|-LRB- (|-RRB- )|`` ` “|'' ” ' \"|.|?|! ... …|not n't no never|oh well yes yeah okay hey|"
    "said says say saying|know knows knew|understand see explain figure"
)
_WORD_KINDS = table(dict(enumerate(_FUNCTION_WORDS.split("|"), 1)))
QUESTION_MARK_KIND = _FUNCTION_WORDS.split("|").index("?") + 1
_FIRST_TAG_KIND = 39  # Tags are numbered after the groups above.


def is_categorical(name: str) -> bool:
    return name.endswith("_kind")


@kernel
def kind_of(s: Array, i: int) -> int:
    """Return a function word's group, another token's tag (one for all punctuation), or 0 outside the sentence."""
    if not 0 <= i < len(s):
        return 0
    return lookup(_WORD_KINDS, s[i].word) or _FIRST_TAG_KIND + bit_number(min(s[i].tag, tag.COMMA))


@kernel
def final_kind(s: Array) -> int:
    """Return the category of the sentence's last token, not counting closing quotes or brackets."""
    return kind_of(s, skip(s, len(s) - 1, tag.QUOTE | tag.CLOSE, -1))


@kernel
def bit_number(flag: int) -> int:
    number = 0
    while flag > 1:
        flag, number = flag >> 1, number + 1
    return number
