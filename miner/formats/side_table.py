"""Read the table of `--metadata`, which gives documents more fields by their ids or their files' names."""

import hashlib
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice

from miner import limits
from miner.errors import MinerError
from miner.formats.inputs import find_inputs
from miner.io.locations import Location
from miner.io.spreadsheets import FIRST_ROWS, OPEN_QUOTE, Layout, layout_of, normalize_name
from miner.io.streams import lines
from miner.syntax.documents import Document

_KEY_NAMES = ("doc_id", "textid", "text_id", "file", "filename", "file_name", "shard", "id")  # or else the first column
_UNIT_SEPARATOR = "\x1f"  # joins a row's cells into one string, which takes less memory than a list


@dataclass(frozen=True, eq=False)
class SideTable:
    location: Location
    digest: str  # a hash of the content, which stands for the table in a run's settings
    names: list[str]  # of the columns other than the key
    rows: dict[str, str] = field(repr=False)  # each key's other cells, joined by _UNIT_SEPARATOR

    @classmethod
    def read(cls, path: str) -> "SideTable":
        file, *others = find_inputs([path])
        if others or file.size > limits.SIDE_BYTES:
            raise MinerError(f"--metadata takes one table of up to {limits.SIDE_BYTES >> 20} MB, which {path} is not.")
        source = lines(file, keep_ends=True)
        first_lines = list(islice(source, FIRST_ROWS))
        layout = layout_of(first_lines, _KEY_NAMES)
        if not layout or len(layout.names) < 2 or any(name.isdigit() for name in layout.names):
            raise MinerError(f"{path} needs a header row, with doc_id or file and then the fields' names: add one.")
        names, key_column = layout.names, _key_column(layout)
        rows, digest = dict[str, str](), hashlib.sha256()
        for line, cells, may_be_merged in layout.body(chain(first_lines, source)):
            if may_be_merged:
                raise MinerError(f"{path}, line {line}, {OPEN_QUOTE}. If not, put the cell on one line.")
            cells = [cell.strip().replace(_UNIT_SEPARATOR, " ") for cell in cells + [""] * (len(names) - len(cells))]
            if any(cells[len(names) :]):
                raise MinerError(f"{path}, line {line}, has more cells than the header: put quotes round the long one.")
            key, row = cells.pop(key_column), _UNIT_SEPARATOR.join(cells[: len(names) - 1])
            if key and rows.setdefault(key, row) != row:
                raise MinerError(f"{path}, line {line}, gives {key!r} other values than an earlier line: remove one.")
            digest.update(f"{key}\n{row}\n".encode())
        digest.update(_UNIT_SEPARATOR.join(names).encode())
        return cls(file.location, digest.hexdigest()[:12], names[:key_column] + names[key_column + 1 :], rows)

    def fields_of(self, document: Document, path: str) -> dict[str, str] | None:
        """Return the fields in the row for the document's id or else for its file, or None if there is no such row."""
        keys = document.doc_id, document.doc_id.rpartition("@")[0], *_file_keys(path), *_file_keys(document.file_name)
        row = next((self.rows[key] for key in keys if key in self.rows), None)
        if row is None:
            return None
        return {name: value for name, value in zip(self.names, row.split(_UNIT_SEPARATOR), strict=True) if value}


def _key_column(layout: Layout) -> int:
    names = list(map(normalize_name, layout.names))
    return next((names.index(key) for key in _KEY_NAMES if key in names), 0)


@lru_cache(maxsize=16)
def _file_keys(path: str) -> list[str]:
    """Return the keys that may stand for a file, longest first: `in/a.txt.gz`, `a.txt.gz`, `a.txt` and `a`."""
    segments = path.removesuffix("/word/document.xml").split("/")
    stems = [segments[-1].rsplit(".", n)[0] for n in (1, 2)]
    return ["/".join(segments[n:]) for n in range(len(segments))] + stems
