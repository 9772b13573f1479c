"""Search the passages of sluices for whole words."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from miner.study.fields import TEXT_COLUMNS

_SEARCH_PIECE = re.compile(r"n't|(?:(?!n't)[^\W_]|\*)+|\S")


def filter_by_search(phrases: pa.Table, search: str | None) -> pa.Table:
    """Keep the phrases whose context has the words of the search."""
    if not (search and search.strip()):
        return phrases
    names = next(names for names in TEXT_COLUMNS if names[0] in phrases.column_names)
    text = pc.binary_join_element_wise(*(phrases[name] for name in names), " ")
    return phrases.filter(pc.match_substring_regex(text, _search_regex(search), ignore_case=True))


def _search_regex(search: str) -> str:
    """Return an RE2 pattern for whole words, in which `*` stands for letters. The report's filters.js does the same."""
    pattern, follows_word = "", False
    for piece in _SEARCH_PIECE.findall(search.lower().replace("’", "'")):
        is_word = piece[0].isalnum() or piece[0] == "*"
        if pattern:
            pattern += r"[\s\xa0]+" if follows_word and is_word and piece != "n't" else r"[\s\xa0]*"
        elif is_word and piece != "n't":
            pattern = r"(?:^|[^\pL\pN])"
        pattern += "".join({"'": "['’]", "*": r"[\pL\pN]*"}.get(c, f"\\x{{{ord(c):x}}}") for c in piece)
        follows_word = is_word
    return pattern + (r"(?:$|[^\pL\pN])" if follows_word else "")
