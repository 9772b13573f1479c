"""The table of `--metadata`: more fields for documents, by their ids or their files' names."""

import hashlib
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice

from miner import limits
from miner.errors import MinerError
from miner.formats.inputs import find_inputs
from miner.io.locations import Location
from miner.io.spreadsheets import FIRST_ROWS, OPEN_QUOTE, Layout, layout_of, spelled_alike
from miner.io.streams import lines
from miner.syntax.documents import Document

_KEYS = ("doc_id", "textid", "text_id", "file", "filename", "file_name", "shard", "id")  # or else the first column
_JOINT = "\x1f"  # a row is kept as one string, which takes less memory than a list


@dataclass(frozen=True, eq=False)
class SideTable:
    location: Location
    digest: str
    names: list[str]
    rows: dict[str, str] = field(repr=False)

    @classmethod
    def read(cls, path: str) -> "SideTable":
        file, *others = find_inputs([path])
        if others or file.size > limits.SIDE_BYTES:
            raise MinerError(f"--metadata takes one table of up to {limits.SIDE_BYTES >> 20} MB, which {path} is not.")
        source = lines(file, keep_ends=True)
        first = list(islice(source, FIRST_ROWS))
        layout = layout_of(first, _KEYS)
        if not layout or len(layout.names) < 2 or any(name.isdigit() for name in layout.names):
            raise MinerError(f"{path} needs a header row, with doc_id or file and then the fields' names: add one.")
        names, key, rows, digest = layout.names, _key_column(layout), dict[str, str](), hashlib.sha256()
        for line, cells, may_be_several in layout.body(chain(first, source)):
            if may_be_several:
                raise MinerError(f"{path}, line {line}, {OPEN_QUOTE}. If not, put the cell on one line.")
            cells = [cell.strip().replace(_JOINT, " ") for cell in cells + [""] * (len(names) - len(cells))]
            if any(cells[len(names) :]):
                raise MinerError(f"{path}, line {line}, has more cells than the header: put quotes round the long one.")
            own, row = cells.pop(key), _JOINT.join(cells[: len(names) - 1])
            if own and rows.setdefault(own, row) != row:
                raise MinerError(f"{path}, line {line}, gives {own!r} other values than an earlier line: remove one.")
            digest.update(f"{own}\n{row}\n".encode())
        digest.update(_JOINT.join(names).encode())
        return cls(file.location, digest.hexdigest()[:12], names[:key] + names[key + 1 :], rows)

    def fields_of(self, document: Document, path: str) -> dict[str, str] | None:
        """By its id, or by its file's name, with or without folders and endings. None if it has no row."""
        keys = document.doc_id, document.doc_id.rpartition("@")[0], *_names_of(path), *_names_of(document.file_name)
        row = next((self.rows[key] for key in keys if key in self.rows), None)
        if row is None:
            return None
        return {name: value for name, value in zip(self.names, row.split(_JOINT), strict=True) if value}


def _key_column(layout: Layout) -> int:
    names = list(map(spelled_alike, layout.names))
    return next((names.index(key) for key in _KEYS if key in names), 0)


@lru_cache(maxsize=16)
def _names_of(path: str) -> list[str]:
    """The longest first."""
    steps = path.removesuffix("/word/document.xml").split("/")
    return [*("/".join(steps[n:]) for n in range(len(steps))), *(steps[-1].rsplit(".", n)[0] for n in (1, 2))]
