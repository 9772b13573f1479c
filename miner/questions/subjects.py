"""An antecedent's subject: supplying one to a command or a verb phrase, and making the verb agree with a new one."""

from miner.detection.phrases import HOW, WHY
from miner.questions.draft import Draft
from miner.syntax import rel, tag
from miner.syntax.inflection import form_of

_OBJECTS = {"me", "us", "'s", "him", "her", "them"}  # which parsers take for subjects in "let *me* go"
_BEFORE_COMMANDS = {"never", "always", "just", "now", "then"}
_PLURAL_FORMS = {"is": "are", "'s": "are", "was": "were"}
_SINGULAR_FORMS = {"are": "is", "'re": "is", "am": "is", "'m": "is", "were": "was", "'ve": "has"}
_FORMS_OF_BE = {"I": "am", "we": "are", "you": "are", "they": "are"}


def lacks_subject(clause: Draft) -> bool:
    """It opens with its verb: "never *pay* cash", "*to* help", "*left* early"."""
    opening = next((i for i in clause.places if clause.lower[i] not in _BEFORE_COMMANDS), None)
    return clause.has(opening, tag.VERB | tag.TO) and not clause.relations[opening or 0] & rel.MODIFIER


def supply_subject(clause: Draft, addressee: str, wh: int, denies: bool) -> None:
    """ "*I should* pay", "how *to* pay", "*she* paid", "*she was* paying"."""
    first, verb = clause.places[0], clause.first(tag.VERB)
    if verb is None or (clause.has(first, tag.TO) and wh != WHY):
        return
    if clause.has(first, tag.TO):
        clause.drop(first, first + 1)
        first = clause.places[0]
    follows = clause.lower[verb + 1 : verb + 2]
    if clause.lower[verb] == "let" and follows in (["'s"], ["us"]) and verb + 1 in clause.places:
        _as_modal(clause, verb, "we should")
        clause.drop(verb + 1, verb + 2)
    elif clause.lower[verb] == "do" and follows in (["n't"], ["not"]):
        _as_modal(clause, verb, f"{addressee} should")
        clause.words[verb + 1] = "not"
    elif wh == HOW and not clause.has(verb, tag.FINITE):
        clause.words[verb] = f"to {clause.sentence.lemma(verb)}"
    elif clause.has(verb, tag.BASE):
        _as_modal(clause, first, f"{_understood_subject(clause, first) or addressee} should {clause.words[first]}")
    elif not clause.has(verb, tag.GERUND):
        clause.words[first] = f"{_understood_subject(clause, first) or 'it'} {clause.words[first]}"
    elif denies or (first and clause.tags[first - 1] == tag.PREPOSITION):  # "in favour of *paying*"
        _as_modal(clause, verb, f"{_understood_subject(clause, first) or 'they'} should {clause.sentence.lemma(verb)}")
    else:
        subject = _understood_subject(clause, first) or "they"
        clause.words[first] = f"{subject} {form_of_be(clause, subject)} {clause.words[first]}"


def make_infinitive(clause: Draft) -> None:
    """ "she has fought it" becomes "to fight it"."""
    verb = next((i for i in clause.places if clause.has(i, tag.VERB) and clause.relations[i] != rel.AUXILIARY), None)
    if verb is not None:
        clause.drop(0, verb)
        clause.words[verb], clause.tags[verb] = f"to {clause.sentence.lemma(verb).lower()}", tag.BASE


def form_of_be(clause: Draft, subject: str) -> str:
    """In the tense of the last tensed verb before the clause."""
    verb = next((i for i in reversed(range(clause.places[0])) if clause.tags[i] == tag.TENSED), None)
    if verb is not None and clause.lower[verb] in ("were", form_of(clause.sentence.lemma(verb), "VBD")):
        return "were" if _FORMS_OF_BE.get(subject) == "are" else "was"
    return _FORMS_OF_BE.get(subject, "is")


def _as_modal(clause: Draft, i: int, words: str) -> None:
    clause.words[i], clause.tags[i] = words, tag.MODAL


def _understood_subject(clause: Draft, before: int) -> str | None:
    """The nearest one earlier in the sentence, if it is a single word."""
    earlier = (
        i for i in reversed(range(before)) if clause.relations[i] & rel.SUBJECT and clause.lower[i] not in _OBJECTS
    )
    subject = next((i for i in earlier if clause.tags[i] & (tag.PRONOUN | tag.NAME)), None)
    if subject is None:
        return None
    return (
        clause.words[subject]
        if clause.tags[subject] == tag.NAME or clause.words[subject] == "I"
        else clause.lower[subject]
    )


def make_plural(clause: Draft, verb: int) -> None:
    word, lemma = clause.lower[verb], clause.sentence.lemma(verb)
    clause.words[verb] = _PLURAL_FORMS.get(word, lemma if word == form_of(lemma, "VBZ") else word)


def make_singular(clause: Draft, verb: int) -> None:
    word, lemma = clause.words[verb].lower().replace("’", "'"), clause.sentence.lemma(verb)
    is_present = word == lemma != form_of(lemma, "VBD")
    clause.words[verb] = _SINGULAR_FORMS.get(word, form_of(lemma, "VBZ") if is_present else word)
