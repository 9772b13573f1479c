import json

import pytest
from scipy import stats

from benchmarks import simulation
from miner.study.extrapolation import Extrapolation, Judged
from miner.study.intervals import Estimate, count_interval, jeffreys_interval, poisson_ratio, ratio_of
from tests.helpers import exported, rewritten, saved


@pytest.mark.parametrize("scenario", ["precision differs by genre", "misses at any probability"])
def test_intervals_hold_the_true_rate(scenario):
    coverage = simulation.coverage(simulation.SCENARIOS[scenario], 60, 100)
    assert all(share >= 0.89 for share in coverage.values()) and min(coverage.values()) < 1


def hits(part, unreviewed, yes=0, no=0, weight=1.0):
    judged = [Judged(part, 0.95, "a", True, "a" if n < yes else None, weight) for n in range(yes + no)]
    return [Judged(part, 0.95, "a")] * unreviewed + judged


def test_a_part_borrows_only_as_far_as_it_agrees():
    extrapolation = Extrapolation([*hits("bad", 100, no=10), *hits("good", 100, yes=40), *hits("unseen", 100)])
    assert [round(extrapolation.found(part).value) for part in ("bad", "good", "unseen")] == [0, 140, 80]
    assert extrapolation.found("unseen").low < 50


def test_what_was_picked_by_hand_stands_for_itself():
    assert Extrapolation([*hits(0, 100, yes=10), *hits(0, 0, no=10, weight=None)]).found(0).value == 110
    assert Extrapolation(hits(0, 100, no=10, weight=None)).found(0) == pytest.approx((95, 0, 100))
    assert Extrapolation(hits(0, 100, yes=5, no=5, weight=None)).found(0).value == 55


def test_intervals_against_scipy():
    assert jeffreys_interval(3, 20)[1:] == pytest.approx(stats.beta.interval(0.95, 3.5, 17.5))
    for count, base in [(0, 4), (12, 17), (300, 100)]:
        low, high = stats.binomtest(count, count + base).proportion_ci()
        exact = count / base / 2, low / (1 - low) / 2, high / (1 - high) / 2
        assert poisson_ratio(count, 200, base, 100) == pytest.approx(exact)
        assert ratio_of(count_interval(count, 1).times(0.5), count_interval(base, 1)) == pytest.approx(exact, rel=0.2)
    assert poisson_ratio(3, 1, 0, 1)[::2] == ratio_of(Estimate(3, 1, 8), Estimate(0, 0, 3))[::2] == (float("inf"),) * 2


def test_with_everything_reviewed_the_estimate_is_the_rate(cli, run, rates, tmp_path):
    assert "needs reviews" in cli("rates", run, "--corrected", status=2)
    found, rejected = (exported(cli, run, tmp_path / "x.csv", *more) for more in ([], ["--rejected"]))
    found[5]["question"], found[6]["question"] = "one", "two"
    cli("review", run, saved(tmp_path / "a.csv", found, ["no"] * 4 + ["yes"] * 25), "--apply")
    assert "None of the rejected phrases is reviewed" in cli("rates", run, "--corrected")
    cli("review", run, saved(tmp_path / "b.csv", rejected, ["yes"] + ["no"] * 6), "--apply")
    for row in rates(run, "--corrected", "--by", "genre", "construction", "--kind", "root"):
        assert [float(row[name]) for name in ("estimate", "estimate_low", "estimate_high")] == pytest.approx(
            [float(row[name]) for name in ("per_million", "low", "high")]
        )
    summary = json.loads(cli("review", run, "--to", "json"))
    assert summary["recall_low"] < summary["recall"] == pytest.approx(25 / 26) and summary["recall_high"] > 25 / 26
    assert [summary["unchanged"][name]["share"] for name in ("antecedents", "questions")] == [1, pytest.approx(23 / 25)]


def test_a_stratified_sample_is_weighted_and_an_own_column_extrapolated(cli, run, rates, tmp_path):
    sheet = exported(cli, run, tmp_path / "x.csv", "--sample", 10, "--stratify", "genre")
    coded = [row | {"spoken": "yes" if row["speaker"] else "no"} for row in sheet]
    rejected = exported(cli, run, tmp_path / "x.csv", "--rejected")
    cli(
        "review",
        run,
        saved(tmp_path / "a.csv", coded, ["yes"] * 10),
        saved(tmp_path / "b.csv", rejected, ["no"] * 7),
        "--apply",
    )
    counts = {row["spoken"]: float(row["estimate"]) * 517 / 1e6 for row in rates(run, "--corrected", "--by", "spoken")}
    assert counts == pytest.approx({"no": 17, "yes": 12, "": 0}, abs=0.6)


def test_a_sample_of_a_part_is_not_passed_off_as_one_of_the_whole(cli, run, tmp_path):
    sheet = exported(cli, run, tmp_path / "x.csv", "--sample", 5, "--where", "genre=talk")
    cli("review", run, saved(tmp_path / "x.csv", sheet, ["yes"] * 5), "--apply")
    assert "hits are not known to be a random sample of all 29" in cli("rates", run, "--corrected")
    assert "1 of 2 rows have under 5 reviewed hits" in cli("rates", run, "--corrected", "--by", "genre")
    assert "random sample" not in cli("rates", run, "--corrected", "--where", "genre=talk")
    assert "hold 12 of the run's 29 hits" in cli("review", run)
    assert "leave out review_status" in cli("rates", run, "--corrected", "--by", "review_status", status=2)


@pytest.mark.parametrize("options", [[], ["--sample", 50], ["--sample", 6]])
def test_reviews_of_mergers_say_nothing_about_sproutings(cli, run, rates, tmp_path, options):
    sheet = [
        row | {"island": "yes"} for row in exported(cli, run, tmp_path / "x.csv", "--construction", "merger", *options)
    ]
    rejected = saved(tmp_path / "b.csv", exported(cli, run, tmp_path / "x.csv", "--rejected"), ["no"] * 7)
    cli("review", run, saved(tmp_path / "a.csv", sheet, ["yes"] * 20), rejected, "--apply")
    (mergers,), (islands,) = rates(run, "--construction", "merger"), rates(run, "--corrected", "--where", "island=yes")
    assert float(islands["estimate"]) == pytest.approx(float(mergers["per_million"]))


def test_rejected_phrases_are_sampled_by_probability(cli, study, tmp_path):
    def many(table):
        probabilities = [0.001] * 900 + [0.05] * 100 + [0.3] * 25
        return [table[0] | {"sluice_id": f"s{n}", "probability": p} for n, p in enumerate(probabilities)]

    sheet = exported(
        cli, rewritten(study, tmp_path / "out", "lookalikes", many), tmp_path / "x.csv", "--rejected", "--sample", 45
    )
    sizes = [row["stratum_size"] for row in sheet]
    assert [sizes.count(size) for size in ("900", "100", "25")] == [30, 10, 5]


def test_show_says_what_it_rejected(cli, spacy_parser):
    printed = cli("show", "Guess what. I won.", "--model", "fast")
    assert "No sluice found.\nRejected [what] in: Guess what.\n  reason: discourse marker; probability 0.0" in printed
