"""This module sends our code to the executors, and fingerprints it so that no table mixes two versions' rows."""

import hashlib
import zipfile
from functools import cache
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from weakref import WeakSet

ROOT = Path(__file__).resolve().parents[2]
_AFFECTING_NO_ROWS = ("miner/study/", "miner/training/")
_ALWAYS_USED = ("shallow.safetensors.zst", "fast.json")  # The scan uses these models, whichever one is chosen.
_supplied_sessions: WeakSet[Any] = WeakSet()


def _sources() -> list[Path]:
    return sorted(file for package in ("miner", "udfs") for file in (ROOT / package).rglob("*.py"))


def fingerprint() -> str:
    """Return a hash of the code, which has our version in it, and of the version of the dictionary of lemmas."""
    digest = hashlib.sha256(metadata.version("lemminflect").encode())
    for file in [*_sources(), *(ROOT / "miner/bundled" / name for name in _ALWAYS_USED)]:
        if not (name := file.relative_to(ROOT).as_posix()).startswith(_AFFECTING_NO_ROWS):
            digest.update(name.encode() + file.read_bytes())
    return digest.hexdigest()[:12]


def is_connect(session: Any) -> bool:
    return type(session).__module__.startswith("pyspark.sql.connect")


def ship(session: Any) -> None:
    """Send our code and models to a session's executors, once, so that they need only our dependencies installed."""
    if session in _supplied_sessions:
        return
    _, archive = _packed()
    if is_connect(session):
        session.addArtifacts(archive, pyfile=True)
    else:
        session.sparkContext.addPyFile(archive)
    _supplied_sessions.add(session)


@cache
def _packed() -> tuple[TemporaryDirectory[str], str]:
    """Return a zip file and its folder, which lasts as long as this process, since executors may fetch it at any time.

    The zip hides any sluice-miner that executors have installed, and so it must have all the bundled models too.
    """
    folder = TemporaryDirectory()
    with zipfile.ZipFile(
        Path(folder.name, f"sluice_miner_{fingerprint()}.zip"), "w", strict_timestamps=False
    ) as archive:
        for file in [*_sources(), *sorted(filter(Path.is_file, (ROOT / "miner/bundled").iterdir()))]:
            archive.write(file, file.relative_to(ROOT))
    return folder, str(archive.filename)
