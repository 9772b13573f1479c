"""Turn reviewed hits into labelled records for `train`."""

from collections.abc import Iterator, Mapping
from typing import Any

from miner.antecedents.window import Span
from miner.errors import MinerError
from miner.runs.consensus import Consensus
from miner.runs.corrections import Corrections
from miner.runs.matching import is_hit
from miner.runs.reviews import YES, Review
from miner.study.cells import cell_text
from miner.study.reviews.edits import is_same
from miner.study.reviews.marking import REMEDY, MarkedPassage
from miner.training.labels.records import UnplacedError


def labelled_records(corrections: Corrections, places: Mapping[int, str]) -> Iterator[dict[str, Any]]:
    """Yield a record for each hit that has a verdict. `places` gives, by its `id`, where a review is in its sheet."""
    return (_record(one, places) for one in corrections.by_id.values() if one.verdict and is_hit(one.phrase))


def _record(consensus: Consensus, places: Mapping[int, str]) -> dict[str, Any]:
    """Return a record with each reviewer's corrected antecedent, or with the mined one if nobody has changed it."""
    row, passage, is_sluice = consensus.phrase, MarkedPassage(consensus.phrase), consensus.verdict == YES
    edits = [
        review
        for reviewer, review in consensus.opinions("antecedent_text").items()
        if is_sluice and consensus.verdicts.get(reviewer) == YES
        if not is_same("antecedent_text", review.cells["antecedent_text"], cell_text(row.get("antecedent_text")))
    ]
    antecedents = [_spans(edit, passage, places.get(id(edit), edit.sheet)) for edit in edits] or [list(passage.pieces)]
    return {
        "id": row["sluice_id"],
        "month": f"{row['date']:%Y%m}" if row["date"] else None,
        "sentences": passage.sentences,
        "remnant": passage.remnant._asdict(),
        "is_sluice": is_sluice,
        "antecedents": [[piece._asdict() for piece in pieces] for pieces in antecedents if is_sluice],
        "free_spans": True,
    }


def _spans(review: Review, passage: MarkedPassage, place: str) -> list[Span]:
    try:
        return passage.find_pieces(review.cells["antecedent_text"])
    except UnplacedError as error:
        raise MinerError(f"{place}: {error}: {REMEDY}.") from error
