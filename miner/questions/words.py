"""This module defines the words from which a question is built. A phrase or a clause is a list of them."""

from collections.abc import Container, Sequence
from itertools import takewhile
from typing import NamedTuple

from miner.syntax import lexicon, tag
from miner.syntax.inflection import is_verb, lemma_of
from miner.syntax.sentences import Sentence

PREPOSITION = tag.PREPOSITION | tag.TO
ARTICLES = {"a", "an", "the"}
WH_FORMS = set(lexicon.WH_FORMS.split())
_CLOSED_CLASSES = tag.PRONOUN | tag.DETERMINER | tag.PREPOSITION | tag.TO | tag.MODAL | tag.WH | tag.CONJUNCTION
_TAG_NAMES = {bit: names.split()[0].upper() for bit, names in tag.NAMES.items()}
_PLURAL_OPENERS = {"we", "us", "you", "they", "them", "these", "those", "both", "several", "many"}
_AGREE_WITH_COMPLEMENT = {"some", "most", "all", "few", "two", "three"}  # "some of *it is*", "some of *them are*"
TIME_FORMS = set(lexicon.TIME_FORMS.split())


class Word(NamedTuple):
    text: str
    lower: str
    tag: int
    lemma: str
    position: int = -1  # in its sentence, or -1 if it is not from the antecedent's
    relation: int = 0
    head: int = -1

    def respelled(self, text: str, new_tag: int = 0) -> "Word":
        return self._replace(text=text, lower=text.lower(), tag=new_tag or self.tag)

    @property
    def kind(self) -> str:
        """Return a function word or a mark itself, and the part of speech of any other word."""
        is_closed = self.tag & (_CLOSED_CLASSES | tag.PUNCTUATION | tag.EDGE)
        return self.lower if is_closed else self.lemma if self.lemma in ("be", "have", "do") else self.tag_name

    @property
    def tag_name(self) -> str:
        return _TAG_NAMES.get(self.tag) or self.lower


Phrase = list[Word]
EDGE = Word("", "EDGE", tag.EDGE, "EDGE")


def added(text: str, word_tag: int) -> Word:
    return Word(text, text.lower(), word_tag, text.lower())


def words_of(sentence: Sentence) -> Phrase:
    tags, relations, heads = (sentence.tokens[field].tolist() for field in ("tag", "rel", "head"))
    words = []
    for i, text in enumerate(sentence.words()):
        lower = text.lower().replace("’", "'")
        lemma = sentence.lemma(i) if tags[i] & (tag.VERB | tag.PLURAL) else lower
        words.append(Word(text, lower, tags[i], lemma, i, relations[i], heads[i]))
    return [_retagged(word, at(words, word.position + 1)) for word in words]


def _retagged(word: Word, following: Word) -> Word:
    """Correct the tags that taggers often get wrong, as in "*Do*n't go", "a customer*'s* asking" and "what*s* that"."""
    if word.lower == "do" and following.lower in ("n't", "nt", "not"):
        return word._replace(tag=tag.TENSED, lemma="do")
    is_verbal = word.tag & tag.VERB or (word.lower == "'s" and following.tag & (tag.GERUND | tag.DETERMINER))
    if word.lower in ("'s", "s", "m", "re") and is_verbal and word.lemma != "have":
        return word._replace(tag=tag.TENSED, lemma="be")
    if word.tag & (tag.BASE | tag.TENSED) and not is_verb(word.lemma) and is_verb(lemma_of(word.lower, "VERB")):
        return word._replace(tag=tag.TENSED, lemma=lemma_of(word.lower, "VERB"))  # "wove" is no base form
    return word


def borrowed(phrase: Phrase) -> Phrase:
    """Return the words of another sentence, whose positions mean nothing in the antecedent's."""
    return [word._replace(position=-1, head=-1) for word in phrase]


def at(phrase: Sequence[Word], k: int) -> Word:
    """Return word k, or EDGE if k lies outside the phrase."""
    return phrase[k] if 0 <= k < len(phrase) else EDGE


def find(phrase: Sequence[Word], tags: int, start: int = 0) -> int:
    """Return the index of the first word from `start` on that has one of the tags, or the phrase's length."""
    return next((k for k in range(start, len(phrase)) if phrase[k].tag & tags), len(phrase))


def first_of(phrase: Sequence[Word], tags: int) -> Word:
    """Return the first word that has one of the tags, or EDGE."""
    return at(phrase, find(phrase, tags))


def count(phrase: Sequence[Word], tags: int) -> int:
    return sum(bool(word.tag & tags) for word in phrase)


def count_heads(phrase: Sequence[Word]) -> int:
    """Count the words that depend on none in the phrase. By the parse, a constituent has just one."""
    positions = {word.position for word in phrase}
    return sum(word.head not in positions for word in phrase)


def has(phrase: Sequence[Word], tags: int) -> bool:
    return any(word.tag & tags for word in phrase)


def mentions(phrase: Sequence[Word], forms: Container[str]) -> bool:
    return any(word.lower in forms for word in phrase)


def opens_with_time(phrase: Phrase) -> bool:
    """Accept "*tomorrow*", "*on Friday*" and "*that year*", whatever follows."""
    return first_of(phrase, ~(tag.PREPOSITION | tag.DETERMINER | tag.ADJECTIVE | tag.NUMBER)).lower in TIME_FORMS


def uncapitalized(phrase: Phrase, previous: Word = EDGE) -> Phrase:
    """Lower the first word unless it is a name, "I" or an acronym. Taggers miss the names that follow a plain word."""
    first = at(phrase, 0)
    is_name = first.tag == tag.NAME or bool(first.tag & (tag.NOMINAL | tag.ADJECTIVE) and previous.text.islower())
    if is_name or first.text in ("", "I") or first.text[1:2].isupper():
        return phrase
    return [first._replace(text=first.text.lower()), *phrase[1:]]


def agreeing_pronoun(phrase: Phrase) -> str:
    """Return "I", "they" or "it", whichever takes the same verb forms as a noun phrase."""
    if at(phrase, 0).lower in _AGREE_WITH_COMPLEMENT and at(phrase, 1).lower == "of":
        return agreeing_pronoun(phrase[2:])
    core = [*phrase[:1], *takewhile(lambda word: not word.tag & (tag.PREPOSITION | tag.WH), phrase[1:])]
    is_conjoined = any(
        w.lower == "and" and at(core, k - 1).tag & (tag.NOMINAL | tag.PRONOUN) for k, w in enumerate(core)
    )
    nouns = [word for word in core[: find(core, tag.BREAK)] if word.tag & tag.NOMINAL]
    if is_conjoined or at(core, 0).lower in _PLURAL_OPENERS or at(nouns, len(nouns) - 1).tag == tag.PLURAL:
        return "they"
    return "I" if at(core, 0).lower in ("i", "me") else "it"


def definite(phrase: Phrase) -> Phrase:
    """Turn "a brother" into "the brother"."""
    return [phrase[0].respelled("the"), *phrase[1:]] if at(phrase, 0).lower in ("a", "an", "another") else phrase


def with_article(phrase: Phrase) -> Phrase:
    return [added("an" if phrase[0].lower[:1] in "aeiou" else "a", tag.DETERMINER), *phrase]
