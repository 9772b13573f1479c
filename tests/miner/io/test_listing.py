import pytest
from pyarrow import fs

from miner.io import locations
from miner.io.listing import listing
from miner.io.locations import Location

NAMES = ["a*b", "a?b", "a[b", "a]b", "a-b", "a^b", "a!b", "axb", "a/b", "deep/er/ayb"]


@pytest.mark.parametrize(
    "pattern", ["a[*]b", "a[?]b", "a[[]b", "a[]]b", "a[^x]b", "a[!*]b", "a[w-y]b", "a[x-]b", "a[*", "a?b", "**/a?b"]
)
def test_a_glob_matches_the_same_files_in_an_object_store_as_on_disk(tmp_path, monkeypatch, pattern):
    for name in NAMES:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("Why?")
    monkeypatch.setattr(locations, "_filesystem_and_base", lambda root: (fs.LocalFileSystem(), ""))
    on_disk, in_store = (
        {file.location.path for file in listing(Location(f"{tmp_path}/{pattern}", root)).files}
        for root in ("", "s3://bucket/")
    )
    assert on_disk
    assert in_store == on_disk
