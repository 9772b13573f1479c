"""Turn reviewed hits into labelled records for `train`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from miner.antecedents.window import Span
from miner.errors import MinerError
from miner.pipeline.quotation import Quotation, SluiceRow
from miner.study.review import approval, votes_by_hit
from miner.study.sheets import Sheet, Verdict
from miner.training.labels.finding import TokenFinder
from miner.training.labels.records import UnplacedError

_PIECE_SEPARATOR = re.compile(r" (?:…|\.\.\.) ")


def labelled_records(sheets: Sequence[Sheet], sluices: Mapping[str, SluiceRow]) -> Iterator[dict[str, Any]]:
    """Yield a record for each hit, with the majority's verdict. A tie is left out."""
    for sluice_id, votes in votes_by_hit(sheets).items():
        if approval(votes) != 0.5:
            yield _record(sluices[sluice_id], list(votes.values()), is_sluice=approval(votes) > 0.5)


def _record(row: SluiceRow, verdicts: Sequence[Verdict], is_sluice: bool) -> dict[str, Any]:
    """Return a record with each reviewer's corrected antecedent, or with the mined one if nobody has changed it."""
    quotation = Quotation.of(row)
    index, sentences = quotation.full_context.index, list(quotation.tokens.values())
    spans = {role: [Span(index(n), *tokens) for n, *tokens in pieces] for role, pieces in quotation.spans.items()}
    (remnant,) = spans["remnant"]
    edits = [verdict for verdict in verdicts if is_sluice and verdict.is_sluice and _is_edited(verdict, row)]
    corrections = [_find_spans(edit, TokenFinder(sentences, remnant.sentence)) for edit in edits]
    antecedents = corrections or [spans["antecedent"]]
    return {
        "id": row["sluice_id"],
        "month": f"{row['date']:%Y%m}" if row["date"] else None,
        "sentences": sentences,
        "remnant": remnant._asdict(),
        "is_sluice": is_sluice,
        "antecedents": [[piece._asdict() for piece in pieces] for pieces in antecedents if is_sluice],
        "free_spans": True,
    }


def _is_edited(verdict: Verdict, row: SluiceRow) -> bool:
    """Return whether the reviewer changed the antecedent. A non-ASCII letter that was lost in saving is no change."""
    if verdict.antecedent is None:
        return False
    saved, mined = (text.removeprefix("'") for text in (verdict.antecedent, row.get("antecedent_text") or ""))
    is_recoded = len(saved) == len(mined) and all(a == b or not b.isascii() for a, b in zip(saved, mined, strict=True))
    return not is_recoded and _alphanumerics(saved) != _alphanumerics(mined)


def _alphanumerics(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


def _find_spans(verdict: Verdict, context: TokenFinder) -> list[Span]:
    pieces = filter(None, _PIECE_SEPARATOR.split((verdict.antecedent or "").removeprefix("'")))
    try:
        return sorted(span for piece in pieces for span in context.spans(context.find(piece)))
    except UnplacedError as error:
        remedy = "copy the antecedent's words from `passage`, with ' ... ' between pieces, or clear the cell"
        raise MinerError(f"{verdict.place}: {error}: {remedy}.") from error
