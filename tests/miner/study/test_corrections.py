"""Reviews that are applied to a run: what they change, how several combine, and what they outlive."""

import json
import random
import shutil
from pathlib import Path

import pytest

import miner
from tests.helpers import exported, rows, saved
from tests.sample import SAMPLE, TUTORIAL

RELEASE = Path(__file__).parents[2] / "release" / "73f4128"


@pytest.fixture
def apply(cli, tmp_path):
    """Export a run, change the rows that have some remnants, and apply the result."""

    def call(run, changes, *options, name="a.csv", status=0, **saving):
        sheet = exported(cli, run, tmp_path / "export.csv", *options)
        blank = {column: "" for change in changes.values() for column in change}
        edited = [blank | row | changes.get(row["remnant"], {}) for row in sheet]
        (tmp_path / name).parent.mkdir(exist_ok=True)
        return cli("review", run, saved(tmp_path / name, edited, **saving), "--apply", status=status)

    return call


@pytest.fixture
def sluice(corrected):
    def find(run, remnant, *columns):
        found = [tuple(row[name] for name in columns) for row in corrected(run).values() if row["remnant"] == remnant]
        assert len(found) <= 1
        return found[0] if found else None

    return find


def test_every_reader_shows_the_corrected_data(cli, run, apply, rates, corrected, tmp_path):
    before = {file: file.read_bytes() for file in run.rglob("*") if file.is_file()}
    changes = {"why not": {"is_sluice": "no"}, "Who with": {"is_sluice": "yes", "question": "=who", "Island": "Yes"}}
    assert "your own columns: island" in apply(run, changes | {"What for": {"Island": "yes"}})
    assert {file: file.read_bytes() for file in before} == before
    assert [rates(run, *more)[0]["sluices"] for more in ([], ["--as-mined"])] == ["28", "29"]
    assert {row["island"]: row["sluices"] for row in rates(run, "--by", "island")} == {"Yes": "2", "": "26"}
    (row,) = exported(cli, run, tmp_path / "x.csv", "--where", "review_status=corrected")
    assert (row["question"], row["island"], row["is_sluice"]) == ("'=who", "Yes", "")
    assert "Reviews cover 3 of 29 hits (1 removed, 1 corrected)" in cli("report", run, "-o", tmp_path / "x.html")
    assert '"total":28' in (tmp_path / "x.html").read_text()
    with pytest.warns(UserWarning, match="Reviews cover 3 of 29 hits"):
        assert len(miner.open_run(run)["sluices"]) == 28
    assert len(corrected(run, as_mined=True)) == 29
    assert "is an input" in cli(
        "export", run, "--to", "csv", "-o", next(run.glob("reviews/*/*.csv")), "--force", status=2
    )


@pytest.mark.parametrize(
    "remnant, edits, expected",
    [
        (
            "What for",
            {"antecedent_text": "he's borrowed the tent,"},
            {"antecedent_text": "He's borrowed the tent", "question": "what he's borrowed the tent for"}
            | {"antecedent_distance": 2, "speaker_change": False, "confidence": 1},
        ),
        (
            "how many",
            {"antecedent_text": ""},
            dict.fromkeys(("antecedent", "correlate", "question", "construction", "correlate_type")),
        ),
        ("how many", {"construction": "Sprouting"}, {"correlate": None, "correlate_type": None}),
        ("whose", {"antecedent_text": "A camera was left"}, {"correlate": "A camera", "construction": "merger"}),
        ("whose", {"correlate": "the lake"}, {"correlate_type": "definite", "preposition": "stranded"}),
        ("With whom", {"correlate": "a merger"}, {"construction": "merger", "preposition": "pied-piped"}),
        ("With whom", {"question": "with whom it is not negotiating a merger"}, {"mismatch": "polarity"}),
        ("With whom", {"antecedent_text": "It is negotiating", "question": "mine"}, {"question": "mine"}),
        ("With whom", {"preposition": "none", "multiple": "YES"}, {"preposition": None, "multiple": True}),
        ("With whom", {"governor": "Ask"}, {"kind": "embedded", "governor": "ask"}),
        ("whose", {"kind": "root"}, {"governor": None}),
        ("Who from", {"antecedent_text": "A parcel came ... I put it"}, {"antecedent_direction": "around"}),
    ],
)
def test_what_follows_is_worked_out_again(run, apply, sluice, remnant, edits, expected):
    apply(run, {remnant: edits})
    assert sluice(run, remnant, *expected, "review_status") == (*expected.values(), "corrected")


@pytest.mark.parametrize("seed", range(3))
def test_any_words_can_be_the_antecedent(cli, run, corrected, tmp_path, seed):
    rng, sheet = random.Random(seed), exported(cli, run, tmp_path / "x.csv")
    sheet = rng.sample([row for row in sheet if row["quote_before"]], 6)
    for row in sheet:
        words = rng.choice(row["quote_before"].removeprefix("'").split("\n")).split()
        start = rng.randrange(len(words))
        row["antecedent_text"] = " ".join(words[start : start + rng.randint(1, 8)])
    cli("review", run, saved(tmp_path / "x.csv", sheet, ["yes"] * 6), "--apply")
    result = corrected(run)
    for row in sheet:
        assert (result[row["sluice_id"]]["antecedent_text"] or "").lower() in row["antecedent_text"].lower()
        assert bool(result[row["sluice_id"]]["question"]) == any(map(str.isalnum, row["antecedent_text"]))
    cli("export", run, "--to", "latex", "-o", tmp_path / "x.tex")


@pytest.mark.parametrize(
    "edits, message",
    [
        ({"antecedent_text": "he left"}, "'he left' is not in its context"),
        ({"correlate": "The flock"}, "is not in the antecedent"),
        ({"construction": "merged"}, "`construction` is 'merged': write merger or sprouting"),
        ({"construction": "sprouting", "correlate": "the lake"}, "change one of the two"),
        ({"reading": ""}, "`reading` is ''"),
    ],
)
def test_a_faulty_sheet_stores_nothing(run, apply, edits, message):
    printed = apply(run, {"why not": {"is_sluice": "no"}, "whose": edits}, status=2)
    assert message in printed and "a.csv, line" in printed and not (run / "reviews").exists()


def test_what_is_not_kept_is_said(run, apply):
    assert "Warning" not in apply(run, {"whose": {"is_sluice": "yes"}}, encoding="ascii", delimiter=";")
    printed = apply(run, {"whose": {"is_sluice": "yes", "antecedent": "A camera", "genre": "poem"}})
    assert "Edit `antecedent_text` instead" in printed and "`genre` differs from the run's" in printed


def test_an_added_column_corrects_only_where_it_is_filled_in(run, apply, corrected):
    apply(run, {"whose": {"preposition": "swiped"}, "Who with": {"is_sluice": "yes"}}, "--brief")
    assert sum(row["preposition"] == "swiped" for row in corrected(run).values()) == 5


def test_a_second_pass_builds_on_the_first(cli, run, apply, sluice, tmp_path):
    (mined,) = sluice(run, "What for", "question")
    apply(run, {"What for": {"antecedent_text": "He wants my torch", "reading": "reprise"}})
    apply(run, {"What for": {"antecedent_text": "He's borrowed the tent"}}, "--brief")
    (tmp_path / "a.csv").write_bytes((tmp_path / "a.csv").read_bytes() + b"\r\n")
    cli("review", run, tmp_path / "a.csv", "--apply")  # Its question is neither the mined one nor the present one.
    assert sluice(run, "What for", "question", "reading") == ("what he's borrowed the tent for", "reprise")
    apply(run, {"What for": {"question": mined}})
    assert sluice(run, "What for", "antecedent_text", "question") == ("He's borrowed the tent", mined)
    apply(run, {"What for": {"antecedent_text": "He wants my torch as well", "reading": "direct"}}, name="later.csv")
    assert sluice(run, "What for", "antecedent_text", "reading") == ("He wants my torch as well", "direct")
    assert 'later.csv "direct"; "direct" counts' in cli("review", run)


def test_an_edit_is_undone_in_its_own_sheet_but_not_by_a_blank_in_another(run, apply, sluice):
    (mined,) = sluice(run, "whose", "question")
    apply(run, {"whose": {"is_sluice": "yes", "question": "mine", "island": "None", "reviewer": "ann"}})
    apply(run, {"whose": {"is_sluice": "yes", "island": "", "reviewer": "ann"}}, "--as-mined", name="b.csv")
    assert sluice(run, "whose", "question", "island") == ("mine", "None")
    printed = apply(run, {"whose": {"is_sluice": "yes", "island": "", "reviewer": "ann"}}, "--as-mined")
    assert sluice(run, "whose", "question", "island") == (mined, None) and "changes what the same reviewer" in printed


def test_corrections_that_were_only_seen_go_with_their_sheet(cli, run, apply, sluice, rates):
    before = sluice(run, "What for", "antecedent_text", "question")
    apply(run, {"What for": {"is_sluice": "yes", "antecedent_text": "He wants my torch", "island": "none"}})
    assert [rates(run, "--where", f"island={value}")[0]["sluices"] for value in ("none", "(none)")] == ["1", "28"]
    printed = apply(run, {"What for": {"is_sluice": "yes"}}, name="b.csv")
    assert "Disagreements" not in printed and "Questions left unchanged: 100.0% of 1" in printed
    cli("review", run, "a.csv", "--withdraw")
    assert sluice(run, "What for", "antecedent_text", "question") == before and "no field" in cli(
        "rates", run, "--by", "island", status=2
    )


def test_one_person_can_own_several_sheets(cli, run, apply, sluice, tmp_path):
    apply(run, {"whose": {"is_sluice": "yes"}})
    assert "byte for byte" in cli("review", run, shutil.copy(tmp_path / "a.csv", tmp_path / "copy.csv"), "--apply")
    cli("review", run, "copy.csv", "--withdraw")
    assert "--reviewer" in apply(run, {"whose": {"is_sluice": "no"}}, name="b.csv")
    cli("review", run, "b.csv", "--withdraw")
    assert "Disagreements" not in cli("review", run, tmp_path / "b.csv", "--apply", "--reviewer", "a.csv")
    assert sluice(run, "whose") is None


def test_a_sheet_can_be_replaced_and_taken_back(cli, run, apply, sluice, tmp_path):
    apply(run, {"whose": {"is_sluice": "no"}})
    assert "applied already" in cli("review", run, tmp_path / "a.csv", "--apply")
    assert "said before of 1 phrases" in apply(run, {"whose": {"is_sluice": "?"}}, "--as-mined")
    assert sluice(run, "whose", "review_status") == ("undecided",)
    assert "An earlier version of it counts again" in cli("review", run, "a.csv", "--withdraw")
    assert sluice(run, "whose") is None
    (tmp_path / "a.csv").unlink()
    cli("review", run, tmp_path / "a.csv", "--withdraw")
    assert sluice(run, "whose") == () and "Reviews" not in cli("rates", run)
    assert [len(list(run.glob(f"reviews/{name}/*"))) for name in ("_withdrawn", "_sheets")] == [2, 2]
    assert "is not one sheet that has been applied" in cli("review", run, "a.csv", "--withdraw", status=2)


def test_disagreements_are_listed(cli, run, apply, sluice):
    (question,) = sluice(run, "Who with", "question")
    first = {"whose": {"is_sluice": "no"}, "Who with": {"question": "one", "island": "yes"}}
    second = {"whose": {"is_sluice": "yes"}, "Who with": {"question": "two", "island": "no"}}
    apply(run, first | {"What for": {"antecedent_text": "He wants my torch"}}, name="ann/x.csv")
    printed = apply(run, second | {"What for": {"is_sluice": "yes"}}, "--as-mined", name="bo/x.csv")
    assert "Disagreements: 4" in printed and 'question: x.csv "one", bo/x.csv "two"; a tie' in printed
    assert sluice(run, "whose", "review_status") == ("disputed",)
    assert sluice(run, "Who with", "question", "island") == (question, None)
    assert sluice(run, "What for", "antecedent_text", "review_status") == ("He wants my torch", "disputed")
    assert "Reviewers disagree on 3" in cli("rates", run)
    apply(run, first, "--as-mined", name="third.csv")
    assert sluice(run, "whose") is None and sluice(run, "Who with", "question", "island") == ("one", "yes")
    assert len(json.loads(cli("review", run, "--to", "json"))["field_disagreements"]) == 3


def test_two_reviewers_corrections_of_different_fields_both_count(run, apply, sluice):
    apply(run, {"What for": {"antecedent_text": "He wants my torch"}})
    apply(run, {"What for": {"reading": "reprise"}}, "--as-mined", name="b.csv")
    assert sluice(run, "What for", "question", "reading") == ("what he wants my torch for", "reprise")


def test_a_rejected_phrase_can_be_added(cli, run, apply, sluice, rates, tmp_path):
    assert "Neighbour: Slugs." in str(exported(cli, run, tmp_path / "x.csv", "--rejected", "--where", "reason~marker"))
    printed = apply(run, {"What": {"is_sluice": "yes"}}, "--rejected", "--where", "genre=talk", "--brief")
    assert "Precision: none" in printed and "1 of 1 rejected phrases are sluices" in printed
    apply(run, {"What": {"island": "no"}}, "--rejected", "--as-mined", "--brief")  # An empty verdict changes nothing.
    assert sluice(run, "What", "review_status", "kind", "speaker") == ("added", "root", "Landlady")
    assert rates(run, "--where", "speaker=Landlady", "--min-probability", 0.5)[0]["sluices"] == "3"
    assert len(exported(cli, run, tmp_path / "x.csv", "--rejected")) == len(miner.open_run(run)["lookalikes"]) == 6
    apply(run, {"What": {"antecedent_text": "I put it under the stairs", "correlate": "it"}})
    assert sluice(run, "What", "construction", "speaker_change") == ("merger", True)
    assert "has no construction" in cli(
        "export", run, "--to", "csv", "-o", "x", "--rejected", "--construction", "merger", status=2
    )


TEXTS = {
    "pump.txt": "The firm said so. The old pump broke on Monday. Nobody knows why. It was mended.",
    "lamp.txt": "Someone took the lamp, but I forget who.",
    "news.txt": "We had a quiz. Guess what. I won a prize.",
}


def test_reviews_outlive_mining_again(job, apply, sluice, spacy_parser, tmp_path):
    def mine(*options, **texts):
        for name, text in texts.items():
            (tmp_path / "in" / f"{name}.txt").write_text(text)
        job("mine", tmp_path / "in", "-o", run, "--model", "fast", *options)

    def antecedent():
        (pieces,) = sluice(run, "why", "antecedent_pieces")
        return (tmp_path / "in/pump.txt").read_text()[pieces[0]["char_start"] : pieces[0]["char_end"]]

    run = tmp_path / "in" / "out"  # Its reviews lie among the inputs, and are no corpus.
    run.parent.mkdir()
    mine(**{name.removesuffix(".txt"): text for name, text in TEXTS.items()})
    apply(run, {"why": {"is_sluice": "yes", "antecedent_text": "The old pump broke"}, "who": {"is_sluice": "yes"}})
    apply(run, {"what": {"is_sluice": "yes", "antecedent_text": "I won a prize"}}, "--rejected", name="b.csv")
    mine(
        "--min-probability", 1, "--force", "--radius", 1, pump="It rained. It snowed. " + TEXTS["pump.txt"], more="Yes."
    )
    assert rows(run / "sluices") == rows(run / "problems") == []
    assert antecedent() == "The old pump broke" and sluice(run, "why", "sentence") == (4,)
    assert sluice(run, "who", "correlate") == ("Someone",) and sluice(run, "what", "antecedent_direction") == ("after",)
    (tmp_path / "a.csv").write_text((tmp_path / "a.csv").read_text() + "\n")
    assert "Applied a.csv: 2 rows" in job("review", run, tmp_path / "a.csv", "--apply")  # It has the earlier ids.
    (tmp_path / "in/news.txt").rename(tmp_path / "in/quiz.txt")
    mine("--force", pump=TEXTS["pump.txt"].replace("old pump", "new pump"))
    assert sluice(run, "what", "shard") == ("quiz.txt",)
    assert sluice(run, "why", "review_status") == (None,) and "1 more are not applied" in job("rates", run)
    assert "The old pump broke on Monday. Nobody knows [why]" in job("review", run)


def test_what_a_reviewer_accepted_outlives_another_model(job, apply, sluice, corrected, mined, spacy_parser, tmp_path):
    run = shutil.copytree(mined, tmp_path / "out")
    job("resolve", SAMPLE, "-o", tmp_path / "other", "--model", "random")
    before, other = corrected(run), corrected(tmp_path / "other")
    changed = [row for key, row in before.items() if row["antecedent_text"] != other[key]["antecedent_text"]]
    sheet = {row["sluice_id"]: row for row in exported(job, run, tmp_path / "x.csv")}
    first, second, third = (sheet[row["sluice_id"]] for row in changed[:3])
    job("review", run, saved(tmp_path / "a.csv", [first, second | {"question": "mine"}], ["yes", ""]), "--apply")
    shutil.copytree(run / "reviews", tmp_path / "other" / "reviews")
    # This sheet was exported before the new model came, and is applied after it.
    printed = job("review", tmp_path / "other", saved(tmp_path / "b.csv", [third], ["yes"]), "--apply")
    after = corrected(tmp_path / "other")
    assert "0 with edits" in printed and after[second["sluice_id"]]["question"] == "mine"
    assert [after[row["sluice_id"]]["antecedent_text"] for row in changed[:3]] == [
        r["antecedent_text"] for r in changed[:3]
    ]


def test_a_review_of_a_copy_counts_for_the_original(job, rates, spacy_parser, tmp_path):
    (tmp_path / "in").mkdir()
    for name in "ab":
        (tmp_path / "in" / f"{name}.txt").write_text(
            " ".join([*TEXTS.values(), "It was a long day."] * 1 + ["So it goes on."] * 5)
        )
    job("mine", tmp_path / "in", "-o", run := tmp_path / "out", "--model", "fast")
    for options, answer, count in [([], "no", "0"), (["--rejected"], "yes", "1")]:
        sheet = exported(job, run, tmp_path / "x.csv", *options, "--where", "shard=b.txt")
        job("review", run, saved(tmp_path / f"{answer}.csv", sheet, [answer] * 2), "--apply")
        assert [(row["shard"], row["sluices"]) for row in rates(run, "--by", "shard")] == [("a.txt", count)]
        assert len(exported(job, run, tmp_path / "x.csv")) == 2 * int(count)


def test_a_releases_run_takes_its_sheet_and_keeps_it_through_an_upgrade(cli, study, corrected, tmp_path):
    old, new = shutil.copytree(RELEASE / "run", tmp_path / "old"), shutil.copytree(study, tmp_path / "new")
    assert "20 rows, 1 with edits" in cli("review", old, RELEASE / "sheet.csv", "--apply")
    shutil.copytree(old / "reviews", new / "reviews")
    before, after = ({key: row for key, row in corrected(run).items() if row["review_status"]} for run in (old, new))
    assert before.keys() == after.keys() and all(row["reading"] for row in after.values())
    (key,) = (key for key, row in before.items() if row["review_status"] == "corrected")
    assert before[key]["antecedent_text"] == after[key]["antecedent_text"] != corrected(study)[key]["antecedent_text"]
    assert "mine it again" in cli("rates", old, "--corrected", status=2)


def test_a_releases_sheet_has_only_its_own_edits_after_an_upgrade(job, spacy_parser, corrected, tmp_path):
    run = shutil.copytree(RELEASE / "run", tmp_path / "run")
    job("mine", SAMPLE, TUTORIAL / "talk.csv", "-o", run, "--group-field", "conversation")
    assert "20 rows, 1 with edits" in job("review", run, RELEASE / "sheet.csv", "--apply")
    assert [row["review_status"] for row in corrected(run).values()].count("corrected") == 1


def test_an_own_column_with_a_slash_is_no_folder(run, apply, rates):
    apply(run, {"whose": {"y/n": "y"}})
    assert {row["y/n"] for row in rates(run, "--by", "kind", "y/n")} == {"y", ""}
