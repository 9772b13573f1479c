import csv
import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy import stats

from miner.runs.tables import SCHEMAS
from miner.study.fields import Field
from miner.study.intervals import (
    Occurrence,
    Subcorpus,
    count_interval,
    design_effect,
    poisson_interval,
    wilson_interval,
)
from miner.study.selection import Condition
from miner.study.values import normalize_value, sort_key
from tests.helpers import read_sheet, rewritten, rows
from tests.sample import SAMPLE


def counted(table):
    return {tuple(row.values())[:-7]: (int(row["sluices"]), int(row["words"])) for row in table}


def subcorpus_of(sizes):
    squares = sum(size**2 for size in sizes.values())
    return Subcorpus(len(sizes), sum(sizes.values()), squares, words_by_document=Counter(sizes))


def per_million(hits, subcorpus):
    return count_interval(len(hits), design_effect(hits, subcorpus)).times(1e6 / subcorpus.words)


def test_the_columns_and_the_groups_without_hits(rates, study):
    news, talk = rates(study, "--by", "genre", "--preposition", "swiped")
    assert list(news) == ["genre", "sluices", "words", "per_million", "low", "high", "tokens", "share"]
    assert counted([news, talk]) == {("news",): (0, 265), ("talk",): (4, 252)} and news["tokens"] == "317"
    assert (float(news["low"]), float(news["high"])) == (0, pytest.approx(3.69e6 / 265, rel=0.01))
    assert float(talk["per_million"]) == pytest.approx(4e6 / 252)
    assert counted(rates(study, "--by", "speaker"))["Tenor",] == (0, 15)
    assert counted(rates(study, "--by", "genre", "wh_type"))["talk", "whose"] == (0, 252)


def test_fields_are_typed_in_any_way(rates, study):
    ways = [["--by", "genre", "wh_type"], ["--by", "Genre, WH-type"], ["--by", "meta.genre", "--by", "wh_type"]]
    assert counted(rates(study, *ways[0])) == counted(rates(study, *ways[1])) == counted(rates(study, *ways[2]))


def test_only_a_filter_on_the_corpus_leaves_out_words(rates, study):
    assert counted(rates(study, "--where", "genre=TALK")) == {(): (12, 252)}
    assert counted(rates(study, "--by", "kind", "--kind", "root")) == {("root",): (9, 517)}
    assert set(counted(rates(study, "--by", "year", "--year", "..2002"))) == {("2001",), ("2002",)}
    assert rates(study, "--year", 1066) == []


def invented_run(folder, rng):
    """Write a random run, and return (document, fields, words, kinds of its sluices) for each turn."""
    turns, documents, sluices = [], [], []
    for n in range(rng.randint(1, 40)):
        meta = rng.choice([{}, {"Genre": "a"}, {"genre": "b", "kind": "x"}])
        place = {"doc_id": str(n // 2), "shard": str(n % 2)}
        speakers = [{"speaker": name, "meta": rng.choice([{}, {"age": "9"}])} for name in "AB"[: n % 3]]
        for share in speakers or [{"speaker": None, "meta": {}}]:
            share["words"], kinds = rng.randint(1, 99), rng.choices(["root", "embedded"], k=rng.randrange(4))
            share["tokens"] = share["words"] + 1
            turn = {"speaker": share["speaker"], "meta": meta | share["meta"]}
            sluices += [place | turn | {"kind": kind, "sluice_id": str(rng.random())} for kind in kinds]
            fields = {name.lower(): value for name, value in turn["meta"].items()} | {"speaker": share["speaker"]}
            turns.append((n, fields | {"meta.kind": fields.get("kind")}, share["words"], kinds))
        shares = {"speaker_words": [share["words"] for share in speakers], "speaker_dates": [None] * len(speakers)}
        words = sum(size for document, _, size, _ in turns if document == n)
        documents.append(
            place | {"meta": meta, "speakers": speakers, "words": words, "tokens": words + 1, "fingerprint": n} | shares
        )
    for name, table in [("documents", documents), ("sluices", sluices)]:
        (folder / name).mkdir()
        for part in range(3):
            pq.write_table(pa.Table.from_pylist(table[part::3], SCHEMAS[name]), folder / name / f"{part}.parquet")
    return turns


@pytest.mark.parametrize("seed", range(12))
def test_against_a_plain_count(rates, tmp_path, seed):
    rng = random.Random(seed)
    turns = invented_run(tmp_path, rng)
    present = sorted({name for _, fields, _, _ in turns for name in fields if fields[name]} - {"kind"})
    by = rng.sample(present, min(2, len(present)))
    table = rates(tmp_path, "--by", *by, "kind")
    assert sum(int(row["words"]) for row in table) == 2 * sum(size for _, _, size, _ in turns)
    for row in table:
        sizes, counts = Counter(), Counter()
        for document, fields, size, kinds in turns:
            if all((fields.get(name) or "") == row[name] for name in by):
                sizes[document] += size
                counts[document] += kinds.count(row["kind"])
        count, tokens, n = counts.total(), sizes.total(), len(sizes)
        variance = sum((counts[doc] - count * sizes[doc] / tokens) ** 2 for doc in sizes) * n / max(n - 1, 1)
        factor = max(variance / max(count, 1), 1)
        bounds = [1e6 * factor * bound / tokens for bound in poisson_interval(count / factor)]
        assert [float(figure) for figure in list(row.values())[-7:-2]] == pytest.approx(
            [count, tokens, 1e6 * count / tokens, *bounds]
        )


def test_bounds_against_scipy():
    for count in (1, 2, 5, 30, 10_000):
        exact = stats.gamma.ppf(0.025, count), stats.gamma.ppf(0.975, count + 1)
        assert poisson_interval(count) == pytest.approx(exact, abs=0.02)
    for right, trials in [(0, 5), (19, 20), (200, 200)]:
        exact = stats.binomtest(right, trials).proportion_ci(method="wilson")
        assert wilson_interval(right / trials, trials) == pytest.approx(tuple(exact))


@pytest.mark.parametrize("shape, least, most", [(1e6, 0.94, 0.99), (0.5, 0.9, 0.97)], ids=["even", "clustered"])
def test_intervals_hold_the_true_rate(shape, least, most):
    rng, covered, covered_unclustered = np.random.default_rng(0), [], []
    for _ in range(500):
        tokens = rng.integers(500, 20_000, 100)
        counts = rng.poisson(tokens * 200e-6 * rng.gamma(shape, 1 / shape, 100))
        hits = [Occurrence(n, (n, k)) for n, count in enumerate(counts) for k in range(count)]
        _, low, high = per_million(hits, subcorpus_of(dict(enumerate(tokens))))
        covered.append(low <= 200 <= high)
        low, high = poisson_interval(counts.sum())
        covered_unclustered.append(low <= 200e-6 * tokens.sum() <= high)
    assert least <= np.mean(covered) <= most
    assert (np.mean(covered_unclustered) < 0.7) == (shape < 1)


def test_against_overt_questions(rates, cli, study):
    assert ("why", "know", 1) in rows(study / "overt_questions", "wh_type", "governor", "count")
    (row,) = rates(study, "--by", "governor", "wh_type", "--against-overt", "--governor", "know", "--wh-type", "why")
    assert list(row.values())[:4] == ["know", "why", "2", "1"] and float(row["share"]) == pytest.approx(2 / 3)
    assert "only by wh_type, governor and" in cli("rates", study, "--by", "kind", "--against-overt", status=2)


def test_counts_of_another_corpus_are_not_compared(job, tmp_path):
    job("pmi", SAMPLE, "-o", tmp_path, "--include-source", "nyt")
    job("resolve", SAMPLE, "-o", tmp_path)
    assert "in the same corpus" in job("rates", tmp_path, "--against-overt", status=2)


def test_what_would_give_a_wrong_rate_is_said(cli, study, tmp_path):
    assert "only hits with a probability from 0.5" in cli("rates", study, "--min-probability", 0.2)
    assert "2 of 2 rows rest on under 20 documents" in cli("rates", study, "--by", "genre")
    folder = rewritten(study, tmp_path / "out", "documents", lambda table: [r for r in table if r["doc_id"] != "flat"])
    assert "lacks the text of some sluices" in cli("rates", folder, "--by", "speaker", status=2)
    record = folder / "resolve.json"
    record.write_text(record.read_text().replace('"complete": true', '"complete": false'))
    assert "is a trial, or lacks some files" in cli("rates", folder, "--year", 2001)


def test_years_and_spellings_in_the_metadata(cli, rates, study, tmp_path):
    def described(table):
        meta = {"flat": {"Year": "1998.0", "genre": "Talk"}, "office": {"year": "the 1990s"}}
        undated = {"date": None, "speakers": [], "speaker_words": [], "speaker_dates": []}
        return [row | undated | {"meta": meta[row["doc_id"]]} if row["doc_id"] in meta else row for row in table]

    folder = rewritten(rewritten(study, tmp_path / "a", "documents", described), tmp_path / "b", "sluices", described)
    assert counted(rates(folder, "--by", "year", "--year", "..2000,none")) == {("1998",): (2, 40), ("",): (2, 33)}
    assert counted(rates(folder, "--where", "meta.year=the 1990s")) == {(): (2, 33)}
    cli("export", folder, "--to", "csv", "-o", tmp_path / "x.csv", "--year", 1998)
    assert [row["year"] for row in read_sheet(tmp_path / "x.csv")] == ["1998", "1998"]
    assert counted(rates(folder, "--by", "genre", "--where", "genre=talk")) == {("Talk",): (10, 219)}


@pytest.mark.parametrize("seed", range(10))
def test_repeats_do_not_narrow_an_interval(seed):
    """Every document has a sluice here, so sending each story again changes nothing at all."""
    rng = random.Random(seed)
    words = {n: rng.randint(100, 900) for n in range(30)}
    counts = {n: rng.randint(1, 1 + 3 * seed) for n in words}

    def interval(copies):
        sizes = {(n, copy): size for n, size in words.items() for copy in range(copies)}
        hits = [Occurrence((n, copy), (n, k)) for n, copy in sizes for k in range(counts[n])]
        return per_million(hits, subcorpus_of(sizes))

    assert interval(3) == pytest.approx(interval(1))


@pytest.mark.parametrize(
    "wanted, admitted",
    [
        ("2..5", ["2;06.15", "3;00.", "3;00.20", "5;11", "4"]),
        ("1;00..3;00", ["1;11.30", "2;06.15", "3;00.", "3;00.20"]),
        ("2;06", ["2;06.15"]),
        ("..3;00.10", ["1;11.30", "2;06.15", "3;00."]),
        ("10..", ["25;00"]),
    ],
)
def test_ages_as_chat_writes_them(wanted, admitted):
    ages = ["1;11.30", "2;06.15", "3;00.", "3;00.20", "5;11", "6;", "25;00", "4", "unknown"]
    assert list(filter(Condition(Field("age"), (wanted,)).admits, ages)) == admitted


def test_the_order_and_the_likeness_of_values():
    ordered = ["2;06", "2;11", "3", "10;00", "9:30", "10:30", "a", "A-", "s2", "s10", None]
    assert sorted(random.Random(0).sample(ordered, len(ordered)), key=sort_key) == ordered
    assert normalize_value(" Short_Story") == normalize_value("short story") and normalize_value(
        "1.10"
    ) != normalize_value("1.1")


@pytest.mark.parametrize("dates", [("2019-12-30", "2021-01-02"), ("2019", "2021"), ("30/12/2019", "Jan 2, 2021")])
def test_a_turn_counts_under_its_own_date(job, rates, tmp_path, spacy_parser, dates):
    turns = [["thread", "date", "text"], ["t", dates[0], "The pump broke down."], ["t", dates[1], "Nobody knows why."]]
    with open(tmp_path / "x.csv", "w", newline="") as file:
        csv.writer(file).writerows(turns)
    job("parse", tmp_path / "x.csv", "-o", tmp_path / "store", "--group-field", "thread")
    for n, corpus in enumerate([[tmp_path / "x.csv", "--group-field", "thread"], [tmp_path / "store"]]):
        job("mine", *corpus, "-o", tmp_path / str(n), "--model", "fast")
        assert counted(rates(tmp_path / str(n), "--by", "year")) == {("2019",): (0, 4), ("2021",): (1, 3)}


def test_a_turn_counts_under_its_own_year_and_source(job, rates, tmp_path, spacy_parser):
    content = "thread,date,year,source,text\nt,2019-01-05,,forum,The pump broke down.\nt,,2021,chat,Nobody knows why.\n"
    (tmp_path / "x.csv").write_text(content)
    job("mine", tmp_path / "x.csv", "--group-field", "thread", "-o", tmp_path / "out", "--model", "fast")
    table = counted(rates(tmp_path / "out", "--by", "year", "source"))
    assert table == {("2019", "forum"): (0, 4), ("2021", "chat"): (1, 3)}
