"""Between Penn Treebank tokens and ordinary writing."""

import re
from collections.abc import Sequence
from itertools import pairwise

_PLAIN = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_PLAIN |= {"``": '"', "''": '"', "`": "'"}
CLITIC, OPENING, CLOSING = r"n['’]t|['’](?:s|re|ve|ll|d|m)", r"[`“‘$(\[{]", r"''|[”%)\]}]|[.,;:?!…]+"
_CLINGS_LEFT = re.compile(rf"{CLITIC}|{CLOSING}|[-'’]|-R[RSC]B-", re.IGNORECASE)
_CLINGS_RIGHT = re.compile(rf"{OPENING}|``|-|-L[RSC]B-")
SPLIT_WORD = re.compile(
    r" (?:(?<=\b[Cc]an )(?=not\b(?! only))|(?<=\b(?:[Gg]on|[Ww]an) )(?=na\b)|(?<=\b[Gg]ot )(?=ta\b))"
)
_TOKEN = re.compile(
    r"-[LR][RSC]B-|``|''|\.\.+|--+|(?:[A-Za-z]\.){2,}|\b(?:Mr|Mrs|Ms|Dr|St|Jr|Inc|Corp|Co)\.|\w+?(?=n['’]t\b)|n['’]t\b"
    r"|['’](?:s|re|ve|ll|d|m)\b|\w+(?:(?:[-&/]|(?<=\d)[.,:](?=\d))\w+)*|\S",
    re.IGNORECASE,
)


def plain(token: str) -> str:
    """`-LRB-` is `(`, and Penn's quotes are straight ones."""
    return _PLAIN.get(token) or unescaped(token)


def unescaped(text: str) -> str:
    """Without the backslash that Penn puts before a slash or an asterisk."""
    return text.replace("\\/", "/").replace("\\*", "*")


def spaces_after(tokens: Sequence[str]) -> list[bool]:
    """Whether a writer would put a space after each token."""
    spaces = [True] * len(tokens)
    quoting = tokens.count('"') % 2 == 1 and tokens[0] != '"' and '"' in tokens[-2:]  # since an earlier sentence
    for i, token in enumerate(tokens):
        if i and (_CLINGS_LEFT.fullmatch(token) or (token == '"' and quoting)):
            spaces[i - 1] = False
        if _CLINGS_RIGHT.fullmatch(token) or (token == '"' and not quoting) or i + 1 == len(tokens):
            spaces[i] = False
        if token == '"':
            quoting = not quoting
    return spaces


def writers_spaces(tokens: Sequence[str], has_offsets: bool) -> list[bool]:
    """For a quotation. Corpora with offsets keep hyphenated words whole, so there a lone hyphen is a dash."""
    spaces = spaces_after(["--" if has_offsets and token == "-" else token for token in tokens])
    for i, pair in enumerate(pairwise(tokens)):
        if "".join(pair).lower() in ("gonna", "wanna", "gotta"):
            spaces[i] = False
    return spaces


def written(tokens: Sequence[str]) -> str:
    """Tokens as running text."""
    pairs = zip(map(plain, tokens), spaces_after(tokens), strict=True)
    return "".join(f"{token} " if spaced else token for token, spaced in pairs)


def rough_tokens(text: str) -> list[str]:
    """Penn-style tokens, without a model."""
    return [token for word in text.split() for token in ((word,) if word.isalpha() else _TOKEN.findall(word))]
