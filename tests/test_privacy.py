"""Libraries that would report to their makers are told not to, before they load."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

# The library is never loaded, so that a failing test sends nothing either.
PROGRAM = """
import os, sys

class Watcher:
    def find_spec(self, name, path, target=None):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"), os.environ.get("HF_HUB_DISABLE_TELEMETRY"), flush=True)
            os._exit(0)

sys.meta_path.insert(0, Watcher())
import {module}
import onnxruntime
"""


@pytest.mark.parametrize("module", ["miner", "jobs.cli", "jobs.mine", "udfs.task", "miner.training.recipe"])
def test_telemetry_is_off_from_every_way_in(module):
    variables = os.environ | {"ORT_DISABLE_TELEMETRY": "0", "HF_HUB_DISABLE_TELEMETRY": "0"}
    command = [sys.executable, "-c", PROGRAM.format(module=module)]
    done = subprocess.run(command, cwd=Path(__file__).parent.parent, env=variables, capture_output=True, text=True)
    assert done.stdout == "1 1\n", done.stderr
