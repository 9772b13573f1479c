import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.sample import SAMPLE

ROOT = Path(__file__).parents[3]


@pytest.mark.extended
def test_the_kernels_are_compiled_once_and_before_the_workers_start(tmp_path):
    def mine():
        command = [sys.executable, ROOT / "jobs" / "mine.py", SAMPLE, "-o", tmp_path / "out", "--force"]
        variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.run(command, env=variables, capture_output=True, text=True, check=True).stderr

    assert "Compiling" in mine()
    (cache,) = tmp_path.glob("sluice-miner/numba-*")
    stamps = {file.name.partition("-")[0]: file.stat().st_mtime for file in cache.iterdir() if file.is_file()}
    assert set(stamps) == {"gigaword", "detection", "features"}
    assert max(file.stat().st_mtime for file in cache.glob("*/*.nbc")) <= max(stamps.values())
    assert "Compiling" not in mine()
    assert json.loads((tmp_path / "out" / "mine.json").read_text())["counts"]["sluices"] == 17
