import os

import pytest

import miner
from jobs.runtime import spark
from miner import limits

TEXT = "The pump broke. Nobody knows why."


def resolved(frame, **options):
    return sorted((row.doc_id, row.question) for row in miner.resolve_spark(frame, model="fast", **options).collect())


def test_a_bad_text_loses_only_itself_and_is_reported(session, spacy_parser):
    rows = [("a", TEXT), ("null", None), ("run-on", "Then " + "it rained, " * 500 + f"alas. {TEXT}"), ("empty", "")]
    frame = session.createDataFrame([*rows, (None, TEXT)], "id string, text string")
    huge = f"SELECT 'huge', repeat('a ', {limits.RECORD_BYTES // 2 + 1})"
    latin = f"SELECT 'latin', concat(CAST(X'436166E92E20' AS string), '{TEXT}')"
    with pytest.warns(UserWarning, match="3 skipped") as caught:
        sluices = resolved(frame.union(session.sql(f"{huge} UNION ALL {latin}")).coalesce(2))
    assert sluices == [(doc_id, "why the pump broke") for doc_id in ("", "a", "latin", "run-on")]
    reports = dict(line.split(": ", 1) for line in str(caught[-1].message).splitlines()[1:])
    assert "over 32 MB" in reports["'huge'"] and "null" in reports["'null'"] and "Sentence 0" in reports["'run-on'"]


def test_tokens_and_columns_of_any_name(session, spacy_parser):
    tokens = [["The", "pump", "broke", "."], ["Why", "?"]]
    frame = session.createDataFrame([(1, tokens), (2, [[None]])], "`a.b` int, `Te``xt` array<array<string>>")
    with pytest.warns(UserWarning, match="'2': "):
        assert [doc_id for doc_id, _ in resolved(frame, id="a.b", text="te`xt")] == ["1"]


def test_ids_differ_by_text_and_not_by_partition(session, spacy_parser):
    frame = session.createDataFrame([("a", TEXT), ("a", TEXT.replace("pump", "belt"))], "id string, text string")
    one, two = (
        {row.sluice_id for row in miner.resolve_spark(frame.repartition(n), model="fast").collect()} for n in (1, 2)
    )
    assert len(one) == 2 and one == two


def test_offsets_fit_the_users_string_and_the_cache_can_be_released(session, spacy_parser):
    def cached_frames():
        return len(session.sparkContext._jsc.getPersistentRDDs())

    text, before = f"\ufeffThe café shut. {TEXT}", cached_frames()
    sluices = miner.resolve_spark(session.createDataFrame([(1, text)], "id int, text string"), model="fast")
    assert sluices.first().remnant_char_start == text.index("why") and cached_frames() == before + 1
    sluices.unpersist(blocking=True)
    assert cached_frames() == before


def test_a_second_call_sees_a_changed_source(session, spacy_parser, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    frame = session.read.text(str(tmp_path)).selectExpr("value AS text", "1 AS id")
    assert resolved(frame) == [("1", "why the pump broke")]
    (tmp_path / "a.txt").write_text(TEXT.replace("pump", "belt"))
    assert resolved(frame) == [("1", "why the belt broke")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text": "txet"}, "no column 'txet'. Did you mean 'text'"),
        ({"text": "id"}, "has the type int"),
        ({"id": None}, "as id=: id, text"),
        ({"parser": "spcy"}, "no parser 'spcy'"),
        ({"model": "bets"}, "no model 'bets'"),
    ],
)
def test_mistakes_are_named_before_any_task_starts(session, options, message):
    with pytest.raises(miner.MinerError, match=message):
        miner.resolve_spark(session.createDataFrame([], "id int, text string"), **options)


def test_a_borrowed_session_gets_one_thread_a_task_and_then_its_own_settings(session, monkeypatch):
    def threads():
        return session.sparkContext.parallelize([0], 1).map(lambda _: os.environ.get("MKL_NUM_THREADS")).first()

    monkeypatch.setattr(session.sparkContext, "environment", {"PYTHONHASHSEED": "0"})
    partitions = session.conf.get(spark.SHUFFLE_PARTITIONS)
    with spark.session("pmi", None, verbose=False):
        assert threads() == "1"
        session.conf.set(spark.SHUFFLE_PARTITIONS, "7")
    assert session.sparkContext.environment == {"PYTHONHASHSEED": "0"}
    assert session.conf.get(spark.SHUFFLE_PARTITIONS) == partitions
