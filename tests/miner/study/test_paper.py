import shutil
from xml.etree import ElementTree

import pytest
from scipy import stats

from tests.helpers import exported, rewritten, rows
from tests.sample import SAMPLE


def column(table, name):
    return [float(row[name]) if row[name] else None for row in table]


def test_a_share_is_of_the_same_part_of_the_corpus(rates, study):
    assert column(rates(study, "--by", "kind", "genre"), "share") == pytest.approx([15 / 17, 5 / 12, 2 / 17, 7 / 12])
    assert column(rates(study, "--by", "genre", "--preposition", "swiped"), "share") == [None, 1]


def test_a_ratio_compares_rows_that_differ_in_one_field(cli, rates, study):
    table = rates(study, "--by", "kind", "genre", "--baseline", "NEWS")
    assert column(table, "ratio") == pytest.approx([1, 5 / 15 * 265 / 252, 1, 7 / 2 * 265 / 252])
    low, high = stats.binomtest(12, 29).proportion_ci()
    _, talk = rates(study, "--by", "genre", "--baseline", "genre=news")
    assert [float(talk["ratio_low"]), float(talk["ratio_high"])] == pytest.approx(
        [p / (1 - p) * 265 / 252 for p in (low, high)]
    )
    assert rates(study, "--by", "genre", "--preposition", "swiped", "--baseline", "news")[1]["ratio"] == "inf"
    assert "Did you mean 'news'" in cli("rates", study, "--by", "genre", "--baseline", "new", status=2)
    assert "write multiple=false or negated=false" in cli(
        "rates", study, "--by", "negated", "multiple", "--baseline", "false", status=2
    )


def test_against_overt_by_a_field_of_the_corpus(cli, rates, study, mined):
    by_genre = {row["genre"]: row for row in rates(study, "--against-overt", "--by", "genre")}
    assert [by_genre["news"]] == [{"genre": "news"} | row for row in rates(mined, "--against-overt")]
    assert sum(column(by_genre.values(), "overt")) == sum(
        count for (count,) in rows(study / "overt_questions", "count")
    )
    assert rates(study, "--against-overt", "--where", "genre=talk")[0]["overt"] == by_genre["talk"]["overt"]
    for options in (["--by", "speaker"], ["--where", "speaker=Mother"]):
        assert "differ between the turns" in cli("rates", study, "--against-overt", *options, status=2)


def test_several_runs_count_each_text_once_unless_they_are_kept_apart(cli, rates, study, mined, tmp_path):
    news = shutil.copytree(mined, tmp_path / "news")
    assert [(row["sluices"], row["words"]) for row in rates(news, study)] == [("29", "517")]
    assert rates(news, study, "--against-overt") == rates(study, "--against-overt")
    table = rates(news, "--by", "run", study, "kind", "--kind", "root", "--baseline", "news")
    assert [(row["run"], row["sluices"], row["words"]) for row in table] == [("news", "2", "265"), ("out", "9", "517")]
    assert "given twice" in cli("rates", news, news, status=2)
    assert "too old" in cli("rates", news, SAMPLE.parents[2] / "tests/release/73f4128/run", status=2)


@pytest.mark.parametrize("options", [[], ["--baseline", "none"]])
def test_a_figure_has_a_point_for_each_row(cli, study, tmp_path, options):
    risky = "<script>&\x01"
    folder = rewritten(study, tmp_path / "out", "sluices", lambda old: [old[0] | {"governor": risky}, *old[1:]])
    cli("rates", folder, "--by", "governor", "--to", "svg", "-o", tmp_path / "x.svg", *options)
    figure, values = ElementTree.parse(tmp_path / "x.svg"), [name for (name,) in rows(folder / "sluices", "governor")]
    assert "<script>& " in [node.text for node in figure.findall("{*}text")]
    points = [float(node.get("cx")) for node in figure.findall("{*}circle")]
    counts = [values.count(name) for name in [*sorted(set(filter(None, values))), None]]
    assert stats.rankdata(points).tolist() == stats.rankdata(counts).tolist()


@pytest.mark.parametrize(
    "options, remnants",
    [
        (["--where", r"remnant~^WHO \w{1,4}$"], ["Who from", "Who with"]),
        (["--where", "remnant~^with", "--where", "remnant=whose"], ["With whom", "whose"]),
        (["--where", "speaker~^son$"], ["Who with"]),
        (["--search", "is he"], []),
        (["--search", "could n’t  figure"], ["how", "why"]),
        (["--search", "squirr"], []),
        (["--search", "squirr* got"], ["how", "why"]),
    ],
)
def test_expressions_and_searches(cli, study, tmp_path, options, remnants):
    assert sorted(row["remnant"] for row in exported(cli, study, tmp_path / "x.csv", *options)) == remnants


def test_a_faulty_expression_is_explained(cli, study):
    assert "is no regular expression" in cli("rates", study, "--where", "remnant~(why", status=2)
