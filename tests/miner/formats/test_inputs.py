import os
import random
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from benchmarks.layouts import tarred
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from tests.helpers import texts
from tests.release.test_release import RELEASE


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("It broke.")


def names(*inputs):
    return [source.name for source in find_inputs(map(str, inputs))]


def test_a_name_has_only_as_many_folders_as_it_needs(tmp_path):
    write(tmp_path, "a/b/x", "a/y", "b/x", "c/b/x", "x")
    assert names(tmp_path) == ["a/b/x", "y", "b/x", "c/b/x", "x"]


def test_a_glob_may_go_through_a_link(tmp_path):
    write(tmp_path, "a/v2/x.txt", "a/v1/y.txt")
    (tmp_path / "a" / "latest").symlink_to("v2")
    assert names(tmp_path / "**" / "latest" / "*.txt") == ["x.txt"]


@pytest.mark.parametrize("pattern", ["", "**/*.txt", "**"])
@pytest.mark.parametrize("seed", range(10))
def test_links_neither_repeat_nor_rename_a_file(tmp_path, seed, pattern):
    rng, corpus = random.Random(seed), tmp_path / "corpus"
    files = ["m.txt", "n/m.txt", "n/o/p.txt", "q/m.txt"]
    write(corpus, *files)
    write(tmp_path, "beside.txt")
    folders = [corpus / name for name in ("", "n", "n/o", "q")]
    for n in range(12):
        target = rng.choice([tmp_path, *folders, *(corpus / name for name in files)])
        (rng.choice(folders) / f"{rng.choice('az')}{n}.txt").symlink_to(target)
    assert [source.location.path for source in find_inputs([str(corpus / pattern)])] == [
        str(corpus / name) for name in files
    ]


def test_links_to_other_places_are_followed_once(tmp_path):
    write(tmp_path, "disk/a.txt", "single.txt", "corpus/b.txt")
    for link, target in (("one", "disk"), ("two", "disk"), ("c.txt", "single.txt"), ("self", "corpus/self")):
        (tmp_path / "corpus" / link).symlink_to(tmp_path / target)
    sources = find_inputs([str(tmp_path / "corpus"), str(tmp_path / "corpus" / "*.txt")])
    assert [(s.name, s.dangling) for s in sources] == [
        ("b.txt", False),
        ("c.txt", False),
        ("a.txt", False),
        ("self", True),
    ]


def test_names_in_latin_1(tmp_path):
    write(tmp_path / "in", "café.txt", os.fsdecode(b"caf\xe9.txt"), os.fsdecode(b"\xfcber/\xf1.txt"))
    batches = read_corpus(find_inputs([str(tmp_path / "in")]), ReadOptions())
    assert [(d.doc_id, d.tokens) for batch in batches for d in batch.documents] == [
        ("café.txt", 2),
        ("in/café.txt", 2),
        ("ñ.txt", 2),
    ]


def test_only_our_own_files_and_sparks_are_passed_over(tmp_path):
    key = "0123456789abcdef0123"
    theirs = ["_notes.txt", "_state/texas.txt", "documents/a.txt", "parse.json", "pmi/b.parquet"]
    ours = ["resolve.json", "_state/resolve/plan.json", f"documents/resolve-{key}.parquet", "pmi/pmi-all.parquet"]
    store = [f"store/parsed/parse-{key}.parquet", "store/parse.json", "store/_state/parse/plan.json"]
    write(tmp_path, *theirs, *ours, *store, "_SUCCESS", "_common_metadata", ".hidden")
    for record in ("resolve.json", "store/parse.json"):
        shutil.copy(RELEASE / "run" / "resolve.json", tmp_path / record)
    assert names(tmp_path) == [name.rpartition("/")[2] for name in theirs]
    assert names(tmp_path / "store") == [f"parse-{key}.parquet"]
    as_the_shell_expands_it = sorted(tmp_path.glob("[!.s]*"))
    assert len(names(*as_the_shell_expands_it)) == len(theirs)


@pytest.mark.parametrize("given", ["", "table/**/*.parquet", "table/data/year=2020/part-0.parquet", "table.zip"])
@pytest.mark.parametrize(
    "kind, log",
    [("Delta", "_delta_log/0.json"), ("Hudi", ".hoodie/1.commit"), ("Iceberg", "metadata/v1.metadata.json")],
)
def test_a_table_that_keeps_deleted_rows_is_refused_by_name(tmp_path, kind, log, given):
    write(tmp_path, f"table/{log}", "table/data/year=2020/part-0.parquet")
    pq.write_table(pa.table({"text": ["It was deleted. Why?"]}), tmp_path / "table/data/year=2020/part-0.parquet")
    shutil.make_archive(tmp_path / "table", "zip", tmp_path, "table")
    documents, problems = texts(tmp_path / given)
    assert documents == [] and problems
    assert all(kind in problem.detail and "as plain Parquet" in problem.detail for problem in problems)


def test_such_a_table_in_a_tar_fails_the_run(tmp_path):
    (tmp_path / "x.tar").write_bytes(tarred([("t/_delta_log/0.json", b"{}"), ("t/a.txt", b"Why?")]))
    documents, (problem,) = texts(tmp_path)
    assert (documents, problem.reason) == ([], "unreadable file")
