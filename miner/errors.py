"""This module defines the errors and problems that a user is told of, and helps to word them."""

import difflib
from collections.abc import Collection
from typing import NamedTuple


class MinerError(Exception):
    """A call is wrong, or its input is unusable. The message names the thing, the cause and the remedy."""


class UnreadableError(MinerError):
    """A file cannot be read to its end. What came before the fault is kept."""


class ArchiveLimitError(UnreadableError):
    """An archive unpacks to more bytes or members than any corpus would."""


class NotCorpusError(MinerError):
    """A file among the inputs is not a corpus."""


class MissingFieldError(NotCorpusError):
    """A file has records, but not the fields that were asked for."""


class StoppedError(MinerError):
    """A job failed after it had started."""


def cause_of(error: Exception) -> str:
    """Return another library's error as a short line, for one of our messages."""
    return " ".join(f"{type(error).__name__}: {error}".split())[:200]


class Problem(NamedTuple):
    """A Problem reports something that was skipped or repaired. It is a row of the `problems` table."""

    file_name: str  # the column `shard`
    doc_id: str | None
    reason: str
    detail: str


# Values of `Problem.reason`
DAMAGED = "damaged document"
OVER_LIMIT = "over limit"
UNPUNCTUATED = "no sentence ends"
NOT_CORPUS = "not a corpus"
UNREADABLE = "unreadable file"
DOUBTFUL = "doubtful field"  # nothing is skipped

_MAX_LISTED = 20  # a message lists all the valid names only if there are no more than this


def nearest(typed: str, names: Collection[str], cutoff: float = 0.6) -> list[str]:
    by_lower_case = {name.lower(): name for name in names}
    return [by_lower_case[name] for name in difflib.get_close_matches(typed.lower(), by_lower_case, cutoff=cutoff)]


def did_you_mean(typed: str, names: Collection[str]) -> str:
    """Return a sentence that suggests valid names in place of a mistyped one, for the end of a message."""
    if close := nearest(typed, names):
        return f"Did you mean {' or '.join(map(repr, close))}?"
    if not names:
        return "There is none to choose from."
    if len(names) <= _MAX_LISTED:
        return f"Choose from: {', '.join(sorted(names))}."
    return f"The nearest of {len(names):,} are: {', '.join(nearest(typed, names, 0))}."
