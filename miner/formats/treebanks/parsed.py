"""Write and read a parsed corpus: the table, with a row for each sentence, that the `parse` job stores."""

from collections.abc import Iterator
from itertools import groupby, starmap
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import DAMAGED, UnreadableError
from miner.formats.base import Format, Head, ReadOptions
from miner.formats.records import parquet
from miner.formats.treebanks.parsed_sentences import SENTENCE_COLUMNS, from_rows, list_lengths, string_buffer, to_row
from miner.io.parquet import parquet_batches
from miner.io.search import padded
from miner.io.streams import InputFile, Stream
from miner.jit import Array
from miner.runs import tables
from miner.syntax.batch import GROUP_SENTENCES, Batch
from miner.syntax.documents import Branch, Document, Turn
from miner.syntax.lexicon import WH_FORMS
from miner.syntax.sentences import Sentence, Sentences
from miner.syntax.words import SEPARATOR, count_and_fingerprint

_SCHEMA = tables.SCHEMAS["parsed"]
_DOCUMENT_COLUMNS = ["doc_id", "shard", "place", "type", "source", "date", "origin", "gaps", "meta", "branches"]
# Stores from earlier releases lack some of these.
_OPTIONAL_COLUMNS = "origin gaps meta speaker turn word_count fingerprint branches starts_paragraph".split()


def parsed_rows(batch: Batch) -> Iterator[list[dict[str, Any]]]:
    """Yield the batch's rows, in lists of bounded length. A document without sentences gets one row without words."""
    numbers = np.arange(batch.firsts[-1])
    numbers = numbers[batch.are_kept(numbers)]
    sentences: dict[int, Sentence] = {}
    # A document may turn out damaged at its end, so all its sentences are read first.
    for start in range(0, len(numbers), GROUP_SENTENCES):
        group = numbers[start : start + GROUP_SENTENCES]
        sentences.update(zip(group.tolist(), batch.read(group), strict=True))
    word_counts = batch.words.tolist()
    for document, first in zip(batch.documents, batch.firsts.tolist(), strict=False):
        if document.skipped:
            continue
        for start in range(0, document.sentences, GROUP_SENTENCES):
            yield [
                _metadata_columns(document, n)
                | to_row(sentences[first + n])
                | {"sentence": n, "date": document.date_at(n), "word_count": word_counts[first + n]}
                | {"starts_paragraph": batch.starts_paragraph(first + n)}
                for n in range(start, min(start + GROUP_SENTENCES, document.sentences))
            ]
        if not document.sentences:
            yield [_metadata_columns(document, 0) | {"date": document.date, "word_count": 0}]


def _metadata_columns(document: Document, sentence: int) -> dict[str, Any]:
    """Return what a row says of its document and turn. The bulkier values are only in the first row of either."""
    turn = document.turn_at(sentence)
    row: dict[str, Any] = {"doc_id": document.doc_id, "shard": document.file_name, "place": document.place}
    row |= {"type": document.type, "source": document.source, "origin": document.origin, "speaker": turn.speaker}
    if sentence == 0:
        row |= {"gaps": document.gaps, "meta": list(document.meta.items()), "fingerprint": document.fingerprint}
        row["branches"] = document.branches
    if document.turns and turn.sentence == sentence:
        row["turn"] = list(turn.fields.items())
    return row


def _read_documents(rows: pa.Table, first_rows: Array) -> list[Document]:
    documents = []
    for row in rows.select(_DOCUMENT_COLUMNS).take(first_rows).to_pylist():
        document = Document(row["doc_id"], row["shard"], row["place"], row["type"], row["source"], row["date"])
        document.origin = row["origin"] or 0
        document.gaps, document.meta = tuple(row["gaps"] or ()), dict(row["meta"] or ())
        document.branches = tuple(starmap(Branch, row["branches"] or ()))
        documents.append(document)
    turn_starts = np.flatnonzero(rows["turn"].is_valid().to_numpy())
    turn_rows = rows.select(["sentence", "speaker", "turn", "date"]).take(turn_starts).to_pylist()
    document_indices = first_rows.searchsorted(turn_starts, "right") - 1
    for index, group in groupby(zip(document_indices, turn_rows, strict=True), itemgetter(0)):
        documents[index].turns = tuple(_read_turn(row, documents[index]) for _, row in group)
    return documents


def _read_turn(row: dict[str, Any], document: Document) -> Turn:
    written_date = None if row["date"] == document.date else str(row["date"] or "undated")
    return Turn(row["sentence"] or 0, row["speaker"], dict(row["turn"]), written_date)


class ParsedBatch(Batch):
    def __init__(self, rows: pa.Table, file: InputFile) -> None:
        first_rows = _document_starts(rows)
        documents = _read_documents(rows, first_rows)
        is_sentence = rows["sentence"].is_valid().to_numpy()
        lengths = list_lengths(rows["words"])
        totals = [np.add.reduceat(column.astype(np.int64), first_rows).tolist() for column in (is_sentence, lengths)]
        for document, sentences, tokens in zip(documents, *totals, strict=True):
            document.sentences, document.tokens = sentences, tokens
        super().__init__(documents)
        self.rows, self.file = rows.select(SENTENCE_COLUMNS).combine_chunks(), file
        self.row_numbers = np.flatnonzero(is_sentence)  # of the sentences; filtering would copy every word
        self.lengths = lengths[self.row_numbers]
        self.is_paragraph_start = rows["starts_paragraph"].fill_null(False).to_numpy()[self.row_numbers]
        if rows["word_count"].null_count:
            word_counts, fingerprints = self._compute_word_counts_and_fingerprints()
        else:
            word_counts = rows["word_count"].to_numpy()[self.row_numbers]
            fingerprints = rows["fingerprint"].take(first_rows).fill_null(0).to_numpy()
        self.store_word_counts(word_counts, fingerprints)

    def _compute_word_counts_and_fingerprints(self) -> tuple[Array, Array]:
        """Return each sentence's word count and each document's fingerprint, for an old store that lacks them."""
        tokens = self.rows["words"].take(self.row_numbers)
        joined = pc.binary_join(tokens, SEPARATOR).fill_null("")
        texts = pc.binary_join_element_wise("", joined, SEPARATOR)  # the first token needs a separator before it too
        text, starts, ends = string_buffer(texts.combine_chunks())
        return count_and_fingerprint(padded(text), starts, ends, self.firsts)

    def with_wh_word(self) -> Array:
        words = self.rows["words"]
        is_wh_word = pc.is_in(pc.ascii_lower(pc.list_flatten(words)), pa.array(WH_FORMS.split()))
        return np.flatnonzero(np.isin(self.row_numbers, pc.list_parent_indices(words).filter(is_wh_word).to_numpy()))

    def length(self, number: int) -> int:
        return int(self.lengths[number])

    def starts_paragraph(self, number: int) -> bool:
        return bool(self.is_paragraph_start[number])

    def sentence_groups(self, numbers: Array) -> list[Array]:
        return [numbers]

    def read(self, numbers: Array) -> Sentences:
        sentences, is_corrupt = from_rows(self.rows.take(self.row_numbers[numbers]))
        for index in self.document_indices(numbers[is_corrupt]):
            detail = f"The document is skipped: {self.file.name} is corrupt there. Run `parse` again."
            self.skip(self.documents[index], DAMAGED, detail)
        return sentences


def _document_starts(rows: pa.Table) -> Array:
    return np.flatnonzero(rows["sentence"].fill_null(0).to_numpy() == 0)


def _is_in_order(rows: pa.Table) -> bool:
    """Return whether no sentence is missing or out of place, which would give sluices the wrong context."""
    numbers, places = (rows[name].fill_null(0).to_numpy() for name in ("sentence", "place"))
    continues_document = (np.diff(numbers) == 1) & (np.diff(places) == 0) & rows["sentence"].is_valid().to_numpy()[:-1]
    starts_document = numbers == 0
    return bool(starts_document[:1].all() and (continues_document | starts_document[1:]).all())


def _recognizes(head: Head) -> bool:
    return parquet.FORMAT.recognizes(head) and {*head.parquet_columns, *_OPTIONAL_COLUMNS} == set(_SCHEMA.names)


def _with_all_columns(batch: pa.RecordBatch) -> pa.Table:
    columns = [batch[name] if name in batch.schema.names else pa.nulls(len(batch)) for name in _SCHEMA.names]
    return pa.table(columns, _SCHEMA.names).cast(_SCHEMA)


def _read(stream: Stream, options: ReadOptions) -> Iterator[Batch]:
    file = stream.file
    pending = _SCHEMA.empty_table()  # the last document's rows, which the next batch may continue
    try:
        tables.open_part(file.location).close()  # checks the format version
        for _, batch in parquet_batches(file, None, 8192):
            pending = pa.concat_tables([pending, _with_all_columns(batch)])
            if not _is_in_order(pending):
                raise ValueError("sentences are missing or out of order")
            if last_start := int(_document_starts(pending).max(initial=0)):
                yield ParsedBatch(pending.slice(0, last_start), file)
                pending = pending.slice(last_start)
        if len(pending):
            yield ParsedBatch(pending, file)
    except (ValueError, TypeError, OverflowError, pa.ArrowException) as error:
        raise UnreadableError(f"{file.name} is not as `parse` wrote it ({error}): run `parse` again.") from error


FORMAT = Format("parsed", _read, _recognizes, binary=True)
