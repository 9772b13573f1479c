import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("command", "needed"),
    [
        (["make", "models"], "wild/train: "),
        (
            ["make", "reproduce", "TABLES=ronning"],
            "auxiliary: the taggers' auxiliary tasks, from github.com/OlaRonning",
        ),
        ([sys.executable, "-m", "benchmarks", "speed"], "newswire/shards: the sentences of the Santa Cruz sluices"),
    ],
)
def test_without_its_data_a_target_stops_and_says_where_that_is_published(tmp_path, command, needed):
    environment = {name: value for name, value in os.environ.items() if name != "MAKEFLAGS"} | {"DATA": str(tmp_path)}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode != 0
    assert done.stderr.startswith(f"This needs data that {tmp_path} does not hold:") and needed in done.stderr
