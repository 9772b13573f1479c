import csv
import shutil
from pathlib import Path

import pytest

from tests.helpers import read_sheet, rewritten, rows

pytestmark = pytest.mark.extended
MARKUP = "</script><img src=x onerror=document.title='hit'> /* script */"


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-quic", "--disable-background-networking"]
        )


@pytest.fixture
def opened(cli, browser, tmp_path):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))

    def open_report(folder, *options):
        cli("report", folder, "--output", tmp_path / "report.html", *options)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert faults == []


def choose(page, **values):
    for field, value in values.items():
        page.select_option(f"[data-field={field}]", label=value)


def downloaded(page, path):
    with page.expect_download() as download:
        page.press("#download", "Enter")
    download.value.save_as(path)
    return read_sheet(path)


def test_concordance_filters_and_candidates(opened, mined):
    page = opened(mined)
    assert page.locator(".hit").count() == 17
    choose(page, wh_type="how many")
    assert page.locator(".hit .remnant").all_inner_texts() == ["how many"]
    assert page.locator(".hit .correlate").all_inner_texts() == ["some shops"]
    page.click(".hit summary")
    page.wait_for_selector(".more li")
    assert "it would close some shops" in page.locator(".more li").first.inner_text()
    choose(page, wh_type="all")
    for name, value, count in [("kind", "root", 2), ("source", "nyt", 1), ("year", "2001", 0)]:
        choose(page, **{name: value})
        assert page.inner_text("#count") == f"{count} of 17 hits"
    page.click("text=Clear filters")
    page.wait_for_selector("text=17 of 17 hits")
    page.fill("#search", "couldn’t figure")
    choose(page, governor="figure out")
    assert page.inner_text(".passage") == "The doorbells kept ringing at night. The janitor couldn't figure out why."
    page.fill("#to", "0.01")
    assert page.inner_text("#hits") == "No sluice passes these filters."


def test_speakers_are_shown(opened, study):
    page = opened(study)
    choose(page, speaker="Son")
    assert page.inner_text(".passage") == "Mother: Your brother is going to the coast on Saturday. Son: Who with?"


@pytest.mark.parametrize(
    "by, filters",
    [
        ("genre", {"preposition": "swiped"}),
        ("speaker", {"genre": "talk"}),
        ("year", {"kind": "root"}),
        ("wh_type", {"genre": "talk"}),
        ("kind", {"construction": "merger", "year": "2003"}),
    ],
)
def test_charts_give_the_figures_of_rates(opened, cli, study, tmp_path, by, filters):
    def clustered(sluices):
        more = [row for row in sluices if row["doc_id"] == "kitchen"] * 7
        return [row | {"sluice_id": f"s{n}"} for n, row in enumerate(sluices + more)]

    folder = rewritten(study, tmp_path / "out", "sluices", clustered)
    ids = [key for key, doc_id in rows(folder / "sluices", "sluice_id", "doc_id") if doc_id in ("kitchen", "flat")]
    repeats = [{"sluice_id": key, "original_id": ids[0]} for key in ids[1::2]]
    folder = rewritten(folder, tmp_path / "repeated", "repeats", lambda _: repeats)
    page = opened(folder)
    choose(page, **filters)
    page.select_option("#by", label=by)
    conditions = [f"--where={field}={value}" for field, value in filters.items()]
    expected = []
    for row in csv.DictReader(cli("rates", folder, "--by", by, "--to", "csv", *conditions).splitlines()):
        rate, low, high = (f"{float(row[name]):,.0f}" for name in ("per_million", "low", "high"))
        expected.append(f"{row[by]} † {rate} {low}–{high} {row['sluices']}")
    assert [" ".join(text.split()) for text in page.locator("#chart tr").all_inner_texts()] == expected
    for plot in page.locator("#chart .plot").all():
        axis, bar, line = (node.bounding_box() for node in (plot, plot.locator(".bar"), plot.locator(".interval")))
        assert line["x"] <= bar["x"] + bar["width"] < line["x"] + line["width"] <= axis["x"] + axis["width"] + 1


def test_the_keyboard_is_enough(opened, study, tmp_path):
    page, reached = opened(study), set()
    for _ in range(60):
        page.keyboard.press("Tab")
        reached.add(page.evaluate("document.activeElement.id || document.activeElement.parentNode.className"))
    assert reached >= {"search", "probability", "download", "hit", "next", "by"}
    page.locator(".hit summary").first.press("Enter")
    page.wait_for_selector(".more")
    page.press("#probability", "End")
    page.press("#probability", "ArrowLeft")
    sure = [key for key, probability in rows(study / "sluices", "sluice_id", "probability") if probability >= 0.99]
    assert 0 < len(sure) < 29 and page.inner_text("#count") == f"{len(sure)} of 29 hits"
    assert sorted(row["sluice_id"] for row in downloaded(page, tmp_path / "x.csv")) == sure


def test_the_download_is_reviewed_like_an_export(opened, cli, study, tmp_path):
    page = opened(study)
    choose(page, genre="talk")
    cli("export", study, "--to", "csv", "--brief", "--where", "genre=talk", "-o", tmp_path / "exported.csv")
    exported, saved = read_sheet(tmp_path / "exported.csv"), downloaded(page, tmp_path / "x.csv")
    assert [{name: row[name] for name in exported[0]} for row in saved] == exported
    (tmp_path / "x.csv").write_text((tmp_path / "x.csv").read_text().replace('","","', '","no","', 1))
    assert "0.0% of 1 hits" in cli("review", study, tmp_path / "x.csv")


def test_a_narrow_screen_needs_no_sideways_scrolling(opened, study, tmp_path):
    page = opened(rewritten(study, tmp_path / "out", "sluices", lambda old: [r | {"governor": "x" * 200} for r in old]))
    page.set_viewport_size({"width": 320, "height": 640})
    page.select_option("#by", label="antecedent_direction")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.locator("#concordance").bounding_box()["y"] < page.locator("#rates").bounding_box()["y"]


def test_corpus_text_stays_text(opened, mined, tmp_path):
    def poisoned(sluices):
        more = {"governor": MARKUP, "question": "=1+1"}
        return [r | more | {name: f"{r[name]} {MARKUP}" for name in ("sentence_text", "quote")} for r in sluices]

    page = opened(rewritten(mined, tmp_path / "out", "sluices", poisoned))
    assert MARKUP in page.locator(".hit").first.inner_text()
    assert (page.title(), page.locator("img").count()) == ("Sluices", 0)
    assert {row["question"] for row in downloaded(page, tmp_path / "x.csv")} == {"'=1+1"}


def test_many_sluices_are_sampled_and_paged(opened, mined, tmp_path):
    def multiplied(sluices):
        return [row | {"sluice_id": f"{row['sluice_id']}{n}"} for row in sluices for n in range(100)]

    page = opened(rewritten(mined, tmp_path / "out", "sluices", multiplied), "--max-hits", 45)
    assert "1,700 in" in page.inner_text("#summary") and "random sample of 45" in page.inner_text("#summary")
    assert page.locator("#chart tr").last.inner_text().split()[-1] == "300"
    assert "ignores this page's filters" in page.inner_text("#caveats")
    page.click("#next")
    assert page.locator(".hit").count() == 20


def test_no_sluices(opened, mined, tmp_path):
    assert opened(rewritten(mined, tmp_path / "out", "sluices", lambda _: [])).inner_text("#count") == "0 of 0 hits"


def test_the_first_releases_run(opened):
    page = opened(Path(__file__).parents[2] / "release/cd614bf/run")
    assert "The janitor couldn't figure out why." in page.inner_text("#hits") and page.is_hidden("#slider")
