"""Documents and their sluices as rows of the tables. The jobs and the Python API share them."""

from typing import Any

from miner.io.names import digest
from miner.pipeline.quotation import context_of
from miner.pipeline.sluice import Sluice, columns_of
from miner.syntax.documents import Document


def origin(document: Document, sentence: int | None = None) -> dict[str, Any]:
    """Return the columns that several tables share, for a document or for one of its sentences."""
    date = document.date if sentence is None else document.date_at(sentence)
    return {"doc_id": document.doc_id, "shard": document.file_name, "source": document.source, "date": date}


def document_row(document: Document, sluice_ids: list[str]) -> tuple[Any, ...]:
    sizes = document.sentences, document.tokens, len(document.gaps)
    described, shares = (*origin(document).values(), document.type, *sizes, document.meta), document.shares
    speakers = [(share.speaker, share.tokens, share.fields) for share in shares]
    divided = speakers, [share.words for share in shares], [share.date for share in shares]
    return *described, *divided, document.words, document.fingerprint, sluice_ids


def sluice_row(document: Document, sluice: Sluice) -> dict[str, Any]:
    remnant, row = sluice.remnant, columns_of(sluice, document.origin) | origin(document, sluice.remnant.sentence)
    # The letter keeps spreadsheets from reading it as a number.
    row["sluice_id"] = "s" + digest(
        document.file_name, document.place, document.doc_id, remnant.sentence, remnant.start
    )
    turn, (sentences, first) = document.turn_at(remnant.sentence), context_of(row)
    speakers = [document.turn_at(first + n).speaker for n in range(len(sentences))] if document.turns else None
    return row | {
        "type": document.type,
        "speaker": turn.speaker,
        "context_speakers": speakers,
        "meta": document.meta | turn.fields,
    }
