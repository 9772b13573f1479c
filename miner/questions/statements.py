"""These rules turn an antecedent, which may be a question or a noun phrase, into a statement, and negate it."""

from miner.detection import phrases
from miner.questions.draft import ClauseDraft
from miner.questions.subjects import agreeing_pronoun, as_subject, form_of_be
from miner.syntax import lexicon, rel, tag
from miner.syntax.clauses import subtree_spans
from miner.syntax.inflection import form_of

_CLITICS = {"'s": "is", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'d": "would"}
_FULL_FORMS = _CLITICS | {"ca": "can", "wo": "will"}  # Tokenizers split "can't" into "ca" and "n't".
_AUXILIARIES = set("do does did is are was were am has have had 's 're 'm 've".split())
_POLARITY_ITEMS = {"any", "anyone", "anybody", "anything", "anywhere"}
_SUBJECT_REACH = 4  # An inverted subject's head is among this many tokens after the auxiliary.


def _is_negative(clause: ClauseDraft) -> bool:
    return any(clause.is_one_of(i, lexicon.NEGATION) for i in clause.indices)


def full_form(clause: ClauseDraft, i: int) -> str:
    """Return token i with any contraction expanded: "is" for "he *'s* here", and "has" for "he *'s* sold it"."""
    verb = clause.find(tag.VERB, i + 1)
    if verb is not None and clause.has_tag(verb, tag.PARTICIPLE):
        is_active = clause.lower[verb] in ("been", "got", "gone") or clause.has_tag(verb + 1, tag.NOUN_PHRASE)
        if clause.lower[i] == "'d":
            return "had"
        if clause.lower[i] == "'s" and is_active:
            return "has"
    return _FULL_FORMS.get(clause.lower[i], clause.words[i])


def _is_auxiliary(clause: ClauseDraft, i: int) -> bool:
    return clause.has_tag(i, tag.MODAL) or clause.lower[i] in _AUXILIARIES


def include_auxiliary(clause: ClauseDraft) -> None:
    """Add the auxiliary that stands just before the antecedent and carries its tense: "why *did* you sell it"."""
    if not clause.has_tag(clause.subject(), tag.NOUN_PHRASE) or clause.indices[0] == 0:
        return
    i = clause.indices[0] - 1
    if clause.lower[i] in ("did", "does") and clause.heads[i] in clause.indices:
        clause.words[i], clause.indices = clause.lower[i], [i, *clause.indices]


def uninvert(clause: ClauseDraft) -> bool:
    """Undo any subject-auxiliary inversion, and return whether there was one: "did it leave" becomes "it left"."""
    if len(clause.indices) < 2 or not _is_auxiliary(clause, clause.indices[0]):
        return False
    size = 2 if clause.lower[clause.indices[1]] in ("n't", "not") else 1
    auxiliary, rest = clause.indices[:size], clause.indices[size:]
    if not rest or not (clause.has_tag(rest[0], tag.NOUN_PHRASE) or clause.lower[rest[0]] == "there"):
        return False
    is_question = "?" in clause.words[rest[-1] :] or clause.relations[rest[0]] & rel.ANY_SUBJECT
    if not is_question and not any(clause.relations[i] & rel.ANY_SUBJECT for i in rest[:_SUBJECT_REACH]):
        return False
    end = _subject_end(clause, rest)
    subject, rest = [i for i in rest if i < end], [i for i in rest if i >= end]
    tense, verb = clause.lower[auxiliary[0]], clause.find(tag.VERB, end)
    is_bare_do = size == 1 and tense in ("do", "does", "did") and "not" not in clause.lower[end : end + 1]
    if is_bare_do and verb is not None:
        lemma = clause.sentence.lemma(verb)
        clause.words[verb] = lemma if tense == "do" else form_of(lemma, "VBD" if tense == "did" else "VBZ")
        clause.tags[verb], auxiliary = tag.TENSED, []
    elif size == 1:
        clause.words[auxiliary[0]] = full_form(clause, auxiliary[0])
    clause.indices = [*subject, *auxiliary, *rest]
    return True


def _subject_end(clause: ClauseDraft, rest: list[int]) -> int:
    subject = next((i for i in rest if clause.relations[i] & rel.ANY_SUBJECT), None)
    verb = clause.find(tag.VERB, rest[0] + 1)
    if clause.has_tag(rest[0], tag.PRONOUN) or clause.lower[rest[0]] == "there":
        return rest[0] + 1
    if subject is None or (verb is not None and verb < subject):
        return rest[-1] + 1 if verb is None else verb
    return int(subtree_spans(clause.sentence.tokens)[subject]["end"])


def negate(clause: ClauseDraft, is_fact: bool) -> None:
    """Negate a positive clause for "why not": "it *did not* rain" if it is a fact, and else "we *should not* go"."""
    verb = clause.find(tag.FINITE)
    if verb is None or _is_negative(clause):
        return
    word, lemma = full_form(clause, verb), clause.sentence.lemma(verb)
    if " should" in word:
        clause.words[verb] = word.replace(" should", " should not")
    elif clause.lower[verb] in ("will", "'ll") and not is_fact:
        clause.words[verb] = "should not"
    elif _is_going_to(clause, verb) and not is_fact:
        clause.words[verb] = "should not"
        clause.drop(verb + 1, verb + 3)
    elif clause.has_tag(verb, tag.MODAL) or (is_fact and lemma == "be") or clause.relations[verb] == rel.AUXILIARY:
        clause.words[verb] = f"{word} not"
    elif not is_fact:
        clause.words[verb] = f"should not {lemma}"
    else:
        do = "does" if word == form_of(lemma, "VBZ") else "did" if word == form_of(lemma, "VBD") else "do"
        clause.words[verb] = f"{do} not {lemma}"


def _is_going_to(clause: ClauseDraft, verb: int) -> bool:
    """Accept the future in "I *'m* going to sell it", but not the motion in "I'm going to Paris"."""
    follows = clause.lower[verb + 1 : verb + 3] in (["going", "to"], ["gon", "na"])
    return follows and full_form(clause, verb) in ("am", "is", "are") and clause.has_tag(verb + 3, tag.BASE)


def drop_polarity_items(clause: ClauseDraft) -> None:
    """Remove the polarity items that a question licensed: "he *ever* saw *anyone*" becomes "he saw someone"."""
    if not _is_negative(clause):
        clause.indices = [i for i in clause.indices if clause.lower[i] != "ever"]
        for i in clause.indices:
            if clause.lower[i] in _POLARITY_ITEMS:
                clause.words[i] = clause.lower[i].replace("any", "some")


def spell_out_clitic(clause: ClauseDraft) -> None:
    """Expand a clitic that has lost its host or its complement: "who *'s* there", "how strong she *'s*"."""
    for i in clause.indices[:1] + clause.indices[-1:]:
        if clause.lower[i].startswith("'") and clause.has_tag(i, tag.VERB):
            clause.words[i] = full_form(clause, i)


def postpone_adverbial(clause: ClauseDraft) -> None:
    """Move a fronted adverbial to the end: "if it rains, we stay" becomes "we stay if it rains"."""
    commas = [i for i in clause.indices if clause.tags[i] == tag.COMMA]
    if len(commas) == 1 and clause.has_tag(clause.indices[0], tag.PREPOSITION | tag.ADVERB | tag.WH):
        (comma,) = commas
        if clause.has_tag(comma + 1, tag.NOUN_PHRASE) and clause.find(tag.FINITE, comma):
            clause.indices = [*(i for i in clause.indices if i > comma), *(i for i in clause.indices if i < comma)]


def unrelativize(clause: ClauseDraft) -> None:
    """Turn a relative clause into a main one: "a brother who lives abroad" becomes "the brother lives abroad"."""
    verb = clause.find(tag.VERB)
    if verb is None or clause.count(tag.FINITE) != 1 or not clause.has_tag(verb - 2, tag.NOMINAL):
        return
    if clause.lower[verb - 1] in ("who", "that", "which"):
        clause.drop(verb - 1, verb)
        _make_definite(clause)


def with_copula(clause: ClauseDraft, wh_type: int) -> list[str]:
    """Return the clause's words, with a copula if they are a fragment without a verb. This may change "a" to "the".

    Examples are "how much the prize *is*", "why *there is* a queue" and "why *it is* so cold".
    """
    if clause.find(tag.VERB) is not None or (clause.subject() is not None and len(clause.indices) > 3):
        return clause.remaining_words()
    if not _can_be_subject(clause) or (wh_type == phrases.WHY and clause.find(tag.NOMINAL) is None):
        return ["it", "is", *clause.remaining_words()]
    be = form_of_be(clause, agreeing_pronoun(clause))
    if wh_type == phrases.WHY:
        return ["there", be, *clause.remaining_words()]
    _make_definite(clause)
    return [*as_subject(clause.remaining_words()), be]


def _can_be_subject(clause: ClauseDraft) -> bool:
    """Accept "the prize", "you" and "those two", but not "so cold" or "in Ohio"."""
    if not clause.indices or not clause.has_tag(clause.indices[0], tag.NOUN_PHRASE):
        return False
    return clause.find(tag.NOMINAL | tag.PRONOUN) is not None or agreeing_pronoun(clause) == "they"


def _make_definite(clause: ClauseDraft) -> None:
    if clause.lower[clause.indices[0]] in ("a", "an", "another"):
        clause.words[clause.indices[0]] = "the"
