import csv
import shutil
import warnings

import pytest

import miner


@pytest.fixture
def rates(cli):
    def call(folder, *options):
        lines = cli("rates", folder, "--to", "csv", *options).splitlines()
        return list(csv.DictReader(line for line in lines if not line.startswith(("Warning", "Note"))))

    return call


@pytest.fixture
def run(study, tmp_path):
    """A copy of the tutorial's run, to apply reviews to."""
    return shutil.copytree(study, tmp_path / "out")


@pytest.fixture
def corrected():
    """A run's sluices by their ids, as `open_run` gives them."""

    def read(folder, **options):
        with warnings.catch_warnings(action="ignore"):
            return {row["sluice_id"]: row for row in miner.open_run(folder, **options)["sluices"].to_pylist()}

    return read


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
    context, faults = browser.new_context(), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))

    def open_report(folder, *options):
        cli("report", folder, "--output", tmp_path / "report.html", *options)
        page = context.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    context.close()
    assert faults == []
