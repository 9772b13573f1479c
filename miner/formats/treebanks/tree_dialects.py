"""Switchboard's trees and the historical corpora's, rewritten as plain Penn trees of what was said or written."""

import re
from typing import NamedTuple

from miner.limits import TREE_DEPTH

_MARKS = (b"CODE", b"EDITED", b"-DFL-", b"(IP-", b"(ID ")
_DIALECT = re.compile(rb"\((?:CODE|EDITED|-DFL-|ID|METADATA)\s|\(IP-[A-Z]")
_HISTORICAL = re.compile(rb"\((?:IP-[A-Z]|CP-[A-Z]|ID\s)")
_PIECE = re.compile(r"\(\s*([^\s()]*)(?:\s+([^\s()][^()]*?)\s*\))?|(\))|\S")
_SPEAKER = re.compile(r"Speaker([A-Z])\d*")
_CATEGORY = re.compile(r"-[A-Z]+-|[^-=]*")
_NOT_SAID = frozenset("CODE EDITED -DFL- ID METADATA META REF LB".split())
_PHRASES = {"IP": "S", "CP": "SBAR", "RRC": "S", "QP": "NP", "NUMP": "NP"} | {
    f"W{name}": f"WH{name}" for name in ("NP", "PP", "ADJP", "ADVP")
}
_PENN_TAGS = {
    "NN": "N ONE MAN",
    "NNS": "NS ONES OTHERS",
    "NNP": "NPR",
    "NNPS": "NPRS",
    "PRP": "PRO",
    "PRP$": "PRO$ N$ NS$ NPR$ NPRS$ $",
    "DT": "D Q",
    "CD": "NUM",
    "JJ": "ADJ OTHER SUCH",
    "JJR": "ADJR QR",
    "JJS": "ADJS QS",
    "RB": "ADV ADVR ADVS NEG ALSO ELSE FP",
    "IN": "P C FOR WQ",
    "CC": "CONJ",
    "UH": "INTJ",
    "WRB": "WADV",
    "WP": "WPRO",
    "WP$": "WPRO$",
    "WDT": "WD",
    "MD": "MD0",
    "VB": "BE DO HV VBI BEI DOI HVI",
    "VBD": "BED DOD HVD",
    "VBP": "BEP DOP HVP",
    "VBG": "VAG BAG DAG HAG",
    "VBN": "VAN BEN DAN DON HAN HVN",
}
_TAGS = {own: penn for penn, tags in _PENN_TAGS.items() for own in tags.split()}


class Node(NamedTuple):
    label: str  # as the corpus has it
    brackets: str  # as Penn would


class Rewritten(NamedTuple):
    tree: str  # empty if it has no words
    speaker: str | None  # if it names one
    fields: dict[str, str]  # its ID and METADATA


def has_dialect(content: bytes) -> bool:
    return any(mark in content for mark in _MARKS) and bool(_DIALECT.search(content))


def is_historical(content: bytes) -> bool:
    return bool(_HISTORICAL.search(content))


def rewritten(tree: str, historical: bool) -> Rewritten:
    """A damaged tree stays as it is, for the reader to report."""
    labels, daughters = [""], [list[Node]()]
    speaker, fields = None, {}
    for piece in _PIECE.finditer(tree):
        label, word, closing = piece.groups()
        if word:
            if label == "ID" or "METADATA" in labels:
                fields[_field_name([*labels, label])] = word
            if "CODE" in (label, labels[-1]) and (named := _SPEAKER.fullmatch(word)):
                speaker = named[1]
            daughters[-1] += _leaf(label, word, historical)
        elif label is not None and len(labels) < TREE_DEPTH:
            labels.append(label)
            daughters.append([])
        elif closing and len(labels) > 1:
            nodes = _phrase(labels.pop(), daughters.pop(), historical)
            daughters[-1] += nodes
        else:
            return Rewritten(tree, None, {})
    return Rewritten(_joined(daughters[0]) if len(labels) == 1 else tree, speaker, fields)


def _field_name(path: list[str]) -> str:
    """(METADATA (AUTHOR (GENDER MALE))) has `author.gender`."""
    return ".".join(label for label in path if label not in ("", "METADATA")).lower() if "METADATA" in path else "id"


def _category(label: str) -> str:
    return "".join(_CATEGORY.findall(label)[:1])


def _leaf(label: str, word: str, historical: bool) -> list[Node]:
    tag = _category(label)
    if tag in _NOT_SAID or tag == "-NONE-":
        return []
    if not historical:
        return [Node(label, f"({label} {word})")]
    if word.startswith("*") or (word == "0" and tag != "NUM"):
        return []
    tag = tag.rpartition("+")[2].partition("^")[0]  # Q+N is a noun, and ^N is a case
    tag = _TAGS.get(tag) or _TAGS.get(tag.rstrip("123456789"), tag)
    return [Node(tag, f"({tag} {word.strip('@').removeprefix('$') or word})")]


def _phrase(label: str, daughters: list[Node], historical: bool) -> list[Node]:
    category = _category(label)
    if category in _NOT_SAID or not daughters:
        return []
    if historical and category == "CONJP":
        return daughters
    if historical and category in ("IP", "RRC"):
        daughters = _with_verb_phrases(daughters)
    return [Node(label, f"({_PHRASES.get(category, category) if historical else label} {_joined(daughters)})")]


def _with_verb_phrases(daughters: list[Node]) -> list[Node]:
    """Their clauses are flat. Each verb heads all that follows it, unless the subject does."""
    end = len(daughters)
    while end and not daughters[end - 1].label[:1].isalpha():
        end -= 1
    clause, marks = daughters[:end], daughters[end:]
    for n in reversed(range(end)):
        if "-SBJ" in clause[n].label or len(clause) > TREE_DEPTH:
            break
        if clause[n].label.startswith("VB") or clause[n].label in ("MD", "TO"):
            clause[n:] = [Node("VP", f"(VP {_joined(clause[n:])})")]
    return clause + marks


def _joined(nodes: list[Node]) -> str:
    return " ".join(node.brackets for node in nodes)
