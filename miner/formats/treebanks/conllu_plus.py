"""CoNLL-U Plus, whose first line names its columns."""

import re

from miner.errors import NotCorpusError
from miner.formats.base import Head

_TEN = b"ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
_NEEDED = (b"ID", b"FORM", b"HEAD", b"DEPREL")
_DECLARATION = re.compile(rb"#\s*global\.columns\s*=([^\r\n]*)", re.IGNORECASE)


def own_columns(head: Head) -> list[bytes] | None:
    """None if those that are read stand where CoNLL-U has them."""
    declared = _DECLARATION.search(head.content)
    columns = declared[1].upper().split() if declared else _TEN
    if missing := [name.decode() for name in _NEEDED if name not in columns]:
        raise NotCorpusError(
            f"{head.file.name} is not mined: it is CoNLL-U Plus without {' and '.join(missing)}. "
            "To have its words parsed, give --format vertical."
        )
    return None if columns[:8] == _TEN[:8] else columns


def in_ten_columns(content: bytes, columns: list[bytes]) -> bytes:
    """A line with another number of columns becomes one that the reader reports."""
    places = [columns.index(name) if name in columns else len(columns) for name in _TEN]
    lines = content.split(b"\n")
    for n, line in enumerate(lines):
        cells = line.rstrip().split(b"\t" if b"\t" in line else None)
        if len(cells) == len(columns) and not (line.startswith(b"#") and b"\t" not in line):
            cells.append(b"_")
            lines[n] = b"\t".join([cells[place] for place in places])
        elif not line.startswith(b"#"):
            lines[n] = b" ".join(line.split()[:2])
    return b"\n".join(lines)
