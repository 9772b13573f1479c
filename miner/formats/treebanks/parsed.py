"""The parsed corpus that the `parse` job writes and the others read: a row per sentence."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import DAMAGED, UnreadableError
from miner.formats.base import Format, Head, ReadOptions
from miner.formats.records import parquet
from miner.formats.treebanks.parsed_sentences import COLUMNS, restored, stored
from miner.io.parquet import parquet_batches
from miner.io.search import padded
from miner.io.streams import InputFile, Stream
from miner.jit import Array
from miner.runs import tables
from miner.syntax.batch import SECTION, Batch
from miner.syntax.documents import Document, Turn
from miner.syntax.lexicon import WH_FORMS
from miner.syntax.sentences import Sentence, Sentences
from miner.syntax.words import SEPARATOR, measured

_DOCUMENT = ("doc_id", "shard", "place", "type", "source", "date")  # in the order of Document's fields
_NO_SENTENCE = [None for _ in ("sentence", *COLUMNS)]
_SCHEMA = tables.SCHEMAS["parsed"]
_OPTIONAL = ("origin", "gaps", "meta", "speaker", "turn", "word_count", "fingerprint")  # older stores lack some


def parsed_rows(batch: Batch) -> Iterator[list[tuple[Any, ...]]]:
    """A document without sentences gets one row without words."""
    numbers = np.arange(batch.firsts[-1])
    numbers = numbers[batch.kept(numbers)]
    sentences: dict[int, Sentence] = {}
    for at in range(0, len(numbers), SECTION):  # a document may turn out damaged at its end, so all are read first
        section = numbers[at : at + SECTION]
        sentences.update(zip(section.tolist(), batch.read(section), strict=True))
    words = batch.words.tolist()
    for document, first in zip(batch.documents, batch.firsts.tolist(), strict=False):
        if not document.skipped:
            origin = document.doc_id, document.file_name, document.place, document.type, document.source
            for at in range(0, document.sentences, SECTION):
                own = range(at, min(at + SECTION, document.sentences))
                yield [
                    (
                        *origin,
                        document.date_at(n),
                        n,
                        *stored(sentences[first + n]),
                        *_described(document, n, words[first + n]),
                    )
                    for n in own
                ]
            if not document.sentences:
                yield [(*origin, document.date, *_NO_SENTENCE, *_described(document, 0, 0))]


def _described(document: Document, sentence: int, words: int) -> tuple[Any, ...]:
    """The document's lists and fingerprint stand in its first row, and a turn's fields in the turn's."""
    turn, is_first = document.turn_at(sentence), sentence == 0
    lists = (document.gaps, list(document.meta.items())) if is_first else (None, None)
    fields = list(turn.fields.items()) if document.turns and turn.sentence == sentence else None
    return document.origin, *lists, turn.speaker, fields, words, document.fingerprint if is_first else None


def _documents(rows: pa.Table, firsts: Array) -> list[Document]:
    documents = []
    for row in rows.select([*_DOCUMENT, "origin", "gaps", "meta"]).take(firsts).to_pylist():
        document = Document(*(row[name] for name in _DOCUMENT))
        document.origin, document.gaps, document.meta = (
            row["origin"] or 0,
            tuple(row["gaps"] or ()),
            dict(row["meta"] or ()),
        )
        documents.append(document)
    starts = np.flatnonzero(rows["turn"].is_valid().to_numpy())
    turns = rows.select(["sentence", "speaker", "turn", "date"]).take(starts).to_pylist()
    for owner, own in groupby(zip(firsts.searchsorted(starts, "right") - 1, turns, strict=True), itemgetter(0)):
        documents[owner].turns = tuple(_turn(row, documents[owner]) for _, row in own)
    return documents


def _turn(row: dict[str, Any], document: Document) -> Turn:
    written_date = None if row["date"] == document.date else str(row["date"] or "undated")
    return Turn(row["sentence"] or 0, row["speaker"], dict(row["turn"]), written_date)


class ParsedBatch(Batch):
    def __init__(self, rows: pa.Table, file: InputFile) -> None:
        firsts = _document_starts(rows)
        documents = _documents(rows, firsts)
        is_sentence = rows["sentence"].is_valid().to_numpy()
        lengths = pc.list_value_length(rows["words"]).fill_null(0).to_numpy()
        totals = [np.add.reduceat(column.astype(np.int64), firsts).tolist() for column in (is_sentence, lengths)]
        for document, sentences, tokens in zip(documents, *totals, strict=True):
            document.sentences, document.tokens = sentences, tokens
        super().__init__(documents)
        self.rows, self.file = rows.select(COLUMNS).combine_chunks(), file
        self.row_numbers = np.flatnonzero(is_sentence)  # of the sentences; filtering would copy every word
        self.lengths = lengths[self.row_numbers]
        if rows["word_count"].null_count:
            self._measure_tokens()
        else:
            fingerprints = rows["fingerprint"].take(firsts).fill_null(0).to_numpy()
            self.take_sizes(rows["word_count"].to_numpy()[self.row_numbers], fingerprints)

    def _measure_tokens(self) -> None:
        """Count the words of a store that is too old to have the counts."""
        sentences = pc.binary_join(self.rows["words"].take(self.row_numbers), SEPARATOR).fill_null("")
        _, offsets, text = pc.binary_join_element_wise("", sentences, SEPARATOR).combine_chunks().buffers()
        edges = np.frombuffer(offsets, np.int32, len(sentences) + 1).astype(np.int64)
        self.take_sizes(*measured(padded(text.to_pybytes()), edges[:-1], edges[1:], self.firsts))

    def with_wh_word(self) -> Array:
        words = self.rows["words"]
        wanted = pc.is_in(pc.ascii_lower(pc.list_flatten(words)), pa.array(WH_FORMS.split()))
        return np.flatnonzero(np.isin(self.row_numbers, pc.list_parent_indices(words).filter(wanted).to_numpy()))

    def length(self, number: int) -> int:
        return int(self.lengths[number])

    def sections(self, numbers: Array) -> list[Array]:
        return [numbers]

    def read(self, numbers: Array) -> Sentences:
        sentences, is_corrupt = restored(self.rows.take(self.row_numbers[numbers]))
        for owner in self.owners(numbers[is_corrupt]):
            detail = f"The document is skipped: {self.file.name} is corrupt there. Run `parse` again."
            self.skip(self.documents[owner], DAMAGED, detail)
        return sentences


def _document_starts(rows: pa.Table) -> Array:
    return np.flatnonzero(rows["sentence"].fill_null(0).to_numpy() == 0)


def _is_in_order(rows: pa.Table) -> bool:
    """Sorted or filtered rows would give sluices the wrong context."""
    numbers, places = (rows[name].fill_null(0).to_numpy() for name in ("sentence", "place"))
    continues_document = (np.diff(numbers) == 1) & (np.diff(places) == 0) & rows["sentence"].is_valid().to_numpy()[:-1]
    starts_document = numbers == 0
    return bool(starts_document[:1].all() and (continues_document | starts_document[1:]).all())


def _recognizes(head: Head) -> bool:
    return parquet.FORMAT.recognizes(head) and {*head.parquet_columns, *_OPTIONAL} == set(_SCHEMA.names)


def _with_all_columns(batch: pa.RecordBatch) -> pa.Table:
    columns = [batch[name] if name in batch.schema.names else pa.nulls(len(batch)) for name in _SCHEMA.names]
    return pa.table(columns, _SCHEMA.names).cast(_SCHEMA)


def _read(stream: Stream, options: ReadOptions) -> Iterator[Batch]:
    file = stream.file
    held = _SCHEMA.empty_table()
    try:
        tables.open_part(file.location).close()  # checks the format version
        for _, batch in parquet_batches(file, None, 8192):
            held = pa.concat_tables([held, _with_all_columns(batch)])
            if not _is_in_order(held):
                raise ValueError("sentences are missing or out of order")
            if last := int(_document_starts(held).max(initial=0)):
                yield ParsedBatch(held.slice(0, last), file)
                held = held.slice(last)
        if len(held):
            yield ParsedBatch(held, file)
    except (ValueError, TypeError, OverflowError, pa.ArrowException) as error:
        raise UnreadableError(f"{file.name} is not as `parse` wrote it ({error}): run `parse` again.") from error


FORMAT = Format("parsed", _read, _recognizes, binary=True)
