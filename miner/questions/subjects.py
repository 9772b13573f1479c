"""These rules supply a subject to a command or a verb phrase, and make a verb agree with a new subject."""

from itertools import takewhile

from miner.detection.phrases import HOW, WHY
from miner.questions.draft import ClauseDraft
from miner.syntax import rel, tag
from miner.syntax.inflection import form_of

_OBJECTS = {"me", "us", "'s", "him", "her", "them"}  # Parsers take these for subjects in "let *me* go".
_BEFORE_COMMANDS = {"never", "always", "just", "now", "then"}
_SUBJECT_FORMS = {"me": "I", "us": "we", "him": "he", "her": "she", "them": "they"}
_PLURAL_OPENERS = {"we", "us", "you", "they", "them", "these", "those", "both"}
_FIRST_PERSON_FORMS = {"is": "am", "has": "have"}
_PLURAL_FORMS = {"is": "are", "was": "were", "has": "have"}
_SINGULAR_FORMS = {"are": "is", "'re": "is", "am": "is", "'m": "is", "were": "was", "'ve": "has"}
_FORMS_OF_BE = {"I": "am", "we": "are", "you": "are", "they": "are"}


def lacks_subject(clause: ClauseDraft) -> bool:
    """Return whether the clause opens with its verb: "never *pay* cash", "*to* help", "*left* early"."""
    opening = next((i for i in clause.indices if clause.lower[i] not in _BEFORE_COMMANDS), None)
    return clause.has_tag(opening, tag.VERB | tag.TO) and not clause.relations[opening or 0] & rel.MODIFIER


def supply_subject(clause: ClauseDraft, addressee: str, wh: int, is_why_not: bool) -> None:
    """Add a subject, an auxiliary or "to": "*I should* pay", "how *to* pay", "*she* paid", "*she was* paying"."""
    first, verb = clause.indices[0], clause.find(tag.VERB)
    if verb is None or (clause.has_tag(first, tag.TO) and wh != WHY):
        return
    if clause.has_tag(first, tag.TO):
        clause.drop(first, first + 1)
        first = clause.indices[0]
    next_word = clause.lower[verb + 1 : verb + 2]
    if clause.lower[verb] == "let" and next_word in (["'s"], ["us"]) and verb + 1 in clause.indices:
        _set_modal(clause, verb, "we should")
        clause.drop(verb + 1, verb + 2)
    elif clause.lower[verb] == "do" and next_word in (["n't"], ["not"]):
        _set_modal(clause, verb, f"{addressee} should")
        clause.words[verb + 1] = "not"
    elif wh == HOW and not clause.has_tag(verb, tag.FINITE):
        clause.words[verb] = f"to {clause.sentence.lemma(verb)}"
    elif clause.has_tag(verb, tag.BASE):
        _set_modal(clause, first, f"{_understood_subject(clause, first) or addressee} should {clause.words[first]}")
    elif not clause.has_tag(verb, tag.GERUND):
        clause.words[first] = f"{_understood_subject(clause, first) or 'it'} {clause.words[first]}"
    elif is_why_not or (first and clause.tags[first - 1] == tag.PREPOSITION):  # "in favour of *paying*"
        _set_modal(clause, verb, f"{_understood_subject(clause, first) or 'they'} should {clause.sentence.lemma(verb)}")
    else:
        subject = _understood_subject(clause, first) or "they"
        clause.words[first] = f"{subject} {form_of_be(clause, subject)} {clause.words[first]}"


def make_infinitive(clause: ClauseDraft) -> None:
    """Reduce the clause to an infinitive: "she has fought it" becomes "to fight it"."""
    verb = next((i for i in clause.indices if clause.tags[i] & tag.VERB and clause.relations[i] != rel.AUXILIARY), None)
    if verb is not None:
        clause.drop(0, verb)
        clause.words[verb], clause.tags[verb] = f"to {clause.sentence.lemma(verb).lower()}", tag.BASE


def form_of_be(clause: ClauseDraft, subject: str) -> str:
    """Return the form of "be" for the subject, in the tense of the last tensed verb before the clause."""
    verb = next((i for i in reversed(range(clause.indices[0])) if clause.tags[i] == tag.TENSED), None)
    if verb is not None and clause.lower[verb] in ("were", form_of(clause.sentence.lemma(verb), "VBD")):
        return "were" if _FORMS_OF_BE.get(subject) == "are" else "was"
    return _FORMS_OF_BE.get(subject, "is")


def _set_modal(clause: ClauseDraft, i: int, words: str) -> None:
    clause.words[i], clause.tags[i] = words, tag.MODAL


def _understood_subject(clause: ClauseDraft, before: int) -> str | None:
    """Return the nearest earlier subject in the sentence that is a pronoun or a name."""
    for i in reversed(range(before)):
        is_subject = clause.relations[i] & rel.SUBJECT and clause.lower[i] not in _OBJECTS
        if is_subject and clause.tags[i] & (tag.PRONOUN | tag.NAME):
            return clause.words[i] if clause.tags[i] == tag.NAME or clause.words[i] == "I" else clause.lower[i]
    return None


def agreeing_pronoun(phrase: ClauseDraft) -> str:
    """Return "I", "they" or "it", whichever takes the same verb forms as a noun phrase."""
    core = list(takewhile(lambda i: not phrase.has_tag(i, tag.PREPOSITION | tag.WH), phrase.indices))
    is_conjoined = any(phrase.lower[i] == "and" and phrase.has_tag(i - 1, tag.NOMINAL | tag.PRONOUN) for i in core)
    nouns = [i for i in takewhile(lambda i: not phrase.has_tag(i, tag.BREAK), core) if phrase.has_tag(i, tag.NOMINAL)]
    opener = phrase.lower[phrase.indices[0]]
    if is_conjoined or opener in _PLURAL_OPENERS or (nouns and phrase.has_tag(nouns[-1], tag.PLURAL)):
        return "they"
    return "I" if opener in ("i", "me") else "it"


def as_subject(words: list[str]) -> list[str]:
    """Return a noun phrase's words as they stand in a subject: a lone "me" becomes "I"."""
    return [_SUBJECT_FORMS.get(words[0].lower(), words[0])] if len(words) == 1 else words


def make_agree(clause: ClauseDraft, verb: int, word: str, pronoun: str) -> None:
    """Make a third-person singular verb agree with "I" or "they". `word` is the verb without any contraction."""
    if pronoun == "it" or not clause.has_tag(verb, tag.TENSED):
        return
    forms, lemma = _FIRST_PERSON_FORMS if pronoun == "I" else _PLURAL_FORMS, clause.sentence.lemma(verb)
    clause.words[verb] = forms.get(word, lemma if word == form_of(lemma, "VBZ") else clause.words[verb])
    if clause.words[verb] == "am" and clause.lower[verb + 1 : verb + 2] == ["n't"]:
        clause.words[verb + 1] = "not"


def make_singular(clause: ClauseDraft, verb: int) -> None:
    word, lemma = clause.words[verb].lower().replace("’", "'"), clause.sentence.lemma(verb)
    is_present = word == lemma != form_of(lemma, "VBD")
    clause.words[verb] = _SINGULAR_FORMS.get(word, form_of(lemma, "VBZ") if is_present else word)
