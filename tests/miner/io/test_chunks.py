import gzip
import json
import random
from dataclasses import replace

import pytest

from miner import limits
from miner.formats.inputs import find_inputs
from miner.io import chunks
from tests.helpers import SENTENCES, sgml, texts


@pytest.mark.parametrize("seed", range(12))
def test_ranges_divide_a_file_without_loss_or_repeat(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 256)
    monkeypatch.setattr(chunks, "_SEARCH_BYTES", 100)
    bodies = [" ".join(rng.choices(SENTENCES, k=rng.choice([1, 2, 30]))) for _ in range(20)]
    forms = [
        "\n".join(json.dumps({"id": n, "text": body}) for n, body in enumerate(bodies)),
        "".join(sgml(n, body) for n, body in enumerate(bodies)),
        "\n".join(bodies),
    ]
    content = forms[seed % 3].encode("utf-8-sig")
    (tmp_path / "x").write_bytes(gzip.compress(content) if seed % 2 else content)
    source, step = find_inputs([str(tmp_path)])[0], 256 * rng.randrange(1, 6)
    ranges = [replace(source, start=start, stop=start + step) for start in range(0, len(content) + step, step)]
    assert texts(ranges) == texts([source])
    assert "".join("".join(s).replace(" ", "") for _, s in texts(ranges)[0]) == "".join(bodies).replace(" ", "")


@pytest.mark.parametrize("limit", [150, 10_000])
def test_adjacent_ranges_agree_on_every_cut(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 32)
    monkeypatch.setattr(chunks, "_SEARCH_BYTES", 12)
    monkeypatch.setattr(limits, "RECORD_BYTES", limit)
    rng = random.Random(limit)
    for _ in range(60):
        words = ("x" * rng.choice([1, 3, 5, 50, 300]) + rng.choice([" ", ".\n", "\n", "\n\n"]) for _ in range(12))
        (tmp_path / "x").write_text("".join(words))
        source, step = find_inputs([str(tmp_path)])[0], 32 * rng.randrange(1, 4)
        ranges = [replace(source, start=start, stop=start + step) for start in range(0, source.size, step)]
        assert texts(ranges, format="text") == texts([source], format="text")


def test_an_oversized_record_is_refused_and_its_neighbours_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 256)
    monkeypatch.setattr(chunks, "_SEARCH_BYTES", 100)
    monkeypatch.setattr(limits, "RECORD_BYTES", 1000)
    lines = [json.dumps({"id": n, "text": "Word. " * size}) for n, size in enumerate([1, 2, 5000, 3])]
    (tmp_path / "x").write_text("\n".join(lines))
    documents, problems = texts(tmp_path)
    assert ([doc_id for doc_id, _ in documents], [p.reason for p in problems]) == (["0", "1", "3"], ["over limit"])
