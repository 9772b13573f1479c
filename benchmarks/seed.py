"""Write the seed shard: a file in Annotated Gigaword's format, with sluices about as frequent as in newswire."""

import gzip
import re
from itertools import cycle
from pathlib import Path

from benchmarks.data import GUM, PARSES

TOKENS = 4_000_000
TOKENS_PER_SLUICE = 100_000
# This matches a tree with a question mark, or with a WH-word before punctuation.
_MAY_HOLD_SLUICE = re.compile(rb"\(\. \?\)|\(W[A-Z$]+ [^ ()]+\)+ \([.,:] ")


def write_seed(data: Path, shard: Path) -> None:
    """Repeat those of GUM's documents that can hold no sluice, and insert a labelled sluice at even intervals."""
    running_text = cycle(document for document in _documents(data / GUM) if not _MAY_HOLD_SLUICE.search(document))
    sluices = cycle(_documents(data / PARSES / "nyt_eng_1997.xml.gz"))
    tokens = 0
    with gzip.open(shard, "wb", compresslevel=6) as file:
        file.write(b"<FILE>\n")
        for next_sluice in range(TOKENS_PER_SLUICE, TOKENS + 1, TOKENS_PER_SLUICE):
            while tokens < next_sluice:
                file.write(document := next(running_text))
                tokens += document.count(b"<token ")
            file.write(next(sluices))
        file.write(b"</FILE>\n")


def _documents(shard: Path) -> list[bytes]:
    return re.findall(rb"(?s)<DOC .*?</DOC>\n", gzip.decompress(shard.read_bytes()))
