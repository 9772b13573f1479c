"""Sentence boundaries in plain text, found without a model so that they are the same whatever gets parsed."""

import re

_ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof st mt ft rev gen col lt sgt capt cmdr adm gov sen rep pres hon jr sr vs v messrs "
    "jan feb aug sept oct nov dec fig vol approx cf".split()
)
_MAY_END_SENTENCE = frozenset("inc corp co ltd bros etc calif fla mass".split())
_STARTERS = frozenset("the he she it they we i but a an why how what who when where this that in there nobody".split())
_LINKS = frozenset("OF ON IN TO BY WITH FROM THAN".split())
_CLOSERS = "\"'”’)\\]"
_BOUNDARY = re.compile(rf"[.?!…]+[{_CLOSERS}]*(?=[^\S\n]+[-\"'`“‘(\[ ]*(\w+))|\n")
_ENDS_SENTENCE = re.compile(rf"[.?!…:][{_CLOSERS} ]*$")
_SPEECH_TAG = re.compile(r"\s*(\w+ ){0,2}(said|says|asked|asks|wondered|cried|replied|demanded)\b ?[.,]", re.IGNORECASE)
_LINE = re.compile(r"[^\r\n]+")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """In text where every line break ends a sentence."""
    edges = [0, *(match.end() for match in _BOUNDARY.finditer(text) if _ends_sentence(text, match)), len(text)]
    return [(start, end) for start, end in zip(edges, edges[1:], strict=False) if text[start:end].strip()]


def line_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _LINE.finditer(text) if not match[0].isspace()]


def _ends_sentence(text: str, match: re.Match[str]) -> bool:
    mark, following, at = match[0], match[1], match.start()
    if mark == "\n":
        return True
    if mark[0] != ".":
        return not following[0].islower() and not (len(mark) > 1 and _SPEECH_TAG.match(text, match.end()))
    if mark.startswith(".."):
        return following.lower() in _STARTERS and not following.islower()
    before = text[max(at - 12, 0) : at].rpartition(" ")[2].lstrip("\"'`“‘([\n").lower()
    if before in _ABBREVIATIONS or (before == "no" and following.isdigit()):
        return False
    if (len(before) == 1 and before.isalpha()) or before[-2:-1] == "." or before in _MAY_END_SENTENCE:
        return following.lower() in _STARTERS and not following.islower()  # initials, "U.S.", "Inc."
    return len(before) > 3 or not following[0].islower() or following in _STARTERS


def unwrapped(text: str) -> str:
    """The same text, character for character, with spaces for the line breaks that only wrap a paragraph."""
    text = text.replace("\r\n", " \n").replace("\r", "\n")
    lines = text.split("\n")
    filled = [n for n, line in enumerate(lines) if line.strip()]
    open_ended = [(n, after) for n, after in zip(filled, filled[1:], strict=False) if not _is_closed(lines[n])]
    if not open_ended:
        return text
    lengths = sorted(len(lines[n].rstrip()) for n in filled)
    width = lengths[min(len(lengths) * 9 // 10, len(lengths) - 1)]

    capitals = text[:10_000].isupper()

    def is_full(n: int, after: int) -> bool:
        """The next line's first word would hardly have fitted."""
        return len(lines[n].rstrip()) + len(lines[after].split(None, 1)[0]) + 1 >= 0.8 * width

    def runs_on(n: int, after: int) -> bool:
        if capitals:
            return not _LINKS.isdisjoint((lines[n].split()[-1], lines[after].split()[0]))
        return lines[after].lstrip()[0].islower()

    wraps = sum(is_full(*pair) and (width >= 30 or runs_on(*pair)) for pair in open_ended if pair[1] == pair[0] + 1)
    adjacent = sum(after == n + 1 for n, after in open_ended)
    cased = not text[:10_000].islower()
    wrapped = wraps >= 0.6 * adjacent if adjacent else cased
    ends = ["\n"] * (len(lines) - 1) + [""]
    for n, after in zip(filled, filled[1:], strict=False):
        if after == n + 1:
            soft = (wrapped and adjacent and is_full(n, after)) or (
                cased and runs_on(n, after) and not _is_closed(lines[n])
            )
        else:
            soft = not adjacent and wrapped and runs_on(n, after) and not _is_closed(lines[n])
        if soft:
            ends[n:after] = " " * (after - n)
    return "".join(line + end for line, end in zip(lines, ends, strict=True))


def _is_closed(line: str) -> bool:
    return bool(_ENDS_SENTENCE.search(line.rstrip()[-8:]))
