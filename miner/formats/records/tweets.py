"""Find the whole text of a tweet, which Twitter's records keep apart from a shortened field `text`."""

import re
from collections.abc import Mapping
from typing import Any

from miner.text.prose import GAP

_FULL_TEXTS = ("extended_tweet.full_text", "note_tweet.text", "full_text")
_CUT_END = re.compile(r"(?:…|\.\.\.)(?: https?://\S+)?\s*\Z")
_MAX_CUT_END = 60  # characters


def whole_text(record: Mapping[str, Any], text: str) -> str:
    """Return a record's text in full. If it is a shortened tweet and the rest is not there, it ends in a gap."""
    if not (cut := _CUT_END.search(text, max(len(text) - _MAX_CUT_END, 0))):
        return text
    for path in (*(f"retweeted_status.{path}" for path in _FULL_TEXTS), *_FULL_TEXTS, "retweeted_status.text"):
        if isinstance(full_text := _value_at(record, path), str) and full_text not in ("", text):
            return full_text
    is_shortened = str(record.get("truncated")).lower() == "true" or text.startswith("RT @")
    return text[: cut.start()] + GAP if is_shortened else text


def _value_at(record: Any, path: str) -> Any:
    """Return a value in nested objects, or in a table whose columns are named by such paths."""
    if not isinstance(record, Mapping):
        return None
    name, _, rest = path.partition(".")
    return record.get(path) or (_value_at(record.get(name), rest) if rest else None)
