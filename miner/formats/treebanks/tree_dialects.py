"""Rewrite the trees of Switchboard and the historical corpora as standard Penn trees, without codes and repairs."""

import re
from typing import NamedTuple

from miner.limits import TREE_DEPTH

_DIALECT_HINTS = (b"CODE", b"EDITED", b"-DFL-", b"(IP-", b"(ID ")  # much faster to search for than _DIALECT
_DIALECT = re.compile(rb"\((?:CODE|EDITED|-DFL-|ID|METADATA)\s|\(IP-[A-Z]")
_HISTORICAL = re.compile(rb"\((?:IP-[A-Z]|CP-[A-Z]|ID\s)")
_TREE_TOKEN = re.compile(r"\(\s*([^\s()]*)(?:\s+([^\s()][^()]*?)\s*\))?|(\))|\S")
_SPEAKER = re.compile(r"Speaker([A-Z])\d*")
_CATEGORY = re.compile(r"-[A-Z]+-|[^-=]*")
_DROPPED_LABELS = frozenset("CODE EDITED -DFL- ID METADATA META REF LB".split())
_PAREN_CODES = {"<paren>": "-LRB-", "<$$paren>": "-RRB-"}
_TO_PENN_PHRASE = {"IP": "S", "CP": "SBAR", "RRC": "S", "QP": "NP", "NUMP": "NP"}
_TO_PENN_PHRASE |= {"WNP": "WHNP", "WPP": "WHPP", "WADJP": "WHADJP", "WADVP": "WHADVP"}
_HISTORICAL_TAGS = {  # each Penn tag, with the historical corpora's tags that it replaces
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
_TO_PENN_TAG = {tag: penn_tag for penn_tag, tags in _HISTORICAL_TAGS.items() for tag in tags.split()}


class PennNode(NamedTuple):
    label: str  # as the corpus has it
    brackets: str  # the whole subtree, in Penn notation


class RewrittenTree(NamedTuple):
    brackets: str  # empty if it has no words
    speaker: str | None  # if it names one
    fields: dict[str, str]  # its ID and METADATA


def has_dialect(content: bytes) -> bool:
    return any(mark in content for mark in _DIALECT_HINTS) and bool(_DIALECT.search(content))


def is_historical(content: bytes) -> bool:
    return bool(_HISTORICAL.search(content))


def rewrite_tree(tree: str, historical: bool) -> RewrittenTree:
    """Return the tree in Penn notation. A damaged tree is returned unchanged, for the reader to report."""
    labels, daughters = [""], [list[PennNode]()]  # stacks, with an item for each open node
    speaker, fields = None, {}
    for match in _TREE_TOKEN.finditer(tree):
        label, word, closing = match.groups()
        if word:
            if label == "ID" or "METADATA" in labels:
                fields[_field_name([*labels, label])] = word
            if "CODE" in (label, labels[-1]) and (speaker_code := _SPEAKER.fullmatch(word)):
                speaker = speaker_code[1]
            daughters[-1] += _rewrite_leaf(label, word, historical)
        elif label is not None and len(labels) < TREE_DEPTH:
            labels.append(label)
            daughters.append([])
        elif closing and len(labels) > 1:
            nodes = _rewrite_phrase(labels.pop(), daughters.pop(), historical)
            daughters[-1] += nodes
        else:
            return RewrittenTree(tree, None, {})
    return RewrittenTree(_join_brackets(daughters[0]) if len(labels) == 1 else tree, speaker, fields)


def _field_name(path: list[str]) -> str:
    """Return the name of the field at a path of labels: `author.gender` for (METADATA (AUTHOR (GENDER MALE)))."""
    return ".".join(label for label in path if label not in ("", "METADATA")).lower() if "METADATA" in path else "id"


def _category(label: str) -> str:
    """Return the label without its function tags and indices."""
    return "".join(_CATEGORY.findall(label)[:1])


def _rewrite_leaf(label: str, word: str, historical: bool) -> list[PennNode]:
    tag = _category(label)
    if bracket := _PAREN_CODES.get(word):
        return [PennNode(bracket, f"({bracket} {bracket})")]
    if tag in _DROPPED_LABELS or tag == "-NONE-":
        return []
    if not historical:
        return [PennNode(label, f"({label} {word})")]
    if word.startswith("*") or (word == "0" and tag != "NUM"):
        return []
    tag = tag.rpartition("+")[2].partition("^")[0]  # Q+N is a noun, and ^N is a case
    tag = _TO_PENN_TAG.get(tag) or _TO_PENN_TAG.get(tag.rstrip("123456789"), tag)
    return [PennNode(tag, f"({tag} {word.strip('@').removeprefix('$') or word})")]


def _rewrite_phrase(label: str, daughters: list[PennNode], historical: bool) -> list[PennNode]:
    category = _category(label)
    if category in _DROPPED_LABELS or not daughters:
        return []
    if historical and category == "CONJP":
        return daughters
    if historical and category in ("IP", "RRC"):
        daughters = _with_verb_phrases(daughters)
    penn_label = _TO_PENN_PHRASE.get(category, category) if historical else label
    return [PennNode(label, f"({penn_label} {_join_brackets(daughters)})")]


def _with_verb_phrases(daughters: list[PennNode]) -> list[PennNode]:
    """Add VPs to a flat historical clause: a verb heads all that follows it, unless that includes the subject."""
    end = len(daughters)
    while end and not daughters[end - 1].label[:1].isalpha():
        end -= 1
    clause, final_punctuation = daughters[:end], daughters[end:]
    for n in reversed(range(end)):
        if "-SBJ" in clause[n].label or len(clause) > TREE_DEPTH:
            break
        if clause[n].label.startswith("VB") or clause[n].label in ("MD", "TO"):
            clause[n:] = [PennNode("VP", f"(VP {_join_brackets(clause[n:])})")]
    return clause + final_punctuation


def _join_brackets(nodes: list[PennNode]) -> str:
    return " ".join(node.brackets for node in nodes)
