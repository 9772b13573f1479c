"""What can go wrong, in the user's terms."""

import difflib
from collections.abc import Collection
from typing import NamedTuple


class MinerError(Exception):
    """A wrong call or unusable input. The message names the thing, the cause and the remedy."""


class UnreadableError(MinerError):
    """A file cannot be read to its end. What came before the fault is kept."""


class ArchiveLimitError(UnreadableError):
    """An archive holds more than any corpus would."""


class NotCorpusError(MinerError):
    """A file among the inputs is something else."""


class MissingFieldError(NotCorpusError):
    """A file has records, but not the fields that were asked for."""


class StoppedError(MinerError):
    """A job failed after it had started."""


def cause_of(error: Exception) -> str:
    """Return another library's error as a short line, for one of our messages."""
    return " ".join(f"{type(error).__name__}: {error}".split())[:200]


class Problem(NamedTuple):
    """Something skipped or repaired: a row of the `problems` table."""

    file_name: str  # the column `shard`
    doc_id: str | None
    reason: str
    detail: str


# Values of `Problem.reason`
DAMAGED = "damaged document"
OVER_LIMIT = "over limit"
NOT_CORPUS = "not a corpus"
UNREADABLE = "unreadable file"
DOUBTFUL = "doubtful field"  # nothing is skipped


_FEW = 20  # names, which can all be listed


def nearest(typed: str, names: Collection[str], likeness: float = 0.6) -> list[str]:
    by_lower_case = {name.lower(): name for name in names}
    return [by_lower_case[name] for name in difflib.get_close_matches(typed.lower(), by_lower_case, cutoff=likeness)]


def did_you_mean(typed: str, names: Collection[str]) -> str:
    """A sentence for the end of a message."""
    if close := nearest(typed, names):
        return f"Did you mean {' or '.join(map(repr, close))}?"
    if not names:
        return "There is none to choose from."
    if len(names) <= _FEW:
        return f"Choose from: {', '.join(sorted(names))}."
    return f"The nearest of {len(names):,} are: {', '.join(nearest(typed, names, 0))}."
