"""Bytes to text."""

import codecs


def _windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    stray = error.object[error.start : error.start + 1]
    return stray.decode("cp1252", "ignore") or stray.decode("latin-1"), error.start + 1


codecs.register_error("sluice-miner-cp1252", _windows_1252)


def decode(data: bytes) -> str:
    """UTF-8, with any stray bytes read as Windows-1252, which covers files wholly in that encoding too."""
    return data.decode("utf-8", "sluice-miner-cp1252")
