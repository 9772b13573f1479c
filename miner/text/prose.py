"""Edit markup out of a text, while tracking where each character was in the source."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from miner.jit import Array, allocating_kernel

GAP = "\n\x1e\n"  # what a reader puts where the corpus has left words out
Edit = tuple[int, int, str]  # a start, an end, and what replaces the characters between them


@dataclass(frozen=True, eq=False)
class Prose:
    text: str
    offsets: Array | None = None  # int32[len(text), 2]: each character's span in the source; None if none has moved

    @classmethod
    def joined(cls, parts: Sequence["Prose"], starts: Sequence[int]) -> "Prose":
        """Join the parts, each with a line feed after it. `starts` has each part's source offset, and then the end."""
        text = "".join(f"{part.text}\n" for part in parts)
        if all(part.offsets is None for part in parts):
            return cls(text)
        offsets = []
        for part, (start, next_start) in zip(parts, pairwise(starts), strict=True):
            offsets += [part.source_spans() + start, np.array([[next_start - 1, next_start]], np.int32)]
        return cls(text, np.concatenate(offsets))

    def __getitem__(self, part: slice) -> "Prose":
        return Prose(self.text[part], self.source_spans(part))

    def start_of(self, i: int) -> int:
        return i if self.offsets is None else int(self.offsets[i, 0])

    def end_of(self, i: int) -> int:
        return i + 1 if self.offsets is None else int(self.offsets[i, 1])

    def index_of(self, offset: int) -> int:
        """Return the index of the first character that starts at or after an offset in the source."""
        return offset if self.offsets is None else bisect_left(self.offsets[:, 0], offset)

    def between(self, start: int, end: int) -> str:
        """Return the text between two offsets in the source."""
        return self.text[self.index_of(start) : self.index_of(end)]

    def within(self, outer: "Prose", start: int) -> "Prose":
        """Return this prose with offsets into the source of `outer`, given that its source was outer.text[start:]."""
        inner_spans, outer_spans = self.source_spans() + start, outer.source_spans()
        starts, ends = outer_spans[inner_spans[:, 0], 0], outer_spans[inner_spans[:, 1] - 1, 1]
        return Prose(self.text, np.column_stack([starts, ends]))

    def map_text(self, function: Callable[[str], str]) -> "Prose":
        """Apply a function to the text. It must keep the text's length, since the offsets stay as they are."""
        return Prose(function(self.text), self.offsets)

    def sub(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> "Prose":
        matches = pattern.finditer(self.text)
        return self.edited((*match.span(), new if isinstance(new, str) else new(match)) for match in matches)

    def blanked(self, pattern: re.Pattern[str]) -> "Prose":
        """Replace each match by as many spaces, so that positions in the text stay as they are."""
        return Prose(pattern.sub(blank, self.text), self.offsets)

    def keep_group(self, pattern: re.Pattern[str]) -> "Prose":
        """Replace each match by its group `kept`, whose characters keep their offsets."""
        edits = []
        for match in pattern.finditer(self.text):
            edits += [(match.start(), match.start("kept"), ""), (match.end("kept"), match.end(), "")]
        return self.edited(edits)

    def edited(self, edits: Iterable[Edit]) -> "Prose":
        """Apply the edits, which must be in order and must not overlap."""
        parts, extents, position = [], array("q"), 0
        for start, end, new in edits:
            parts += [self.text[position:start], new]
            extents.extend((start, end, len(new)))
            position = end
        if not (parts and self.text):
            return self
        text = "".join([*parts, self.text[position:]])
        return Prose(text, _spans_after_edits(self.source_spans(), np.array(extents).reshape(-1, 3), len(text)))

    def source_spans(self, part: slice = slice(None)) -> Array:
        if self.offsets is not None:
            return self.offsets[part]
        starts = np.arange(*part.indices(len(self.text)), dtype=np.int32)
        return np.column_stack([starts, starts + 1])


def blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


@allocating_kernel
def _spans_after_edits(source: Array, edits: Array, size: int) -> Array:
    """Return the source span of each of the `size` characters of the edited text.

    A row of `edits` is (start, end, replacement's length). Each new character gets the whole span that was replaced.
    """
    spans = np.empty((size, 2), np.int32)
    old = edit = written = 0
    for i in range(size):
        while edit < len(edits) and old == edits[edit, 0] and written == edits[edit, 2]:
            old, edit, written = edits[edit, 1], edit + 1, 0
        if edit < len(edits) and old == edits[edit, 0]:
            spans[i, 0], spans[i, 1] = source[min(old, len(source) - 1), 0], source[max(edits[edit, 1] - 1, 0), 1]
            written += 1
        else:
            spans[i, 0], spans[i, 1] = source[old, 0], source[old, 1]
            old += 1
    return spans
