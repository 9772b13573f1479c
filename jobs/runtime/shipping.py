"""The code that executors run: sent to them, and fingerprinted so that no table mixes the rows of two versions."""

import hashlib
import zipfile
from importlib import metadata
from pathlib import Path

import miner

ROOT = Path(miner.__file__).resolve().parent.parent
_SHAPING_NO_ROWS = ("miner/study/", "miner/training/")


def _sources() -> dict[str, bytes]:
    files = sorted(file for package in ("miner", "udfs") for file in (ROOT / package).rglob("*.py"))
    files.append(ROOT / "miner/bundled/fast.json")  # its receipt serves `pmi`, and any model that has none
    return {file.relative_to(ROOT).as_posix(): file.read_bytes() for file in files}


def fingerprint() -> str:
    """Return a hash of the code, which has our version in it, and of the version of the dictionary of lemmas."""
    shaping = {name: source for name, source in _sources().items() if not name.startswith(_SHAPING_NO_ROWS)}
    return hashlib.sha256(repr((shaping, metadata.version("lemminflect"))).encode()).hexdigest()[:12]


def packed(folder: Path) -> str:
    """Executors need our dependencies, but not us. The chosen model travels with the tasks."""
    with zipfile.ZipFile(folder / "sluice_miner.zip", "w") as archive:
        for name, source in _sources().items():
            archive.writestr(name, source)
    return str(archive.filename)
