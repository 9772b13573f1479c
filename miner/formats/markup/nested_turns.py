"""Keep a sentence whole where another speaker's turn is nested in it: "I know why <u>mhm</u> he left"."""

import re
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from miner.syntax.documents import Document
from miner.text.prose import Prose
from miner.text.texts import Text, TurnAt

_FINISHED = re.compile(r"(?:[.?!]\W*|\A\s*|\n\s*)\Z")
_FIRST_SENTENCE = re.compile(r"[^.?!\n]*+[.?!]*+")
_CHARACTERS_BEFORE = 20
Piece = tuple[TurnAt | None, Prose]  # the turn that it starts, if any, and its prose


def text_with_whole_sentences(document: Document, prose: Prose, turns: list[TurnAt], resumes: dict[int, int]) -> Text:
    """Build a Text in which a nested turn follows the sentence that it interrupts.

    For the index of each turn that goes on after a nested one, `resumes` has the index of the interrupted turn.
    """
    edges = [*(prose.index_of(turn.offset) for turn in turns), len(prose.text)]
    parts = [prose[start:end] for start, end in pairwise(edges)]
    rests: list[list[Piece]] = [[] for _ in turns]  # for each turn, the rest of its last sentence
    for later, earlier in reversed(resumes.items()):
        if not _FINISHED.search(parts[earlier].text[-_CHARACTERS_BEFORE:]):
            part = parts[later].map_text(lambda text: text.replace("\n", " ", 1))  # the nested turn's end tag
            end = len("".join(_FIRST_SENTENCE.findall(part.text)[:1]))
            parts[later], rests[earlier] = part[end:], [(None, part[:end])]
            if not parts[later].text.strip():
                rests[earlier], rests[later] = rests[earlier] + rests[later], []
    pieces: list[Piece] = [(None, prose[: edges[0]])]
    for turn, part, rest in zip(turns, parts, rests, strict=True):
        pieces += [(turn, part.edited([(0, 0, "\n")])), *rest]
    moved = Prose("".join(part.text for _, part in pieces), np.concatenate([part.source_spans() for _, part in pieces]))
    starts = accumulate((len(part.text) for _, part in pieces), initial=0)
    # The source offsets are now out of order, so the turns are placed by their positions in the new text.
    placed = [turn._replace(offset=start) for (turn, _), start in zip(pieces, starts, strict=False) if turn]
    text = Text.of_prose(document, Prose(moved.text), turns=placed)
    return replace(text, prose=text.prose.within(moved, 0))
