"""Turning an antecedent into a statement: from a question, and into its negative."""

from miner.questions.draft import Draft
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
_ONLY_ASKED = {"any", "anyone", "anybody", "anything", "anywhere"}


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


def take_auxiliary(clause: Draft) -> None:
    """One that stands just before the antecedent and carries its tense: "why *did* you sell it"."""
    if not clause.has(clause.subject(), tag.NOUN_PHRASE) or clause.places[0] == 0:
        return
    i = clause.places[0] - 1
    if clause.lower[i] in ("did", "does") and clause.heads[i] in clause.places:
        clause.words[i], clause.places = clause.lower[i], [i, *clause.places]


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
    elif _is_going_to(clause, verb) and not is_fact:
        clause.words[verb] = "should not"
        clause.drop(verb + 1, verb + 3)
    elif clause.has(verb, tag.MODAL) or (is_fact and lemma == "be") or clause.relations[verb] == rel.AUXILIARY:
        clause.words[verb] = f"{word} not"
    elif not is_fact:
        clause.words[verb] = f"should not {lemma}"
    else:
        do = "does" if word == form_of(lemma, "VBZ") else "did" if word == form_of(lemma, "VBD") else "do"
        clause.words[verb] = f"{do} not {lemma}"


def _is_going_to(clause: Draft, verb: int) -> bool:
    """ "I *'m* going to sell it", but not "I'm going to Paris"."""
    follows = clause.lower[verb + 1 : verb + 3] in (["going", "to"], ["gon", "na"])
    return follows and _in_full(clause, verb) in ("am", "is", "are") and clause.has(verb + 3, tag.BASE)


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
