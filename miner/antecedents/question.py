"""The sluice spelled out: "why" and "The doorbells kept ringing" give "why the doorbells kept ringing".

It runs once for each sluice, so it is plain Python over a list of the antecedent's token places.
"""

from miner.antecedents.clauses import opens_with_complementizer
from miner.antecedents.draft import Draft
from miner.antecedents.reporting import drop_reports
from miner.antecedents.site import Site, aside_around
from miner.antecedents.window import Span, Window
from miner.detection import phrases
from miner.syntax import lexicon, rel, tag
from miner.syntax.spelling import written

_PARAPHRASES = {"how come": "why", "how so": "how"}
_LINKS = {"though", "although", "even", "yet", "if", "while", "because", "as"}
_QUANTIFIERS = {"a", "an", "some", "several", "many", "few", "certain", "any", "another", "one", "of", "the", "much"}
_MEASURES = {"time", "while", "amount", "sum", "part", "portion", "years", "months", "weeks", "days"}
_DEGREES = {"heavily", "substantially", "significantly", "sharply", "slightly", "considerably", "somewhat", "greatly"}
_SAME_IN_THE_PAST = {"cut", "put", "set", "hit", "let", "quit", "shut", "hurt", "cost", "split", "bid"}


def question(window: Window, antecedent: Span, correlate: Span) -> str:
    """The correlate may be empty."""
    site = window.site
    clause = Draft(window.sentences[antecedent.sentence], antecedent.start, antecedent.end)
    if antecedent.sentence == window.remnant.sentence and antecedent.start <= site.start < antecedent.end:
        _drop_sluice(clause, site)
    clause.trim()
    _drop_complementizer(clause, antecedent)
    drop_reports(clause)
    if site.wh == phrases.HOW_MUCH:
        clause.places = [i for i in clause.places if clause.lower[i] not in _DEGREES]
    remnant = _merge_correlate(clause, correlate, _remnant_words(window), site.wh)
    denied = site.wh == phrases.WHY and remnant[-1].lower() == "not"
    if denied:
        del remnant[-1]
    return written([*remnant, *_declarative(clause, denied)])


def _remnant_words(window: Window) -> list[str]:
    first, *rest = (word for word in window.home.words(window.site.start, window.site.end) if word.lower() != "just")
    paraphrase = _PARAPHRASES.get(" ".join([first, *rest]).lower())
    return [paraphrase] if paraphrase else [first.lower(), *rest]


def _drop_complementizer(clause: Draft, antecedent: Span) -> None:
    """ "*that* it rained" and "*why* it rained", but not "what happened" or "that is true"."""
    opener = clause.places[0] if clause.places else antecedent.start
    word = clause.lower[opener]
    is_argument = word == "what" or (word == "that" and clause.has(opener + 1, tag.FINITE))
    if word == "why" or (not is_argument and opens_with_complementizer(clause.sentence.tokens, opener, antecedent.end)):
        clause.drop(opener, opener + 1)


def _drop_sluice(clause: Draft, site: Site) -> None:
    """With what links it. An aside leaves the rest of the clause; anything else ends it."""
    start, end = aside_around(clause.sentence.tokens, site.clause_start, site.clause_end)
    if start == end:
        start, end = site.clause_start, site.clause_end
    while start - 1 in clause.places and _is_link(clause, start - 1):
        start -= 1
    verb = clause.first(tag.FINITE)
    complete = verb is not None and verb < start
    interrupts = clause.has(end - 1, tag.DASH | tag.CLOSE) and not clause.has(end, tag.BREAK)
    if complete and not interrupts:
        end = len(clause.words)
    elif clause.has(end, tag.COMMA):
        end += 1
    clause.drop(start, end)


def _is_link(clause: Draft, i: int) -> bool:
    return clause.has(i, tag.BREAK | tag.CONJUNCTION) or clause.lower[i] in _LINKS


def _merge_correlate(clause: Draft, correlate: Span, remnant: list[str], wh: int) -> list[str]:
    """Drop the correlate, and return the remnant with its noun: "some *shops*" and "how many" give "how many shops"."""
    own, last = [i for i in clause.places if correlate.start <= i < correlate.end], remnant[-1].lower()
    if not own or last == "else":
        return remnant
    # Its preposition goes too: "*to* someone" and "to whom", "*for* some reason" and "why".
    prepositions = (remnant[0], "for") if wh == phrases.WHY or last == "long" else (remnant[0],)
    has_preposition = correlate.start > 0 and clause.lower[correlate.start - 1] in prepositions
    clause.drop(correlate.start - 1 if has_preposition else correlate.start, correlate.end)
    if wh == phrases.WHICH and len(own) > 2 and clause.lower[own[1]] == "of":  # "one of the games"
        return [*remnant, *(clause.words[i] for i in own[1:])]
    nouns = [i for i in own if _describes_correlate(clause, i, wh)]
    if not nouns or any(clause.lower[i] == "or" for i in own):
        return remnant
    words = [clause.words[i] if clause.tags[i] == tag.NAME else clause.lower[i] for i in nouns]
    article = []
    if clause.lower[own[0]] in ("a", "an"):
        article = ["an" if words[0][:1] in "aeiou" else "a"]
    if last in ("one", "ones"):
        return [*remnant[:-1], *words]
    if last in ("kind", "sort", "type"):
        return [*remnant, "of", *words]
    if last == "much":
        link = ["of"] if article else []  # "how much of a loss"
        if clause.tags[nouns[-1]] == tag.PLURAL:
            link.append("in")  # "how much in damages"
        return [*remnant, *link, *article, *words]
    if wh == phrases.HOW_ADJECTIVE and len(remnant) <= 3:
        return [*remnant, *article, *words]
    return [*remnant, *words] if last in ("many", "which", "whose", "what") else remnant


def _describes_correlate(clause: Draft, i: int, wh: int) -> bool:
    """Whether a word of the correlate says something that the remnant does not: "some *old shops*"."""
    if clause.lower[i] in _QUANTIFIERS or clause.listed(i, lexicon.INDEFINITE_PRONOUNS):
        return False
    if wh in (phrases.HOW_MUCH, phrases.HOW_ADJECTIVE):
        return bool(clause.tags[i] & tag.NOMINAL) and clause.lower[i] not in _MEASURES
    return bool(clause.tags[i] & (tag.NOMINAL | tag.ADJECTIVE))


def _declarative(clause: Draft, denied: bool) -> list[str]:
    """The words in the order of a statement, negated if they answer "why not" and are not already."""
    clause.trim()
    places = [i for i in clause.places if not clause.has(i, tag.QUOTE)]
    if not places:
        return []
    words, first = {i: clause.words[i] for i in places}, places[0]
    keeps_capital = clause.has(first, tag.NAME) or words[first] == "I" or words[first][1:2].isupper()
    if not keeps_capital:
        words[first] = clause.lower[first]
    verb = clause.first(tag.FINITE)
    auxiliary = verb is not None and _is_auxiliary(clause, verb)
    subject = next((i for i in places if clause.relations[i] & rel.ANY_SUBJECT), None)
    asks = "?" in clause.words[places[-1] :]
    if subject is not None and asks and auxiliary and verb == first:
        places = _uninverted(clause, places, subject)
    elif subject is not None and (comma := _after_opening_adverbial(clause, first)):
        places = [*(i for i in places if i > comma), *(i for i in places if i < comma)]  # "if it rains, we stay"
    elif _is_imperative(clause, first):
        words[first] = f"you should {words[first]}"
    if denied and verb is not None and not any(clause.listed(i, lexicon.NEGATION) for i in places):
        words[verb] = f"{words[verb]} not" if auxiliary else _negated(clause.lower[verb], clause.sentence.lemma(verb))
    return [words[i] for i in places]


def _is_auxiliary(clause: Draft, verb: int) -> bool:
    return clause.has(verb, tag.MODAL) or clause.sentence.lemma(verb) == "be" or clause.relations[verb] == rel.AUXILIARY


def _is_imperative(clause: Draft, first: int) -> bool:
    """ "pay cash", "never pay cash"."""
    return clause.has(first + 1 if clause.lower[first] in ("never", "always", "just") else first, tag.BASE)


def _uninverted(clause: Draft, places: list[int], subject: int) -> list[int]:
    """ "has the train left" becomes "the train has left"."""
    size = 2 if clause.lower[places[1]] == "n't" else 1
    auxiliary, rest = places[:size], places[size:]
    return [*(i for i in rest if i <= subject), *auxiliary, *(i for i in rest if i > subject)]


def _after_opening_adverbial(clause: Draft, first: int) -> int | None:
    """The comma that ends it, if the clause has no other."""
    commas = [i for i in clause.places if clause.tags[i] == tag.COMMA]
    if len(commas) != 1 or not clause.has(first, tag.PREPOSITION | tag.ADVERB | tag.WH):
        return None
    (comma,) = commas
    return comma if clause.has(comma + 1, tag.NOUN_PHRASE) and clause.first(tag.FINITE, comma) else None


def _negated(verb: str, lemma: str) -> str:
    if verb == lemma and verb not in _SAME_IN_THE_PAST:
        return f"do not {lemma}"
    return f"does not {lemma}" if verb.endswith("s") else f"did not {lemma}"
