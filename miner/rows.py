"""Documents and their sluices as rows of the tables. The jobs and the Python API share them."""

from typing import Any

from miner.antecedents.quotation import context_of
from miner.antecedents.results import Sluice, columns_of
from miner.io.names import digest
from miner.syntax.documents import Document


def origin(document: Document) -> dict[str, Any]:
    """The columns that several tables share."""
    return {"doc_id": document.doc_id, "shard": document.file_name, "source": document.source, "date": document.date}


def document_row(document: Document) -> tuple[Any, ...]:
    sizes = document.sentences, document.tokens, len(document.gaps)
    return *origin(document).values(), document.type, *sizes, document.meta, document.shares


def sluice_row(document: Document, sluice: Sluice) -> dict[str, Any]:
    remnant, row = sluice.remnant, columns_of(sluice, document.origin) | origin(document)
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
