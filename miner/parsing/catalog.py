"""Which parsers are installed, and getting their models. Nothing is ever downloaded on loading."""

import importlib.util
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from functools import cache
from pathlib import Path

from miner.errors import MinerError
from miner.extras import require
from miner.parsing.base import Parser
from miner.parsing.spacy_parser import SpacyParser

SPACY_MODEL = "en_core_web_sm"


@cache
def load(name: str, gpu: bool = False) -> Parser:
    """Once for each process."""
    require("spacy", "spacy")
    if not importlib.util.find_spec(SPACY_MODEL):
        raise MinerError(f"spaCy's {SPACY_MODEL} is not installed: run `sluice-miner models --download spacy`.")
    return SpacyParser(SPACY_MODEL, gpu)


def download_spacy(model: str) -> None:
    """The usual way, and failing that from conda-forge if a conda client is present."""
    require("spacy", "spacy")
    usual = subprocess.run([sys.executable, "-m", "spacy", "download", model], capture_output=True, text=True)
    if usual.returncode == 0:
        return
    client = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if not client:
        cause = (usual.stderr or usual.stdout).strip().splitlines()[-1][:200]
        raise MinerError(f"Cannot download {model} ({cause}). Check the network, or install micromamba and try again.")
    with tempfile.TemporaryDirectory() as folder:
        package = ["--no-deps", "--override-channels", "-c", "conda-forge", f"spacy-model-{model}"]
        conda = subprocess.run([client, "create", "-y", "-q", "-p", f"{folder}/env", *package], capture_output=True)
        infos = list(Path(folder).rglob(f"{model}-*.dist-info"))
        if conda.returncode or not infos:
            raise MinerError(f"Cannot download {model}, from spaCy or from conda-forge. Check the network.")
        for part in (infos[0], infos[0].parent / model):
            shutil.copytree(part, Path(sysconfig.get_path("purelib"), part.name), dirs_exist_ok=True)
    importlib.invalidate_caches()
