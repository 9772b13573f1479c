"""Find the asides that informal writing has in place of a stop: emoji, emoticons, "lol", hashtags and addresses."""

import re
from collections.abc import Iterator

import numpy as np

from miner.jit import Array, allocating_kernel
from miner.syntax.lexicon import SWIPED_FORMS, WH_FORMS

_EMOJI = "\u2600-\u2668\u2670-\u27bf\u2b50-\u2b55\U0001f000-\U0001faff"  # without the notes that mark a song
_EMOTICON = (
    r"[:;=]['-]?[()DPpO/|]++|[xX]D++|</?3++|\^_*\^|[-T>oO;][_.][-T<oO;]|:[a-z_]{3,30}:|/s|~++(?!\S)|¯\S{0,3}ツ\S{0,3}¯"
)
_INTERJECTION = r"[Ll](?:o+l+)+|LOL|(?i:lmf?ao+|rofl|(?:ha){2,}h?|(?:he){2,}|smh|tbh|ngl|omg)"
_LINK = r"[#@][^\W\d]\w*+|(?:https?://|www\.|pic\.twitter\.com/)\S++"
_ASIDE = rf"[{_EMOJI}]|(?:{_EMOTICON}|{_INTERJECTION}|(?P<link>{_LINK}))(?![\w'’-])"
_LATER_ASIDE = _ASIDE.replace("P<link>", ":")
_RUN = re.compile(
    rf" ?(?:{_ASIDE})(?:[\ufe0f\u200d]| *+(?:{_LATER_ASIDE}))*+[.?!]*+(?=[^\S\n]*+(?P<following>\w+|\S|))"
)
_FIRST_EMOJI = ord(_EMOJI[0])
_OPENS_EMOTICON = np.array([chr(point) in ":;=<>^#@-xX/~¯" for point in range(256)])
_LETTERS = 32  # modulo this, a letter has the same code in both cases
_OPENS_ASIDE = np.zeros((_LETTERS,) * 3, bool)  # by the first three letters of the other asides
for _letters in "lol loo lma lmf rof hah heh smh tbh ngl omg htt www pic t_t t.t o_o o.o".split():
    _OPENS_ASIDE[tuple(ord(letter) % _LETTERS for letter in _letters)] = True
_AFTER_WORD = re.compile(r"[\w.?!…,\"”’)] *\Z")
_AFTER_WH_PHRASE = re.compile(
    rf"(?i)\b(?:{WH_FORMS.replace(' ', '|')})"
    rf"(?: (?:not|else|so|come|much|many|long|far|often|ones?|kind|though|yet|{SWIPED_FORMS.replace(' ', '|')}))? *\Z"
)
_CHARACTERS_BEFORE = 16
_SUBJECTS = frozenset("i im he she it its they we there nobody why".split())  # these start a sentence in any case
_CONNECTIVES = frozenset("and but so because bc cause though anyway oh".split())
# "idk" holds its own subject, so a parser would take the word before it for one: "it died at noon idk why".
_BEFORE_IDK = re.compile(r" (?=idk\b)(?<=\w )(?<!\b(?:but|and|tho) )(?<!\b(?:so|or|bc) )(?<!ly )(?<!ough )(?<!ause )")


def final_asides(text: str, points: Array, only_at_line_ends: bool = False) -> Iterator[tuple[int, int]]:
    """Yield the span of each run of asides that ends a sentence. `points` are the text's code points.

    A hashtag, a user's name or an address may well be part of its sentence, so it counts only after a WH-phrase.
    """
    end = 0
    for start in _possible_aside_starts(points):
        if start < end or not (run := _RUN.match(text, start)):
            continue
        end, before, following = run.end(), text[max(start - _CHARACTERS_BEFORE, 0) : start], run["following"]
        after_wh_phrase = bool(_AFTER_WH_PHRASE.search(before))
        starts_sentence = following.istitle() or following.lower() in _SUBJECTS
        is_final = starts_sentence or (after_wh_phrase and following.lower() in _CONNECTIVES)
        follows_word = after_wh_phrase or (not run["link"] and _AFTER_WORD.search(before))
        if follows_word and (not following or (is_final and not only_at_line_ends)):
            yield run.span()


@allocating_kernel
def _possible_aside_starts(points: Array) -> list[int]:
    """Return the indices of the emoji, and of the spaces that may precede an aside, ten times as fast as `re` would."""
    starts = []
    for i in range(len(points)):
        if points[i] >= _FIRST_EMOJI or points[i] == ord("~"):
            starts.append(i - 1 if i and points[i - 1] == ord(" ") else i)
        elif points[i] == ord(" ") and i + 2 < len(points):
            first, second, third = points[i + 1], points[i + 2], points[min(i + 3, len(points) - 1)]
            if _OPENS_EMOTICON[min(first, 255)] or _OPENS_ASIDE[first % _LETTERS, second % _LETTERS, third % _LETTERS]:
                starts.append(i)
    return starts


def unmarked_stops(text: str) -> list[int]:
    """Return the indices of the spaces at which a sentence ends without any mark."""
    return [space.start() for space in _BEFORE_IDK.finditer(text)] if " idk" in text else []
