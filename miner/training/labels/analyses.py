"""This module gives labelled records their syntax, from a parser or from a parsed corpus."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from miner.errors import UNREADABLE, MinerError
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.parsing.base import Parser
from miner.syntax.sentences import ParsedToken, Sentence
from miner.training.labels.records import LabelledRecord


class Analysis(NamedTuple):
    record: LabelledRecord
    sentences: list[Sentence]


def analyses_by_parser(records: Sequence[LabelledRecord], parser: Parser) -> list[Analysis]:
    sentences = iter(parser.parse([list(map(ParsedToken, words)) for record in records for words in record.sentences]))
    return [Analysis(record, [next(sentences) for _ in record.sentences]) for record in records]


def analyses_in_corpus(records: Iterable[LabelledRecord], inputs: Sequence[str]) -> list[Analysis]:
    """Pair each record with the sentences of the parsed document that has its id, leaving out records with none."""
    records_by_id = {record.id: record for record in records}
    parsed = {}
    for batch in read_corpus(find_inputs(inputs), ReadOptions()):
        for document, first in zip(batch.documents, batch.firsts, strict=False):
            if record := records_by_id.get(document.doc_id):
                sentences = list(batch.read(first + np.arange(document.sentences)))
                if list(map(len, sentences)) != list(map(len, record.sentences)):
                    raise MinerError(
                        f"{document.file_name}: the document {record.id} is damaged, or its tokens are not those of "
                        "the record with that id. Mend it or leave the record out."
                    )
                parsed[record.id] = sentences
        for problem in batch.problems:
            if problem.reason == UNREADABLE:
                raise MinerError(problem.detail)
    if not parsed:
        raise MinerError(f"No document in {', '.join(inputs)} has the id of a labelled record.")
    return [Analysis(record, parsed[doc_id]) for doc_id, record in records_by_id.items() if doc_id in parsed]
