"""What can go wrong, in the user's terms."""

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
