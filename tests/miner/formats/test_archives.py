import gzip
import io
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard

from benchmarks.layouts import tarred, zipped
from miner import limits
from miner.formats.inputs import find_inputs
from tests.helpers import texts

MEMBERS = [(f"in/{name}.txt", f"Pump {name} broke. Why?".encode()) for name in "abc"]
for_zip_and_tar = pytest.mark.parametrize("pack", [zipped, tarred])


def read(tmp_path, content, **reading):
    (tmp_path / "x").write_bytes(content)
    documents, problems = texts(tmp_path, **reading)
    return [doc_id for doc_id, _ in documents], [problem.detail for problem in problems]


@for_zip_and_tar
def test_members_are_read_like_files(tmp_path, pack):
    parquet = io.BytesIO()
    pq.write_table(pa.table({"id": ["p"], "text": ["Why?"]}), parquet)
    members = [
        ("./a.jsonl.gz", gzip.compress(b'{"id": "j", "text": "Why?"}')),
        ("b.parquet", parquet.getvalue()),
        ("c.zip", zipped(MEMBERS[:1])),
        ("d.tgz", gzip.compress(tarred(MEMBERS[:1]))),
        ("__MACOSX/._a", b"\0\5"),
        ("README", b"About"),
    ]
    ids, (problem,) = read(tmp_path, pack(members))
    assert ids == ["j", "p", "x/c.zip/in/a.txt", "x/d.tgz/in/a.txt"] and problem.startswith("x/README is not mined")


@for_zip_and_tar
def test_a_large_member_is_streamed(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "MEMBER_BYTES", 200_000)
    lines = b"".join(b'{"id": %d, "text": "Why?"}\n' % n for n in range(12_000))
    inner = tarred([("y", lines)])
    ids, problems = read(tmp_path, pack([("a", lines), ("b.tar", inner), ("c.zip", zipped(MEMBERS) + b"\0" * 300_000)]))
    assert ids == list(map(str, range(12_000))) * 2
    assert ["has to be taken out of its archive" in problem for problem in problems] == [True]


@pytest.mark.parametrize(("pack", "mark"), [(zipped, b"in/b.txt"), (tarred, b"in/b")])
def test_a_damaged_member_loses_only_itself(tmp_path, pack, mark):
    content = bytearray(pack(MEMBERS))
    content[content.index(mark) + len(mark) + 2] ^= 0x10
    ids, problems = read(tmp_path, content)
    assert ids == ["x/in/a.txt", "x/in/c.txt"] and len(problems) == 1


@pytest.mark.parametrize("size", [1030, 1540, 2048])
def test_a_tar_that_is_cut_off_keeps_what_came_before(tmp_path, size):
    ids, problems = read(tmp_path, tarred(MEMBERS)[:size])
    assert ids[0] == "x/in/a.txt" and "x/in/c.txt" not in ids and problems


@for_zip_and_tar
def test_tasks_share_the_members(tmp_path, pack):
    (tmp_path / "x").write_bytes(pack(MEMBERS))
    (file,) = find_inputs([str(tmp_path)])
    assert texts([replace(file, start=start, stop=start + 50) for start in range(0, 3000, 50)]) == texts([file])


@for_zip_and_tar
def test_limits(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 1 << 20)
    monkeypatch.setattr(limits, "ARCHIVE_MEMBERS", 5)
    bomb = b"Why? " * 2_000_000
    for members in ([("a", bomb)], [("a.zip", zipped([("a", bomb)]))], [("a.gz", gzip.compress(bomb))]):
        ids, (problem,) = read(tmp_path, gzip.compress(pack(members)) if pack is tarred else pack(members))
        assert ids == [] and problem.startswith("x is refused: it unpacks to over 1 MB and 100 times its size")
    assert "x is refused: it has over 5 members" in read(tmp_path, pack((str(n), b"Why?") for n in range(6)))[1][0]
    nested = b"Why?"
    for depth in range(1, 5):
        nested = pack([("y", nested)])
        ids, problems = read(tmp_path, nested)
        assert (len(ids), len(problems)) == ((1, 0) if depth <= limits.ARCHIVE_NESTING else (0, 1))


def test_zstd_with_a_long_window(tmp_path):
    packer = zstandard.ZstdCompressor(compression_params=zstandard.ZstdCompressionParameters(window_log=31))
    stream = packer.compressobj()
    content = stream.compress(b'{"id": "a", "text": "Why?"}') + stream.flush()
    assert zstandard.get_frame_parameters(content).window_size == 1 << 31
    assert read(tmp_path, content) == (["a"], [])
