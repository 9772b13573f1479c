"""Reviewed hits as labelled records, for `train`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from miner.antecedents.window import Span
from miner.errors import MinerError
from miner.pipeline.quotation import Quotation, Row
from miner.study.review import approval, verdicts_by_hit
from miner.study.sheets import Sheet, Verdict
from miner.training.labels.finding import Context
from miner.training.labels.records import UnplacedError

_BETWEEN_PIECES = re.compile(r" (?:…|\.\.\.) ")


def labelled_records(sheets: Sequence[Sheet], sluices: Mapping[str, Row]) -> Iterator[dict[str, Any]]:
    """The majority decides, and a tie is left out."""
    for sluice_id, verdicts in verdicts_by_hit(sheets).items():
        if approval(verdicts) != 0.5:
            yield _record(sluices[sluice_id], list(verdicts.values()), approval(verdicts) > 0.5)


def _record(row: Row, verdicts: Sequence[Verdict], is_sluice: bool) -> dict[str, Any]:
    """An antecedent that nobody has changed is taken to be right."""
    quotation = Quotation.of(row)
    first, sentences = quotation.whole.start, list(quotation.tokens.values())
    marks = {role: [Span(n - first, start, end) for n, start, end in own] for role, own in quotation.marks.items()}
    (remnant,), shown = marks["remnant"], marks["antecedent"]
    edited = [verdict for verdict in verdicts if verdict.is_sluice and _is_edited(verdict, row)] if is_sluice else []
    antecedents = [_typed(verdict, Context(sentences, remnant.sentence)) for verdict in edited] or [shown]
    return {
        "id": row["sluice_id"],
        "month": f"{row['date']:%Y%m}" if row["date"] else None,
        "sentences": sentences,
        "remnant": remnant._asdict(),
        "is_sluice": is_sluice,
        "antecedents": [[piece._asdict() for piece in pieces] for pieces in antecedents if is_sluice],
        "free_spans": True,
    }


def _is_edited(verdict: Verdict, row: Row) -> bool:
    """Saving in another encoding turns a character that it lacks into "?", or into a similar one."""
    if verdict.antecedent is None:
        return False
    typed, shown = (text.removeprefix("'") for text in (verdict.antecedent, row.get("antecedent_text") or ""))
    is_recoded = len(typed) == len(shown) and all(a == b or not b.isascii() for a, b in zip(typed, shown, strict=True))
    return not is_recoded and _letters(typed) != _letters(shown)


def _letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


def _typed(verdict: Verdict, context: Context) -> list[Span]:
    pieces = filter(None, _BETWEEN_PIECES.split((verdict.antecedent or "").removeprefix("'")))
    try:
        return sorted(span for piece in pieces for span in context.spans(context.find(piece)))
    except UnplacedError as error:
        remedy = "copy the antecedent's words from `passage`, with ' ... ' between pieces, or clear the cell"
        raise MinerError(f"{verdict.place}: {error}: {remedy}.") from error
