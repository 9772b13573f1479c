"""The sluice spelled out: "why" and "The doorbells kept ringing" give "why the doorbells kept ringing".

It runs once for each sluice, so it is plain Python over a list of the antecedent's token places.
"""

from miner.jit import Array
from miner.sluices import phrases
from miner.sluices.features import opens_with_complementizer
from miner.sluices.site import Site, aside_around
from miner.sluices.window import Span, Window
from miner.syntax import lexicon, rel, tag
from miner.syntax.codes import lookup
from miner.syntax.sentences import Sentence
from miner.syntax.spelling import written

_LINKS = {"though", "although", "even", "yet", "if", "while", "because", "as"}
_QUANTIFIERS = {"a", "an", "some", "several", "many", "few", "certain", "any", "another", "one", "of", "the", "much"}
_MEASURES = {"time", "while", "amount", "sum", "part", "portion", "years", "months", "weeks", "days"}
_DEGREES = {"heavily", "substantially", "significantly", "sharply", "slightly", "considerably", "somewhat", "greatly"}
_SAME_IN_THE_PAST = {"cut", "put", "set", "hit", "let", "quit", "shut", "hurt", "cost", "split", "bid"}


class _Clause:
    """The tokens of an antecedent that are still to be used."""

    def __init__(self, sentence: Sentence, start: int, end: int) -> None:
        self.sentence, self.places = sentence, list(range(start, end))
        self.words = sentence.words()
        self.lower = [word.lower() for word in self.words]
        self.tags, self.heads, self.relations = (sentence.tokens[field].tolist() for field in ("tag", "head", "rel"))

    def has(self, i: int, tags: int) -> bool:
        return i in self.places and bool(self.tags[i] & tags)

    def listed(self, i: int, words: Array) -> bool:
        return bool(lookup(words, self.sentence.tokens["word"][i]))

    def drop(self, start: int, end: int) -> None:
        self.places = [i for i in self.places if not start <= i < end]

    def first(self, tags: int, start: int = 0) -> int | None:
        return next((i for i in self.places if i >= start and self.tags[i] & tags), None)

    def trim(self) -> None:
        """Punctuation and conjunctions at the edges, and openers such as "well"."""
        while self.places and (self.has(self.places[0], tag.PUNCTUATION | tag.CONJUNCTION) or self._opens()):
            del self.places[0]
        while self.places and self.has(self.places[-1], (tag.PUNCTUATION ^ tag.CLOSE) | tag.CONJUNCTION):
            del self.places[-1]

    def _opens(self) -> bool:
        i = self.places[0]
        adverb = self.has(i, tag.ADVERB | tag.INTERJECTION) and self.has(i + 1, tag.COMMA)
        return adverb or self.lower[i] in ("so", "yet", "somehow")


def question(window: Window, span: Span, site: Site, correlate: tuple[int, int]) -> str:
    """With the antecedent at `span`. The correlate's tokens may be none."""
    n, start, end = span
    antecedent, home = window.sentences[n], window.sentences[window.remnant.sentence]
    clause = _Clause(antecedent, start, end)
    if n == window.remnant.sentence and start <= site.start < end:
        _drop_sluice(clause, site)
    clause.trim()
    opener = clause.places[0] if clause.places else start
    argument = clause.lower[opener] == "what" or (clause.lower[opener] == "that" and clause.has(opener + 1, tag.FINITE))
    if clause.lower[opener] == "why" or (not argument and opens_with_complementizer(antecedent.tokens, opener, end)):
        clause.drop(opener, opener + 1)
    _drop_reports(clause)
    remnant = [word for word in home.words(site.start, site.end) if word.lower() != "just"]
    remnant[0] = remnant[0].lower()
    if [word.lower() for word in remnant] in (["how", "come"], ["how", "so"]):
        remnant = ["why"] if remnant[1].lower() == "come" else ["how"]
    remnant = _merge_correlate(clause, *correlate, remnant, site.wh)
    denied = site.wh == phrases.WHY and remnant[-1].lower() == "not"
    return written([*remnant[: len(remnant) - denied], *_declarative(clause, denied)])


def _drop_sluice(clause: _Clause, site: Site) -> None:
    """With what links it. An aside leaves the rest of the clause; anything else ends it."""
    start, end = aside_around(clause.sentence.tokens, site.clause_start, site.clause_end)
    if start == end:
        start, end = site.clause_start, site.clause_end
    while start - 1 in clause.places and (
        clause.has(start - 1, tag.BREAK | tag.CONJUNCTION) or clause.lower[start - 1] in _LINKS
    ):
        start -= 1
    verb = clause.first(tag.FINITE)
    complete = verb is not None and verb < start
    interrupts = clause.has(end - 1, tag.DASH | tag.CLOSE) and not clause.has(end, tag.BREAK)
    clause.drop(start, len(clause.words) if complete and not interrupts else end + clause.has(end, tag.COMMA))


def _drop_reports(clause: _Clause) -> None:
    """ "*He said that* it rained", "it rained*, he said*", "it*, he said,* rained", "*according to him*"."""
    for i in list(clause.places):
        if i not in clause.places or not (clause.lower[i] == "according" or clause.has(i, tag.FINITE)):
            continue
        if not (clause.lower[i] == "according" or clause.listed(i, lexicon.REPORTING)):
            continue
        before = max((j for j in clause.places if j < i and clause.tags[j] & tag.COMMA), default=None)
        after, verb = clause.first(tag.COMMA | tag.COLON, i), clause.first(tag.FINITE, i + 1)
        if clause.relations[i] == rel.RELATIVE_CLAUSE and clause.heads[i] in clause.places:
            continue
        opens = clause.first(tag.FINITE) == i or (clause.heads[i] < 0 and not clause.has(i - 1, tag.QUOTE))
        if verb is not None and (after is None or verb < after):
            if opens and clause.lower[i] != "according":
                clause.drop(0, _reported_start(clause, i, verb))
        elif before is not None and clause.first(tag.FINITE, before) in (i, verb):
            inverted = (
                clause.first(~tag.PUNCTUATION, before) == i and clause.first(tag.FINITE) != i
            )  # ", said Smith, the chairman"
            clause.drop(before, len(clause.words) if after is None or inverted else after + 1)
        elif before is None and after is not None and verb is not None:
            clause.drop(0, after + 1)
    clause.trim()


def _reported_start(clause: _Clause, reporting: int, verb: int) -> int:
    """After "that", or after "said" and any hearer or "on Friday"."""
    between = range(reporting + 1, verb)
    if (that := next((i for i in between if clause.lower[i] == "that"), None)) is not None:
        return that + 1
    dated = [i + 1 for i in between[:2] if clause.lower[i].endswith("day")]
    hearer = []
    if clause.lower[reporting] in ("told", "tells", "tell"):
        hearer = [i + 1 for i in between if clause.tags[i] & (tag.NOMINAL | tag.PRONOUN)][:1]
    return max(dated + hearer, default=reporting + 1)


def _merge_correlate(clause: _Clause, start: int, end: int, remnant: list[str], wh: int) -> list[str]:
    """Drop the correlate, and return the remnant with its noun: "some *shops*" and "how many" give "how many shops"."""
    if wh == phrases.HOW_MUCH:
        clause.places = [i for i in clause.places if clause.lower[i] not in _DEGREES]
    own, last = [i for i in clause.places if start <= i < end], remnant[-1].lower()
    if not own or last == "else":
        return remnant
    clause.drop(
        start - (start > 0 and clause.lower[start - 1] in (remnant[0], "for" * (wh == phrases.WHY or last == "long"))),
        end,
    )
    if wh == phrases.WHICH and len(own) > 2 and clause.lower[own[1]] == "of":  # "one of the games"
        return [*remnant, *(clause.words[i] for i in own[1:])]
    singular = clause.lower[own[0]] in ("a", "an")
    nouns = [i for i in own if clause.tags[i] & (tag.NOMINAL | tag.ADJECTIVE) and clause.lower[i] not in _QUANTIFIERS]
    nouns = [i for i in nouns if not clause.listed(i, lexicon.INDEFINITE_PRONOUNS)]
    if wh in (phrases.HOW_MUCH, phrases.HOW_ADJECTIVE):
        nouns = [i for i in nouns if clause.tags[i] & tag.NOMINAL and clause.lower[i] not in _MEASURES]
    if not nouns or any(clause.lower[i] == "or" for i in own):
        return remnant
    words = [clause.words[i] if clause.tags[i] == tag.NAME else clause.lower[i] for i in nouns]
    article = ["an" if words[0][:1] in "aeiou" else "a"] * singular
    if last in ("one", "ones", "kind", "sort", "type"):
        return [*remnant[:-1], *words] if last.startswith("one") else [*remnant, "of", *words]
    if last == "much":
        return [*remnant, *["of"] * singular, *["in"] * (clause.tags[nouns[-1]] == tag.PLURAL), *article, *words]
    if wh == phrases.HOW_ADJECTIVE and len(remnant) <= 3:
        return [*remnant, *article, *words]
    return [*remnant, *words] if last in ("many", "which", "whose", "what") else remnant


def _declarative(clause: _Clause, denied: bool) -> list[str]:
    """The words in the order of a statement, negated if they answer "why not" and are not already."""
    clause.trim()
    places = [i for i in clause.places if not clause.has(i, tag.QUOTE)]
    if not places:
        return []
    words = {i: clause.words[i] for i in places}
    first = places[0]
    if not clause.has(first, tag.NAME) and words[first] != "I" and not words[first][1:2].isupper():
        words[first] = clause.lower[first]
    verb = clause.first(tag.FINITE)
    auxiliary = verb is not None and bool(
        clause.has(verb, tag.MODAL) or clause.sentence.lemma(verb) == "be" or clause.relations[verb] == rel.AUXILIARY
    )
    subject = next((i for i in places if clause.relations[i] & rel.ANY_SUBJECT), None)
    asks = "?" in clause.words[places[-1] :]
    if asks and auxiliary and verb == first and subject is not None:  # "did it rain?"
        moved = places[: 1 + (clause.lower[places[1]] == "n't")]
        rest = places[len(moved) :]
        places = [*(i for i in rest if i <= subject), *moved, *(i for i in rest if i > subject)]
    elif (
        subject is not None
        and clause.has(first, tag.PREPOSITION | tag.ADVERB | tag.WH)
        and (comma := _before_main_clause(clause))
    ):
        places = [*(i for i in places if i > comma), *(i for i in places if i < comma)]  # "if it rains, we stay"
    elif clause.has(first + (clause.lower[first] in ("never", "always", "just")), tag.BASE):  # "pay cash"
        words[first] = f"you should {words[first]}"
    if denied and verb is not None and not any(clause.listed(i, lexicon.NEGATION) for i in places):
        words[verb] = f"{words[verb]} not" if auxiliary else _negated(clause.lower[verb], clause.sentence.lemma(verb))
    return [words[i] for i in places]


def _before_main_clause(clause: _Clause) -> int | None:
    """The comma that ends an opening adverbial, if the clause has no other."""
    commas = [i for i in clause.places if clause.tags[i] == tag.COMMA]
    return (
        commas[0]
        if len(commas) == 1 and clause.has(commas[0] + 1, tag.NOUN_PHRASE) and clause.first(tag.FINITE, commas[0])
        else None
    )


def _negated(verb: str, lemma: str) -> str:
    support = "do" if verb == lemma and verb not in _SAME_IN_THE_PAST else "does" if verb.endswith("s") else "did"
    return f"{support} not {lemma}"
