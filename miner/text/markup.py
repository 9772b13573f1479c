"""Remove the markup that any running text may have: entities, HTML, Markdown, disfluency codes and colour codes."""

import html
import re
from html.entities import html5

from miner.io.decoding import COLOUR
from miner.text.prose import Prose

HTML_BLOCKS = frozenset(
    """html body header footer main article section aside div p blockquote center hr h1 h2 h3 h4 h5 h6 ul ol li dl dt dd
    table tbody thead tr td th caption figure figcaption form label address details summary pre""".split()
)
HTML_INLINE = frozenset("a abbr b big cite code em font i mark q s small span strike strong sub sup tt u wbr".split())
_ESCAPED_BREAK = re.compile(
    r"\\(?:(?P<path>(?<=\b[A-Z]:\\)\S*+)|\\?(?:r\\\\?)?n(?<!\s\\n(?=[a-z]))(?!\"(?:\)|, )))"
)  # not in "\noindent", or in code such as printf("why\n")
PAREN_CODE = re.compile(r"<(\$\$)?paren>")  # the Penn historical corpora write round brackets so
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w{2,31};)")  # some are escaped twice
_NOT_PROSE = re.compile(r"<(?:!--[^<>]*-->|(script|style|pre(?=><code))\b(?:[^<]|<(?!/?\1))*+</\1>)", re.IGNORECASE)
_TAG = re.compile(
    r"""<(?P<slash>/?)(?P<name>[A-Za-z]\w*)(?P<values>(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'|[^\s<>]+))*+)\s*/?>"""
)
LINK_TARGET = r"\((?:[^\s()]|\([^\s()]*+\))*+(?: \"[^\"\n]*+\")?\)"
# The target must look like an address: "[it](laughs)" is not a link.
_LINK = re.compile(rf"\[(?P<kept>[^\[\]\n]*+)\](?=\((?:\w+:|[/#.]|[\w%-]++[./]\w)){LINK_TARGET}")
# Each pattern starts with a literal character, which `re` searches for fastest.
_LINE_MARKS = {
    ">": re.compile(r">(?<![^\r\n]>)[> ]*"),
    "#": re.compile(r"#(?<![^\r\n]#)#{0,5} "),
}
_EMPHASIS = {
    mark: re.compile(
        rf"[{mark}](?<![\w{mark}].)[{mark}]{{0,2}}+(?P<kept>(?!\s)[^{mark}]{{1,2000}}+)(?<!\s)[{mark}]{{1,3}}+(?!\w)"
    )
    for mark in "_*~"
}
_DISFLUENCY = {  # Switchboard's: "{F Uh, } [ we, + we ] left. /"
    "}": re.compile(r"\{[ACDEF] (?P<kept>[^{}]*+)\}"),
    "+": re.compile(r"\[ [^\[\]+]*+\+ (?P<kept>[^\[\]]*+)\]"),
    " /": re.compile(r" /(?P<kept>)(?:(?<=[,.?] /)(?= )|(?=[\r\t ]*+(?:\n|$)))"),
}


def without_markup(text: str | Prose) -> Prose:
    """Remove all kinds of markup. Each is first looked for by one character, which is by far the quickest search."""
    prose = Prose(text) if isinstance(text, str) else text
    if "\x1b" in prose.text:
        prose = prose.sub(COLOUR, "")
    if "\\" in prose.text:
        prose = prose.edited((*mark.span(), "\n") for mark in _ESCAPED_BREAK.finditer(prose.text) if not mark["path"])
    prose = without_entities(prose)  # first, since Reddit and WikiExtractor escape their markup
    if "<" in prose.text:
        prose = prose.sub(_NOT_PROSE, " ").sub(PAREN_CODE, round_bracket).sub(_TAG, _tag_replacement)
    for mark, pattern in _LINE_MARKS.items():
        prose = prose.sub(pattern, "") if mark in prose.text else prose
    for mark, pattern in {"]": _LINK, **_EMPHASIS, **_DISFLUENCY}.items():
        prose = prose.keep_group(pattern) if mark in prose.text else prose
    return prose


def without_entities(prose: Prose) -> Prose:
    return prose.sub(_ENTITY, _entity_replacement) if "&" in prose.text else prose


def round_bracket(code: re.Match[str]) -> str:
    return ")" if code[1] else "("


def _entity_replacement(entity: re.Match[str]) -> str:
    is_known = entity[1].startswith("#") or entity[1] in html5
    return html.unescape(f"&{entity[1]}") if is_known else entity[0].replace("&amp;", "&")


def _tag_replacement(tag: re.Match[str]) -> str:
    """Return the white space that a tag stands for. What may be no tag, such as newswire's "<Acme>", is kept."""
    name = tag["name"].lower()
    if name in HTML_BLOCKS:
        return "\n\n"
    if name == "br":
        return "\n"
    if name in HTML_INLINE:
        return ""
    return " " if tag["slash"] or tag["values"] or tag["name"].islower() else tag[0]
