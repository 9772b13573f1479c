"""Turning an antecedent into a statement: from a question, a command or a phrase, and into its negative."""

from miner.antecedents.draft import Draft
from miner.detection.phrases import HOW, WHY
from miner.syntax import lexicon, rel, tag
from miner.syntax.clauses import subtree_spans
from miner.syntax.inflection import form_of

_IN_FULL = {
    "'s": "is",
    "'re": "are",
    "'m": "am",
    "'ve": "have",
    "'ll": "will",
    "'d": "would",
    "ca": "can",
    "wo": "will",
}
_AUXILIARIES = set("do does did is are was were am has have had 's 're 'm 've".split())
_OBJECTS = {"me", "us", "'s", "him", "her", "them"}  # which parsers take for subjects in "let *me* go"
_ONLY_ASKED = {"any", "anyone", "anybody", "anything", "anywhere"}
_BEFORE_COMMANDS = {"never", "always", "just", "now", "then"}


def is_negative(clause: Draft) -> bool:
    return any(clause.listed(i, lexicon.NEGATION) for i in clause.places)


def _in_full(clause: Draft, i: int) -> str:
    """ "he *'s* here" has "is", and "he *'s* sold it" "has"."""
    verb = clause.first(tag.VERB, i + 1)
    if verb is not None and clause.has(verb, tag.PARTICIPLE):
        is_active = clause.lower[verb] in ("been", "got", "gone") or clause.has(verb + 1, tag.NOUN_PHRASE)
        if clause.lower[i] == "'d" or (clause.lower[i] == "'s" and is_active):
            return "had" if clause.lower[i] == "'d" else "has"
    return _IN_FULL.get(clause.lower[i], clause.words[i])


def _is_auxiliary(clause: Draft, i: int) -> bool:
    return clause.has(i, tag.MODAL) or clause.lower[i] in _AUXILIARIES


def uninvert(clause: Draft) -> bool:
    """ "has the train left" becomes "the train has left", and "did it leave" "it left". Says whether it was so."""
    if len(clause.places) < 2 or not _is_auxiliary(clause, clause.places[0]):
        return False
    size = 2 if clause.lower[clause.places[1]] in ("n't", "not") else 1
    auxiliary, rest = clause.places[:size], clause.places[size:]
    if not rest or not (clause.has(rest[0], tag.NOUN_PHRASE) or clause.lower[rest[0]] == "there"):
        return False
    asks = "?" in clause.words[rest[-1] :] or clause.relations[rest[0]] & rel.ANY_SUBJECT
    if not asks and not any(clause.relations[i] & rel.ANY_SUBJECT for i in rest[:4]):
        return False
    end = _subject_end(clause, rest)
    subject, rest = [i for i in rest if i < end], [i for i in rest if i >= end]
    tense, verb = clause.lower[auxiliary[0]], clause.first(tag.VERB, end)
    is_bare_do = size == 1 and tense in ("do", "does", "did") and "not" not in clause.lower[end : end + 1]
    if is_bare_do and verb is not None:
        lemma = clause.sentence.lemma(verb)
        clause.words[verb] = lemma if tense == "do" else form_of(lemma, "VBD" if tense == "did" else "VBZ")
        clause.tags[verb], auxiliary = tag.TENSED, []
    elif size == 1:
        clause.words[auxiliary[0]] = _in_full(clause, auxiliary[0])
    clause.places = [*subject, *auxiliary, *rest]
    return True


def _subject_end(clause: Draft, rest: list[int]) -> int:
    subject = next((i for i in rest if clause.relations[i] & rel.ANY_SUBJECT), None)
    verb = clause.first(tag.VERB, rest[0] + 1)
    if clause.has(rest[0], tag.PRONOUN) or clause.lower[rest[0]] == "there":
        return rest[0] + 1
    if subject is None or (verb is not None and verb < subject):
        return rest[-1] + 1 if verb is None else verb
    return int(subtree_spans(clause.sentence.tokens)[subject]["end"])


def lacks_subject(clause: Draft) -> bool:
    """It opens with its verb: "never *pay* cash", "*to* help", "*left* early"."""
    opening = next((i for i in clause.places if clause.lower[i] not in _BEFORE_COMMANDS), None)
    return clause.has(opening, tag.VERB | tag.TO) and not clause.relations[opening or 0] & rel.MODIFIER


def supply_subject(clause: Draft, addressee: str, wh: int) -> None:
    """ "*I should* pay", "how *to* pay", "*she* paid"."""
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
    else:
        _as_modal(clause, verb, f"{_understood_subject(clause, first) or 'they'} should {clause.sentence.lemma(verb)}")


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


def negate(clause: Draft, is_fact: bool) -> None:
    """What "why not" asks of a positive clause: "it *did not* rain" of a denied fact, else "we *should not* go"."""
    verb = clause.first(tag.FINITE)
    if verb is None or is_negative(clause):
        return
    word, lemma = _in_full(clause, verb), clause.sentence.lemma(verb)
    if " should" in word:
        clause.words[verb] = word.replace(" should", " should not")
    elif clause.lower[verb] in ("will", "'ll") and not is_fact:
        clause.words[verb] = "should not"
    elif clause.has(verb, tag.MODAL) or (is_fact and lemma == "be") or clause.relations[verb] == rel.AUXILIARY:
        clause.words[verb] = f"{word} not"
    elif not is_fact:
        clause.words[verb] = f"should not {lemma}"
    else:
        do = "does" if word == form_of(lemma, "VBZ") else "did" if word == form_of(lemma, "VBD") else "do"
        clause.words[verb] = f"{do} not {lemma}"


def affirm(clause: Draft) -> None:
    """Of what was a question: "he *ever* saw *anyone*" becomes "he saw someone"."""
    if not is_negative(clause):
        clause.places = [i for i in clause.places if clause.lower[i] != "ever"]
        for i in clause.places:
            if clause.lower[i] in _ONLY_ASKED:
                clause.words[i] = clause.lower[i].replace("any", "some")


def spell_out_clitic(clause: Draft) -> None:
    """One that has lost its subject or what follows it: "who *'s* there", "how strong she *'s*"."""
    for i in clause.places[:1] + clause.places[-1:]:
        if clause.lower[i].startswith("'") and clause.has(i, tag.VERB):
            clause.words[i] = _in_full(clause, i)


def postpone_adverbial(clause: Draft) -> None:
    """ "if it rains, we stay" becomes "we stay if it rains"."""
    commas = [i for i in clause.places if clause.tags[i] == tag.COMMA]
    if len(commas) == 1 and clause.has(clause.places[0], tag.PREPOSITION | tag.ADVERB | tag.WH):
        (comma,) = commas
        if clause.has(comma + 1, tag.NOUN_PHRASE) and clause.first(tag.FINITE, comma):
            clause.places = [*(i for i in clause.places if i > comma), *(i for i in clause.places if i < comma)]
