import gzip
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq

from jobs.runtime import sharding
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.io.locations import Location
from miner.io.streams import InputFile
from tests import sample


def test_large_files_go_first_and_are_split(tmp_path, monkeypatch):
    monkeypatch.setattr(sharding, "RANGE_BYTES", 1000)
    monkeypatch.setattr(sharding, "CHUNK_BYTES", 1000)
    xml = sample.file_xml(sample.document_xml(i, trees) for i, _, trees in sample.stories())
    (tmp_path / "a.xml").write_text(xml.replace('<DOC id="APW_ENG_20020709.0002"', "<LOST"))
    (tmp_path / "b.xml.gz").write_bytes(gzip.compress(xml.encode(), 0))
    packed, *pieces = sharding.divide(find_inputs([str(tmp_path)]), ReadOptions())
    assert packed.label == "b.xml.gz" and len(pieces) > 20

    def read(sources):
        return [
            (d.place, d.tokens, d.skipped) for batch in read_corpus(sources, ReadOptions()) for d in batch.documents
        ]

    assert read([piece.files[0] for piece in pieces]) == read([replace(pieces[0].files[0], stop=None)])


def test_a_large_parquet_file_is_split_by_row_groups(tmp_path, monkeypatch):
    monkeypatch.setattr(sharding, "RANGE_BYTES", 2000)
    table = pa.table({"id": range(100), "text": [f"{n} " + "Again. " * 300 for n in range(100)]})
    pq.write_table(table, tmp_path / "x.parquet", row_group_size=10, compression="zstd")
    pieces = sharding.divide(find_inputs([str(tmp_path)]), ReadOptions())
    ids = [[d.doc_id for batch in read_corpus(piece.files, ReadOptions()) for d in batch.documents] for piece in pieces]
    assert ids == [[str(n) for n in range(first, first + 10)] for first in range(0, 100, 10)]


def test_small_files_are_grouped_by_their_size_and_an_added_one_changes_one_group():
    def groups(size, count):
        files = [InputFile(Location(f"/{n}"), f"{n}.txt", size) for n in range(count)]
        return {shard.key for shard in sharding.divide(files, ReadOptions())}

    assert 5 <= len(groups(2000, 10_000)) <= 30 and 150 <= len(groups(900_000, 1000)) <= 300
    assert len(groups(2000, 10_001) - groups(2000, 10_000)) == 1
