"""This module turns what the pipeline finds into rows of the tables. The jobs and the Python API share it."""

from collections.abc import Iterable
from typing import Any

from miner.errors import Problem
from miner.io.names import digest
from miner.pipeline.lookalikes import Lookalike
from miner.pipeline.sluice import Sluice, columns_of, shifted
from miner.syntax.documents import Document

Row = dict[str, Any]  # by column name


def _source_columns(document: Document, sentence: int | None = None) -> Row:
    """Return the columns that several tables share, for a document or for one of its sentences."""
    date = document.date if sentence is None else document.date_at(sentence)
    return {"doc_id": document.doc_id, "shard": document.file_name, "source": document.source, "date": date}


def _phrase_columns(document: Document, sentence: int, start: int, context: Iterable[int]) -> Row:
    """Return the columns that a WH-phrase has by its place, whether or not it is a sluice."""
    turn = document.turn_at(sentence)
    return _source_columns(document, sentence) | {
        # The letter keeps spreadsheets from reading the id as a number.
        "sluice_id": "s" + digest(document.file_name, document.place, document.doc_id, sentence, start),
        "type": document.type,
        "speaker": turn.speaker,
        "context_speakers": [document.turn_at(n).speaker for n in context] if document.turns else None,
        "meta": document.meta | turn.fields,
    }


def sluice_row(document: Document, sluice: Sluice) -> Row:
    place = _phrase_columns(document, sluice.remnant.sentence, sluice.remnant.start, sluice.context_sentences)
    row = columns_of(sluice, document.origin) | place
    return row | {"speaker_change": speaker_change(row)}


def speaker_change(row: Row) -> bool | None:
    """Return whether the antecedent is another speaker's, or None unless both speakers are known."""
    speakers = dict(zip(row["context_sentences"], row["context_speakers"] or (), strict=False))
    own, other = speakers.get(row["sentence"]), speakers.get(row["antecedent_sentence"])
    return None if None in (own, other) else own != other


def candidate_rows(sluice_id: str, sluice: Sluice) -> list[Row]:
    return [
        {"sluice_id": sluice_id, "rank": rank, **vars(candidate), **candidate.features}
        for rank, candidate in enumerate(sluice.candidates, 1)
    ]


def lookalike_row(lookalike: Lookalike) -> Row:
    document, context = lookalike.document, lookalike.context
    texts, at = [quote.text for quote in context.values()], list(context).index(lookalike.sentence)
    char_start, char_end = shifted(lookalike.characters, document.origin)
    return (lookalike._asdict() | _phrase_columns(document, lookalike.sentence, lookalike.start, context)) | {
        "char_start": char_start,
        "char_end": char_end,
        "quote": texts[at],
        "quote_before": "\n".join(texts[:at]),
        "quote_after": "\n".join(texts[at + 1 :]),
        "context_sentences": list(context),
        "context_offsets": [shifted((quote.start, quote.end), document.origin) for quote in context.values()],
    }


def document_row(document: Document, sluice_ids: list[str], lookalike_ids: list[str]) -> Row:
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
        "lookalike_ids": lookalike_ids,
    }


def problem_row(problem: Problem, job: str) -> Row:
    return problem._asdict() | {"shard": problem.file_name, "job": job}
