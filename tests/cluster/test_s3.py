import bz2
import gzip
import json
import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard
from pyarrow import fs

from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.io.locations import Location
from miner.runs import tables
from tests.cluster.processes import JOBS, MINER, SHARDS, contents, run
from tests.cluster.relay import counting
from tests.cluster.seaweed import KEY, SECRET, seaweedfs, store, uri
from tests.helpers import counts, exported, saved

COMPRESSORS = {".jsonl": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".zst": zstandard.compress}


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    with seaweedfs(tmp_path_factory.mktemp("seaweedfs")) as address:
        yield address


def reveals_keys(text):
    return KEY in text or "unguessable" in text


def test_s3_in_and_out(endpoint, expected_of_mine, cluster, corpus, out, tmp_path):
    fs.copy_files(str(corpus), "bucket/corpus", destination_filesystem=store(endpoint))
    some, whole, output = (uri(endpoint, f"bucket/{path}") for path in ("corpus/afp_*0[1-4].xml.g?", "corpus", "out"))
    calls = [["mine", some, "-o", output, "--model", "fast"], ["mine", whole, "-o", output]]
    with cluster.submit_calls(tmp_path, [*calls, ["status", output]]) as driver:
        printed = driver.finish()
    for job in (*JOBS, "mine"):
        assert f"{job}: {SHARDS} done, 0 failed, 0 left; finished" in printed
    out.mkdir()
    fs.copy_files("bucket/out", str(out), source_filesystem=store(endpoint))
    assert [counts(out, job)["resumed"] for job in JOBS] == [4, 0]
    assert contents(out) == expected_of_mine
    assert "s3://bucket/out" in printed and not reveals_keys(printed)
    # Parts are compressed, but their rows are those of a run that had no keys.
    assert not [file for file in out.rglob("*") if file.is_file() and reveals_keys(file.read_text("latin-1"))]


def test_rows_are_set_aside_and_restored(endpoint, job, corpus):
    first, second = sorted(corpus.iterdir())[:2]
    output = uri(endpoint, "bucket/slip")
    job("resolve", first, "-o", output)
    before = tables.read(Location.of(output) / "sluices")
    printed = job("resolve", second, "-o", output)
    assert "s3://bucket/slip/_state/resolve/displaced" in printed and not reveals_keys(printed)
    assert "1 of 1 shards are done" in job("resolve", first, "-o", output)
    assert tables.read(Location.of(output) / "sluices") == before


def test_reviews_are_kept_and_withdrawn(endpoint, job, corpus, tmp_path):
    output = uri(endpoint, "bucket/reviewed")
    job("resolve", min(corpus.iterdir()), "-o", output, "--model", "fast")
    sheet = saved(tmp_path / "x.csv", exported(job, output, tmp_path / "x.csv"), ["no"])
    printed = (
        job("review", output, sheet, "--apply") + job("rates", output) + job("review", output, sheet, "--withdraw")
    )
    assert "(1 removed, 0 corrected)" in printed and not reveals_keys(printed)
    assert "Reviews" not in job("rates", output)


@pytest.mark.parametrize("name", ["x.jsonl", "x.jsonl.gz", "x.jsonl.bz2", "x.jsonl.zst", "x.parquet"])
def test_at_most_one_request_for_8_mb(endpoint, tmp_path, name):
    rng = random.Random(0)
    records = [{"id": n, "text": rng.randbytes(50_000).hex()} for n in range(100)]
    with pa.output_stream(tmp_path / name, compression=None) as file:
        if name.endswith("parquet"):
            pq.write_table(pa.Table.from_pylist(records * 14), file, row_group_size=10, use_dictionary=False)
        else:
            content = "".join(json.dumps(record) + "\n" for record in records).encode()
            file.write(COMPRESSORS[Path(name).suffix](content) * 14)
    fs.copy_files(str(tmp_path / name), f"bucket/{name}", destination_filesystem=store(endpoint))
    with counting(endpoint) as (address, requests):
        sources = find_inputs([uri(address, f"bucket/{name}")])
        requests.clear()
        assert sum(len(batch.documents) for batch in read_corpus(sources, ReadOptions())) == 1400
    assert 0 < requests.count("GET") <= sources[0].size / 8e6
    looks_for_logs = 2 * name.endswith("parquet")  # those of a Delta and of a Hudi table
    assert requests.count("HEAD") <= 5 + looks_for_logs  # else one for each time that it is opened


@pytest.mark.parametrize(
    ("path", "secret"),
    [("bucket/refused", "unguessable-and-wrong"), ("missing/out", SECRET)],
    ids=["wrong key", "no bucket"],
)
def test_a_refusing_store_is_explained(endpoint, corpus, tmp_path, path, secret):
    printed = run(*MINER, "pmi", corpus, "-o", uri(endpoint, path, secret), cwd=tmp_path, status=2)
    assert f"Cannot write to s3://{path}" in printed
    assert len(printed.splitlines()) <= 3 and not reveals_keys(printed)
