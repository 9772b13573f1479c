"""Text that is being freed of its markup, and that still knows where each character came from."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from miner.jit import Array, allocating_kernel

GAP = "\n\x1e\n"  # what a reader puts where the corpus has left words out
Edit = tuple[int, int, str]  # a start, an end, and what replaces the characters between them


@dataclass(frozen=True, eq=False)
class Prose:
    text: str
    places: Array | None = None  # int32[len(text), 2]: each character's start and end in the source, once any has moved

    @classmethod
    def joined(cls, pieces: Sequence["Prose"], starts: Sequence[int]) -> "Prose":
        """From sources that line feeds join. `starts` are where each starts in the whole, and where one more would."""
        text = "".join(f"{piece.text}\n" for piece in pieces)
        if all(piece.places is None for piece in pieces):
            return cls(text)
        places = []
        for piece, (start, after) in zip(pieces, pairwise(starts), strict=True):
            places += [piece.all_places() + start, np.array([[after - 1, after]], np.int32)]
        return cls(text, np.concatenate(places))

    def __getitem__(self, part: slice) -> "Prose":
        return Prose(self.text[part], self.all_places(part))

    def start_of(self, i: int) -> int:
        return i if self.places is None else int(self.places[i, 0])

    def end_of(self, i: int) -> int:
        return i + 1 if self.places is None else int(self.places[i, 1])

    def index_of(self, place: int) -> int:
        """The first character that starts at a place in the source, or after it."""
        return place if self.places is None else bisect_left(self.places[:, 0], place)

    def within(self, outer: "Prose", start: int) -> "Prose":
        """With the places of the source of `outer`, whose text from `start` on was its own source."""
        own, theirs = self.all_places() + start, outer.all_places()
        return Prose(self.text, np.column_stack([theirs[own[:, 0], 0], theirs[own[:, 1] - 1, 1]]))

    def respelled(self, spell: Callable[[str], str]) -> "Prose":
        """By a function that keeps a text's length."""
        return replace(self, text=spell(self.text))

    def sub(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> "Prose":
        found = pattern.finditer(self.text)
        return self.edited((*match.span(), new if isinstance(new, str) else new(match)) for match in found)

    def keeping(self, pattern: re.Pattern[str]) -> "Prose":
        """Of each match, only its group `kept`."""
        edits = []
        for match in pattern.finditer(self.text):
            edits += [(match.start(), match.start("kept"), ""), (match.end("kept"), match.end(), "")]
        return self.edited(edits)

    def edited(self, edits: Iterable[Edit]) -> "Prose":
        """They come in order, and do not overlap."""
        pieces, extents, done = [], array("q"), 0
        for start, end, new in edits:
            pieces += [self.text[done:start], new]
            extents.extend((start, end, len(new)))
            done = end
        if not (pieces and self.text):
            return self
        text = "".join([*pieces, self.text[done:]])
        return Prose(text, _moved(self.all_places(), np.array(extents).reshape(-1, 3), len(text)))

    def all_places(self, part: slice = slice(None)) -> Array:
        if self.places is not None:
            return self.places[part]
        starts = np.arange(*part.indices(len(self.text)), dtype=np.int32)
        return np.column_stack([starts, starts + 1])


@allocating_kernel
def _moved(places: Array, edits: Array, size: int) -> Array:
    """Each character of a replacement stands for all that it replaces."""
    moved = np.empty((size, 2), np.int32)
    old = edit = written = 0
    for i in range(size):
        while edit < len(edits) and old == edits[edit, 0] and written == edits[edit, 2]:
            old, edit, written = edits[edit, 1], edit + 1, 0
        if edit < len(edits) and old == edits[edit, 0]:
            moved[i, 0], moved[i, 1] = places[min(old, len(places) - 1), 0], places[max(edits[edit, 1] - 1, 0), 1]
            written += 1
        else:
            moved[i, 0], moved[i, 1] = places[old, 0], places[old, 1]
            old += 1
    return moved
