import json

import pytest

from tests.helpers import downloaded, read_sheet
from tests.sample import TUTORIAL

pytestmark = pytest.mark.extended


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def review_of(page, remnant):
    sluice_id = page.evaluate(
        "text => data.hits.find((hit) => textOf(hit, hit.spans.remnant) === text).sluice_id", remnant
    )
    page.goto(f"{page.url.partition('#')[0]}#hit={sluice_id}")
    page.click(".hit[open] >> text=Review this hit")
    return sluice_id


def word(page, text):
    return page.locator("#text .word", has_text=text).last


def test_the_tutorials_keys_give_its_sheet(opened, study, tmp_path):
    page = opened(study)
    page.press("#start", "Enter")
    page.fill("#reviewer", "model")
    press(page, "Enter y y n" + " y" * 9 + " a Shift+ArrowLeft Shift+ArrowLeft Enter" + " y" * 8)
    page.select_option("#queue", "rejected")
    press(page, "n " * 7)
    sheets = downloaded(page, tmp_path / "x.csv", "#save"), read_sheet(TUTORIAL / "review.csv")
    columns = "sluice_id", "is_sluice", "passage", "antecedent_text", "reviewer", "stratum_size", "antecedent_pieces"
    ours, bundled = ([[row[name] for name in columns] for row in sheet] for sheet in sheets)
    assert ours == bundled


def test_corrections_reach_the_run(opened, cli, run, corrected, tmp_path):
    page = opened(run)
    by_keys = review_of(page, "whose")
    press(page, "c ArrowRight" + " ArrowRight" * 4 + " Shift+ArrowRight Enter o")
    page.keyboard.type("My Island: 1-2, no\n")
    press(page, "1 q Control+a")
    page.keyboard.type("=whose, any\n")
    press(page, "y")
    by_mouse = review_of(page, "Who from")
    page.locator("#text .word").first.click()
    word(page, "came").click()
    press(page, "a")
    start, end = word(page, "this").bounding_box(), word(page, "morning").bounding_box()
    page.mouse.move(start["x"] + 1, start["y"] + 5)
    page.mouse.down()
    page.mouse.move(end["x"] + end["width"] - 1, end["y"] + 5)
    page.mouse.up()
    press(page, "+")
    word(page, "stairs").click()
    press(page, "c")
    assert "must lie within the antecedent" in page.inner_text("#message")
    press(page, "Escape q Enter")
    question = page.input_value("#question")
    page.select_option("#variables select >> nth=1", "reprise")
    without = review_of(page, "how many")
    press(page, "a Delete u")
    downloaded(page, tmp_path / "x.csv", "#save")
    assert "Warning" not in cli("review", run, tmp_path / "x.csv", "--apply")
    result = corrected(run)
    assert [result[by_keys][name] for name in ("correlate", "question", "my_island")] == [
        "the lake",
        "=whose, any",
        "1-2",
    ]
    assert [result[by_mouse][name] for name in ("antecedent_text", "question", "reading")] == [
        "A parcel came … this morning",
        question,
        "reprise",
    ]
    assert result[without]["construction"] is None
    downloaded(opened(run), tmp_path / "y.csv")  # The new report still has the work, and it disagrees with nothing.
    assert "Disagreements" not in cli("review", run, tmp_path / "y.csv", "--apply")
    assert corrected(run)[by_mouse]["question"] == question


def test_a_later_download_replaces_an_earlier_one_and_speaks_for_nobody_else(opened, cli, run, corrected, tmp_path):
    page = opened(run)
    refused = review_of(page, "whose")
    press(page, "n")
    accepted = review_of(page, "Who with")
    press(page, "y")
    mined = downloaded(page, tmp_path / "a.csv", "#save")
    cli("review", run, tmp_path / "a.csv", "--apply")
    review_of(page, "whose")
    press(page, "z")
    page.fill("#reviewer", "ann")
    downloaded(page, tmp_path / "a (1).csv", "#save")
    cli("review", run, tmp_path / "a (1).csv", "--apply")
    summary = json.loads(cli("review", run, "--to", "json"))
    assert corrected(run)[refused]["review_status"] is None and [one["file"] for one in summary["reviewers"]] == ["ann"]
    (tmp_path / "bo.csv").write_text(f"sluice_id,is_sluice,question\n{accepted},yes,his\n")
    cli("review", run, tmp_path / "bo.csv", "--apply")
    again = downloaded(opened(run), tmp_path / "a (2).csv")
    printed = cli("review", run, tmp_path / "a (2).csv", "--apply")
    assert "Disagreements: 1" in printed and "own columns" not in printed
    assert {row["question"] for row in mined} <= {row["question"] for row in again}


def test_work_survives_a_reload_back_and_a_closed_tab(opened, study, tmp_path):
    page, other = opened(study), opened(study)
    page.click("#start")
    press(page, "y n q")
    page.keyboard.type(" now")
    page.reload()
    assert page.inner_text("#progress") == "3 of 29; 2 judged" and "now" in page.input_value("#question")
    page.go_back()
    assert page.is_hidden("#review") and page.locator("text=your verdict: no").count() == 1
    other.click("#start")
    press(other, "u")
    page.close()
    other.close()
    page = opened(study)
    page.click("#start")
    assert page.inner_text("#progress") == "4 of 29; 3 judged"
    assert sorted(row["is_sluice"] for row in downloaded(page, tmp_path / "x.csv", "#save")) == ["no", "unsure", "yes"]


def test_a_browser_that_stores_nothing_says_so(opened, study, tmp_path):
    page = opened(study)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    page.click("#start")
    press(page, "y")
    assert page.is_visible("#unsaved") and len(downloaded(page, tmp_path / "x.csv", "#save")) == 1


def test_review_fits_a_narrow_screen(opened, study):
    page = opened(study)
    page.set_viewport_size({"width": 320, "height": 640})
    page.click("#start")
    page.fill("#column", "x" * 100 + ": one, two")
    page.click("#add")
    page.click("text=2 two")
    page.click("[data-verdict=yes]")
    assert page.inner_text("#progress") == "2 of 29; 1 judged"
    assert page.evaluate("document.documentElement.scrollWidth") == 320
