"""This module turns what the pipeline finds into rows of the tables. The jobs and the Python API share it."""

from typing import Any

from miner.errors import Problem
from miner.io.names import digest
from miner.pipeline.score import Lookalike
from miner.pipeline.sluice import Sluice, columns_of
from miner.syntax.documents import Document

Row = dict[str, Any]  # by column name


def _source_columns(document: Document, sentence: int | None = None) -> Row:
    """Return the columns that several tables share, for a document or for one of its sentences."""
    date = document.date if sentence is None else document.date_at(sentence)
    return {"doc_id": document.doc_id, "shard": document.file_name, "source": document.source, "date": date}


def sluice_row(document: Document, sluice: Sluice) -> Row:
    sentence, start = sluice.remnant.sentence, sluice.remnant.start
    row = columns_of(sluice, document.origin) | _source_columns(document, sentence)
    turn = document.turn_at(sentence)
    speakers = [document.turn_at(n).speaker for n in sluice.context_sentences] if document.turns else None
    return row | {
        # The letter keeps spreadsheets from reading the id as a number.
        "sluice_id": "s" + digest(document.file_name, document.place, document.doc_id, sentence, start),
        "type": document.type,
        "speaker": turn.speaker,
        "context_speakers": speakers,
        "speaker_change": _speaker_change(document, sluice),
        "meta": document.meta | turn.fields,
    }


def _speaker_change(document: Document, sluice: Sluice) -> bool | None:
    """Return whether the antecedent is another speaker's, or None unless both speakers are known."""
    speakers = [document.turn_at(part.sentence).speaker for part in (sluice.remnant, *sluice.antecedent_pieces[:1])]
    return speakers[0] != speakers[1] if len(speakers) == 2 and None not in speakers else None


def candidate_rows(sluice_id: str, sluice: Sluice) -> list[Row]:
    return [
        {"sluice_id": sluice_id, "rank": rank, **vars(candidate), **candidate.features}
        for rank, candidate in enumerate(sluice.candidates, 1)
    ]


def lookalike_row(lookalike: Lookalike) -> Row:
    return lookalike._asdict() | _source_columns(lookalike.document, lookalike.sentence)


def document_row(document: Document, sluice_ids: list[str]) -> Row:
    shares = document.shares
    return _source_columns(document) | {
        "type": document.type,
        "sentences": document.sentences,
        "tokens": document.tokens,
        "words": document.words,
        "gaps": len(document.gaps),
        "meta": document.meta,
        "speakers": [{"speaker": share.speaker, "tokens": share.tokens, "meta": share.fields} for share in shares],
        "speaker_words": [share.words for share in shares],
        "speaker_dates": [share.date for share in shares],
        "fingerprint": document.fingerprint,
        "sluice_ids": sluice_ids,
    }


def problem_row(problem: Problem, job: str) -> Row:
    return problem._asdict() | {"shard": problem.file_name, "job": job}
