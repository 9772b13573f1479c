import csv
from pathlib import Path

import pytest

from tests.helpers import downloaded, exported, rewritten, rows

pytestmark = pytest.mark.extended
MARKUP = "</script><img src=x onerror=document.title='hit'> /* script */"


def toggle(page, **values):
    for field, value in values.items():
        page.click(f"[data-field={field}] summary")
        page.click(f'[data-field={field}] input[value="{value}"]')
        page.keyboard.press("Escape")


def test_concordance_filters_and_candidates(opened, mined):
    page = opened(mined)
    assert page.locator(".hit").count() == 17
    toggle(page, wh_type="how many")
    assert page.locator(".hit summary .remnant").all_inner_texts() == ["how many"]
    assert page.locator(".hit summary .correlate").all_inner_texts() == ["some shops"]
    page.click(".hit summary")
    page.wait_for_selector(".more li")
    assert "it would close some shops" in page.locator(".more li").first.inner_text()
    toggle(page, wh_type="how many")
    for name, value, count in [("kind", "root", 2), ("source", "nyt", 1), ("year", "2001", 0)]:
        toggle(page, **{name: value})
        assert page.inner_text("#count") == f"{count} of 17 hits"
    page.click("text=Clear filters")
    page.wait_for_selector("text=17 of 17 hits")
    page.fill("#search", "couldn’t figure")
    toggle(page, governor="figure out")
    assert (
        page.inner_text("summary .passage")
        == "The doorbells kept ringing at night. The janitor couldn't figure out why."
    )
    page.fill("#to", "0.01")
    assert page.inner_text("#hits") == "No sluice passes these filters."


def test_speakers_are_shown(opened, study):
    page = opened(study)
    toggle(page, speaker="Son")
    assert (
        page.inner_text("summary .passage") == "Mother: Your brother is going to the coast on Saturday. Son: Who with?"
    )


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
    toggle(page, **filters)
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
    for _ in range(70):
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
    toggle(page, genre="talk")
    sheets = exported(cli, study, tmp_path / "x.csv", "--where", "genre=talk"), downloaded(page, tmp_path / "x.csv")
    columns = "sluice_id", "is_sluice", "passage", "antecedent_text", "correlate", "question", "doc_id"
    by_command, by_page = ([[row[name] for name in columns] for row in sheet] for sheet in sheets)
    assert by_command == by_page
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


def test_back_reload_and_links_keep_controls_and_hits_in_step(opened, study, tmp_path):
    page = opened(study)
    toggle(page, wh_type="who", genre="talk")
    toggle(page, wh_type="why")
    page.select_option("#by", label="file (shard)")
    address = page.url
    for leave, come_back in [(lambda: page.goto("about:blank"), page.go_back), (lambda: None, page.reload)]:
        leave()
        come_back()
        assert page.inner_text("[data-field=wh_type] .value") == "who, why" and page.url == address
        assert page.inner_text("#count") == "6 of 29 hits" and len(downloaded(page, tmp_path / "x.csv")) == 6
        assert page.inner_text("#chart").split()[0::4] == ["talk.csv", "6"]
    page.go_back()
    page.go_back()
    assert (page.inner_text("[data-field=wh_type] .value"), page.inner_text("#count")) == ("who", "4 of 29 hits")


def test_a_hit_has_an_address_and_an_id_can_be_searched(opened, study):
    page = opened(study)
    page.click("#next")
    page.click(".hit summary >> nth=2")
    link = page.inner_text(".hit[open] a")
    page.goto(f"{page.url.partition('#')[0]}#hit={link}")
    page.reload()
    assert page.inner_text(".hit[open] a") == link and page.inner_text("#page") == "Page 2 of 2"
    for typed, count in [(link, 1), (link[:9], 1), ("afp_eng_20010304.0001", 2)]:
        page.fill("#search", typed)
        assert page.locator(".hit .facts .found").count() == page.locator(".hit").count() == count


def test_search_finds_and_marks_what_the_command_finds(opened, cli, study, tmp_path):
    page = opened(study)
    for search in ("is he", "he", "Could n't", "n't say", "squirr*", "(all of", "£90", "why .", "*"):
        page.fill("#search", search)
        count = len(exported(cli, study, tmp_path / "x.csv", "--search", search))
        assert page.inner_text("#count") == f"{count} of 29 hits"
        assert page.locator(".hit summary:has(.found)").count() == min(count, 25)
    page.fill("#search", "night fishing")
    assert page.locator("summary .found").all_inner_texts()[:2] == ["Night", "fishing"]


def test_governors_follow_the_filters_and_have_headings(opened, study):
    page = opened(study)
    toggle(page, wh_type="whose")
    assert page.inner_text("#governors .charts").split() == "whose governor 0 to 1 NPMI count clear 1 1".split()


def test_the_slider_keeps_the_hits_that_show_its_value(opened, study, tmp_path):
    def scored(table):
        return [row | {"probability": [0.9996, 1.0, 0.57][n % 3]} for n, row in enumerate(table[:9])]

    page = opened(rewritten(study, tmp_path / "out", "sluices", scored))
    assert page.locator(".facts >> text=probability 1.00").count() == 3
    for value, count in [("0.57", 9), ("0.99", 6), ("1", 3)]:
        page.fill("#probability", value)
        assert page.locator(".hit").count() == count


def test_awkward_metadata(opened, cli, rates, study, tmp_path):
    long_name = "a_very_long_name_" * 8

    def described(table):
        values = {"flat": ("007", "News"), "office": ("1-2", "news")}
        metas = [values.get(row["doc_id"], ("x", "other")) for row in table]
        return [
            row | {"meta": {"is_sluice": code, "passage": code, "section": section, long_name: code}}
            for row, (code, section) in zip(table, metas, strict=True)
        ]

    folder = rewritten(rewritten(study, tmp_path / "a", "documents", described), tmp_path / "b", "sluices", described)
    page = opened(folder)
    toggle(page, section="News")
    assert (
        page.inner_text("#count")
        == f"{rates(folder, '--where', 'section=news')[0]['sluices']} of 29 hits"
        == "4 of 29 hits"
    )
    sheet = downloaded(page, tmp_path / "x.csv")
    assert {(row["is_sluice"], row["meta.is_sluice"], row["meta.passage"]) for row in sheet} == {
        ("", "'007", "'007"),
        ("", "'1-2", "'1-2"),
    }
    (tmp_path / "x.csv").write_text((tmp_path / "x.csv").read_text().replace('","","', '","no","', 1))
    assert "Applied x.csv: 1 rows, 0 with edits.\nPrecision" in cli("review", folder, tmp_path / "x.csv", "--apply")
    page.select_option("#by", label=long_name)
    assert page.evaluate("byId('rates').scrollWidth <= byId('rates').clientWidth")
    assert page.locator("#chart .plot").first.bounding_box()["width"] >= 60


def test_right_to_left_names_keep_the_turns_in_order(opened, study, tmp_path):
    def renamed(table):
        (row,) = (row for row in table if row["speaker"] == "Son")
        texts = {"quote_before": "שלום 12", "context_before": "שלום 12", "antecedent": None, "correlate": None}
        return [row | texts | {"context_speakers": ["דנה", *["سارة"] * (len(row["context_speakers"]) - 1)]}]

    page = opened(rewritten(study, tmp_path / "out", "sluices", renamed))
    first, second = (name.bounding_box()["x"] for name in page.locator("summary .speaker").all())
    assert first < second < page.locator("summary .remnant").bounding_box()["x"]
