"""This module writes a draft out, with a writer's spacing."""

from miner.questions import verbs
from miner.questions.draft import Draft
from miner.questions.source import Source
from miner.questions.words import Phrase, at
from miner.syntax import tag
from miner.syntax.spelling import spaces_after, unescape_token

_BARE_CLITICS = {"s", "m", "re", "nt"}  # as in "dont"


def written(source: Source, draft: Draft) -> str:
    """Return the question's text. Words that were neighbours in the antecedent keep the spacing between them."""
    words = [*draft.remnant, *draft.clause]
    texts = [_text(source, words, k) for k in range(len(words))]
    spaces, source_spaces = spaces_after(texts), source.window.sentences[source.pieces[0].sentence].spaces
    for k, word in enumerate(words[:-1]):
        if _follows_its_neighbour(source, words, k + 1) and texts[k + 1] == words[k + 1].text:
            spaces[k] = source_spaces[word.position]
        if (texts[k].lower(), words[k + 1].lower) == ("can", "not") and at(words, k + 2).lower != "only":
            spaces[k] = False
    return "".join(unescape_token(text) + " " * space for text, space in zip(texts, spaces, strict=True))


def _text(source: Source, words: Phrase, k: int) -> str:
    """Expand a clitic that has lost its host or its complement: "who *'s* there", "how low we *'re* on fuel"."""
    word = words[k]
    is_clitic = word.lower.startswith("'") or word.lower in _BARE_CLITICS
    is_stranded = word.tag & tag.VERB and at(words, k + 1).position != word.position + 1
    needs_full_form = is_clitic and (is_stranded or not _follows_its_neighbour(source, words, k))
    return verbs.uncontracted(words, k).text if needs_full_form else word.text


def _follows_its_neighbour(source: Source, words: Phrase, k: int) -> bool:
    """Return whether word k and the one before it stood side by side in the antecedent, in the same forms."""
    previous, word = at(words, k - 1), words[k]
    is_next = previous.position >= 0 and word.position == previous.position + 1
    return is_next and all(each.lower == source.sentence[each.position].lower for each in (previous, word))
