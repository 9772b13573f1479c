"""This module converts between Penn Treebank tokens and ordinary writing."""

import re
from collections.abc import Sequence
from itertools import pairwise

BRACKET_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES = BRACKET_ESCAPES | {"``": '"', "''": '"', "`": "'"}
CLITIC, OPENING, CLOSING = r"n['’]t|['’](?:s|re|ve|ll|d|m)", r"[`“‘$(\[{]", r"''|[”%)\]}]|[.,;:?!…]+"
_NO_SPACE_BEFORE = re.compile(rf"{CLITIC}|{CLOSING}|[-'’]|-R[RSC]B-", re.IGNORECASE)
_NO_SPACE_AFTER = re.compile(rf"{OPENING}|``|-|-L[RSC]B-")
SPLIT_WORD = re.compile(
    r" (?:(?<=\b[Cc]an )(?=not\b(?! only))|(?<=\b(?:[Gg]on|[Ww]an) )(?=na\b)|(?<=\b[Gg]ot )(?=ta\b))"
)
_SECOND_HALVES = {"na", "ta", "NA", "TA"}
ALPHANUMERIC_WORD = re.compile(r"[^\W_]+")  # what counts as a word when two texts are compared


def unescape_token(token: str) -> str:
    """Return a token without Penn's escapes: `-LRB-` becomes `(`, and Penn's quotes become straight ones."""
    return _ESCAPES.get(token) or unescaped(token)


def unescaped(text: str) -> str:
    """Remove the backslash that Penn puts before a slash or an asterisk."""
    return text.replace("\\/", "/").replace("\\*", "*")


def spaces_after(tokens: Sequence[str]) -> list[bool]:
    """Return, for each token, whether a writer would put a space after it."""
    spaces = [True] * (len(tokens) - 1) + [False] * bool(tokens)
    # An unpaired quote near the end closes a quotation that an earlier sentence opened.
    in_quote = tokens.count('"') % 2 == 1 and tokens[0] != '"' and '"' in tokens[-2:]
    for i, token in [(i, token) for i, token in enumerate(tokens) if not token.isalnum()]:
        if i and (_NO_SPACE_BEFORE.fullmatch(token) or (token == '"' and in_quote)):
            spaces[i - 1] = False
        if _NO_SPACE_AFTER.fullmatch(token) or (token == '"' and not in_quote):
            spaces[i] = False
        if token == '"':
            in_quote = not in_quote
    return spaces


def spaces_in_tokenized(tokens: Sequence[str], has_offsets: bool) -> list[bool]:
    """Do as `spaces_after`, and rejoin "gon na". Corpora with offsets keep compounds whole, so "-" is a dash."""
    spaces = spaces_after(["--" if has_offsets and token == "-" else token for token in tokens])
    for i, (first, second) in enumerate(pairwise(tokens)):
        if second in _SECOND_HALVES and (first + second).lower() in ("gonna", "wanna", "gotta"):
            spaces[i] = False
    return spaces


def detokenize(tokens: Sequence[str]) -> str:
    pairs = zip(map(unescape_token, tokens), spaces_after(tokens), strict=True)
    return "".join(f"{token} " if spaced else token for token, spaced in pairs)
