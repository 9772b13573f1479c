"""What is known of a document besides its sentences."""

import datetime
import re
from dataclasses import dataclass
from functools import lru_cache

from miner.io.dates import iso_date

_GIGAWORD_ID = re.compile(r"([A-Za-z]{3})(?:_[A-Za-z]{3}_(?=\w+\.\d+$)|(?=\d{8}\.\d+$))(\d{8})?")
_FIRST_EDITION = {"afe": "afp", "xie": "xin"}


@lru_cache(maxsize=256)
def source_name(name: str) -> str:
    """One spelling for each news agency: `XIE`, `xin` and `xin_eng` are all `xin`."""
    name = name.lower().removesuffix("_eng")
    return _FIRST_EDITION.get(name, name)


@dataclass(slots=True)
class Document:
    doc_id: str
    file_name: str  # the column `shard`
    place: int  # where in the file it starts; ids repeat, places do not
    type: str | None = None
    source: str | None = None  # the news agency, or the like
    date: datetime.date | None = None
    sentences: int = 0
    tokens: int = 0
    skipped: bool = False

    def __post_init__(self) -> None:
        if match := _GIGAWORD_ID.match(self.doc_id):
            self.source = self.source or source_name(match[1])
            self.date = self.date or iso_date(match[2])
