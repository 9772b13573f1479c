"""This module packs our code for the executors, and fingerprints it so that no table mixes two versions' rows."""

import hashlib
import zipfile
from importlib import metadata
from pathlib import Path

import miner

ROOT = Path(miner.__file__).resolve().parent.parent
_AFFECTING_NO_ROWS = ("miner/study/", "miner/training/")
_MODELS = ("shallow.safetensors.zst", "fast.json")  # the scan uses these, and the papers' models use parts of `fast`


def _sources() -> dict[str, bytes]:
    files = sorted(file for package in ("miner", "udfs") for file in (ROOT / package).rglob("*.py"))
    files += [ROOT / "miner/bundled" / name for name in _MODELS]
    return {file.relative_to(ROOT).as_posix(): file.read_bytes() for file in files}


def fingerprint() -> str:
    """Return a hash of the code, which has our version in it, and of the version of the dictionary of lemmas."""
    relevant = [name.encode() + data for name, data in _sources().items() if not name.startswith(_AFFECTING_NO_ROWS)]
    return hashlib.sha256(b"\0".join([*relevant, metadata.version("lemminflect").encode()])).hexdigest()[:12]


def packed(folder: Path) -> str:
    """Zip our code into a folder and return the path, so that executors need only our dependencies installed."""
    with zipfile.ZipFile(folder / "sluice_miner.zip", "w") as archive:
        for name, source in _sources().items():
            archive.writestr(name, source)
    return str(archive.filename)
