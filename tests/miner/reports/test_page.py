import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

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


def rewritten(mined, folder, change):
    shutil.copytree(mined, folder, ignore=lambda at, names: ["sluices"] if at == str(mined) else [])
    table = pq.read_table(mined / "sluices")
    (folder / "sluices").mkdir()
    pq.write_table(pa.Table.from_pylist(change(table.to_pylist()), table.schema), folder / "sluices" / "x.parquet")
    return folder


def test_concordance_filters_and_candidates(opened, mined):
    page = opened(mined)
    assert page.locator("details").count() == 17
    page.select_option("[name=wh_type]", "how many")
    assert page.locator("summary .remnant").all_inner_texts() == ["how many"]
    assert page.locator("summary .correlate").all_inner_texts() == ["some shops"]
    page.click("summary")
    page.wait_for_selector(".more li")
    assert "it would close some shops" in page.locator(".more li").first.inner_text()
    page.select_option("[name=wh_type]", "")
    for name, value, count in [("kind", "root", 2), ("source", "nyt", 1), ("year", "2001", 0)]:
        page.select_option(f"[name={name}]", value)
        assert page.inner_text("#count") == f"{count} of 17 hits"
    page.reload()
    page.fill("[name=search]", "couldn't figure")
    page.select_option("[name=governor]", "figure")
    assert page.locator("details").count() == 1
    page.fill("[name=most]", "0.01")
    assert page.locator("details").count() == 0


def test_charts_give_rates_per_million(opened, mined):
    tokens = sum(row["tokens"] for row in pq.read_table(mined / "documents").to_pylist() if row["source"] == "xin")
    assert f"{3e6 / tokens:.1f} (3)" in opened(mined).inner_text("#rates")


def test_corpus_text_stays_text(opened, mined, tmp_path):
    def poisoned(rows):
        return [row | {"governor": MARKUP, "sentence_text": f"{row['sentence_text']} {MARKUP}"} for row in rows]

    page = opened(rewritten(mined, tmp_path / "out", poisoned))
    assert MARKUP in page.locator("summary").first.inner_text()
    assert (page.title(), page.locator("img").count()) == ("Sluices", 0)


def test_many_sluices_are_sampled_and_paged(opened, mined, tmp_path):
    def multiplied(rows):
        return [row | {"sluice_id": f"{row['sluice_id']}{n}"} for row in rows for n in range(100)]

    page = opened(rewritten(mined, tmp_path / "out", multiplied), "--max-hits", 70)
    assert "1,700 in" in page.inner_text("#summary") and "random sample of 70" in page.inner_text("#summary")
    page.click("#next")
    assert page.locator("details").count() == 20


def test_no_sluices(opened, mined, tmp_path):
    assert opened(rewritten(mined, tmp_path / "out", lambda rows: [])).inner_text("#count") == "0 of 0 hits"
