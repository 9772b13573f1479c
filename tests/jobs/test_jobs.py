import gzip
import json
from collections import Counter

import pyarrow.parquet as pq
import pytest

from benchmarks import usual_way
from jobs.runtime import sharding
from miner.antecedents.pmi import PmiTable
from miner.runs.tables import SCHEMAS
from tests import sample
from tests.helpers import rows
from tests.sample import SAMPLE


def test_the_sample_is_what_its_trees_give():
    packed = b"".join(gzip.decompress(file.read_bytes()) for file in SAMPLE.iterdir()).decode()
    assert all(sample.document_xml(doc_id, trees, kind) in packed for doc_id, kind, trees in sample.stories())


def test_pmi_counts_equal_lxmls(mined):
    expected = sum((usual_way.count(str(file))[0] for file in SAMPLE.iterdir()), Counter())
    assert {(wh, word): n for wh, word, n in rows(mined / "pmi", "wh_type", "governor", "count")} == expected
    assert expected["who", "commute"] == expected["how + adjective", "be"] == 1
    assert ("why", "figure") not in expected


def test_sluices(mined):
    sluices = rows(mined / "sluices")
    assert len({row["sluice_id"] for row in sluices}) == len(sluices) == 17
    row = next(row for row in sluices if row["remnant"] == "by how much")
    assert (row["source"], str(row["date"]), row["sentence"], row["governor"]) == ("afp", "2001-03-04", 1, "say")
    assert (row["antecedent"], row["negated"], row["sluice_type"]) == ("Fares will rise in March", True, "extent")
    text = " ".join([row["context_before"], row["sentence_text"]])
    assert text[row["remnant_char_start"] : row["remnant_char_end"]] == "by how much"
    assert (row["antecedent_text"], row["question"]) == (
        "Fares will rise in March",
        "by how much fares will rise in March",
    )
    assert [text[p["char_start"] : p["char_end"]] for p in row["antecedent_pieces"]] == [row["antecedent_text"]]
    boat = next(row for row in sluices if row["remnant"] == "exactly when")
    assert boat["antecedent_text"] == "A second boat will join the fleet" != boat["antecedent"]
    assert all(0.5 <= row["probability"] <= 1 for row in sluices)
    reasons = {reason for (reason,) in rows(mined / "lookalikes", "reason")}
    assert reasons == {"no matter", "shared clause", "what about", "discourse marker"}


@pytest.mark.parametrize(("options", "before"), [((), 10), (("--radius", 2), 2)])
def test_candidates_stay_within_the_radius_and_the_document(job, tmp_path, options, before):
    job("resolve", SAMPLE, "--output", tmp_path, *options)
    sizes = dict(rows(tmp_path / "documents", "doc_id", "sentences"))
    sluices = {row["sluice_id"]: row for row in rows(tmp_path / "sluices")}
    for candidate in rows(tmp_path / "candidates"):
        sluice = sluices[candidate["sluice_id"]]
        assert -before <= candidate["sentence"] - sluice["sentence"] <= 2
        assert 0 <= candidate["sentence"] < sizes[sluice["doc_id"]]
        assert candidate["rank"] > 1 or candidate["text"] == sluice["antecedent"]


def test_a_higher_least_probability_keeps_the_surer_sluices(job, cli, mined, tmp_path):
    scored = rows(mined / "sluices", "probability", "sluice_id")
    least = sorted(scored)[5][0] - 1e-6
    surer = [(sluice_id,) for _, sluice_id in sorted(scored)[5:]]
    job("resolve", SAMPLE, "--output", tmp_path / "out", "--min-probability", least)
    assert rows(tmp_path / "out" / "sluices", "sluice_id") == sorted(surer)
    assert "Wrote 12" in cli("export", mined, "--to", "csv", "-o", tmp_path / "x.csv", "--min-probability", least)
    cli("report", mined, "-o", tmp_path / "x.html", "--min-probability", least)
    assert '"total":12' in (tmp_path / "x.html").read_text()


def test_spark_reads_the_tables(mined, session):
    assert session.read.parquet(str(mined / "sluices")).count() == 17
    assert json.loads((mined / "resolve.json").read_text())["counts"]["sluices"] == 17


def test_results_do_not_depend_on_the_number_of_tasks(job, mined, tmp_path, monkeypatch):
    monkeypatch.setattr(sharding, "FEW_FILES", 1)
    job("resolve", SAMPLE, "--output", tmp_path)
    assert json.loads((tmp_path / "resolve.json").read_text())["counts"]["shards"] < 4
    for table in ("sluices", "candidates", "documents"):
        assert rows(tmp_path / table) == rows(mined / table)


def test_filters(job, tmp_path):
    job("resolve", SAMPLE, "-o", tmp_path, "--exclude-source", "NYT,xie", "--include-type", "story")
    assert Counter(rows(tmp_path / "documents", "source", "type")) == {("afp", "story"): 3, ("apw", "story"): 2}


def test_empty_tables_keep_their_schema(job, tmp_path):
    for name in ("pmi", "resolve"):
        job(name, SAMPLE / "afp_eng_200103.xml.gz", "-o", tmp_path, "--include-source", "nyt")
    for table in ("pmi", "sluices", "documents", "problems"):
        assert pq.read_table(tmp_path / table) == SCHEMAS[table].empty_table()


def test_repeated_ids_and_file_names_give_distinct_sluice_ids(job, tmp_path):
    document = sample.document_xml("same", sample.stories()[0][2])
    for folder in ("a", "b"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "x.xml").write_text(document * 2)
    job("resolve", tmp_path / "*" / "x.xml", "-o", tmp_path / "out")
    assert len(set(rows(tmp_path / "out" / "sluices", "sluice_id"))) == 8


def test_damage_is_a_warning_unless_strict(job, tmp_path):
    good = sample.document_xml("good", sample.stories()[0][2])
    (tmp_path / "x.xml").write_text(good.replace("good", "bad").replace("</DOC>", "") + good)
    assert "1 skipped" in job("resolve", tmp_path / "x.xml", "-o", tmp_path / "out")
    assert rows(tmp_path / "out" / "problems", "doc_id") == [("bad",)]
    assert set(rows(tmp_path / "out" / "sluices", "doc_id")) == {("good",)}
    job("resolve", tmp_path / "x.xml", "-o", tmp_path / "out", "--strict", "--force", status=1)


def test_resolve_uses_a_given_pmi_table(job, tmp_path):
    pq.write_table(PmiTable.from_counts({"how much": {"rise": 1}, "why": {"go": 1}}).rows, tmp_path / "pmi.parquet")
    job("resolve", SAMPLE / "afp*", "-o", tmp_path / "out", "--pmi", tmp_path / "pmi.parquet")
    scored = rows(tmp_path / "out" / "candidates", "text", "wh_predicate")
    assert {(text[:24], value) for text, value in scored if value} == {("Fares will rise in March", 1)}
