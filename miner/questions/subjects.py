"""This step supplies the subject that a command or a verb phrase lacks, or makes it an infinitive."""

from collections.abc import Iterator
from itertools import takewhile

from miner.detection import phrases
from miner.questions import verbs
from miner.questions.draft import Decider, Draft, Option
from miner.questions.source import Source
from miner.questions.words import (
    EDGE,
    Phrase,
    Word,
    added,
    agreeing_pronoun,
    at,
    definite,
    first_of,
    has,
    mentions,
    uncapitalized,
)
from miner.syntax import rel, tag

_PRONOUNS = ("I", "you", "we", "they", "it", "he", "she")
_SUBJECT_FORMS = {"me": "I", "us": "we", "him": "he", "her": "she", "them": "they"}
_PERSONS = _SUBJECT_FORMS | {pronoun.lower(): pronoun for pronoun in _PRONOUNS}
_PERSONS |= {"my": "I", "your": "you", "our": "we", "their": "they", "its": "it", "his": "he"}
_TO_ADDRESSEE = {"me": "you", "my": "your"}
_SHIFTS = {
    "i": _TO_ADDRESSEE | {"your": "my", "yourself": "myself"},
    "we": _TO_ADDRESSEE | {"your": "our", "yourselves": "ourselves"},
}
# What a verb or a noun implies about the subject and the modal of its complement: "*promised* to go" and "will go".
_CONTROL = {
    word: kind
    for kind, words in {
        "promise": "promise vow pledge swear undertake threaten offer commit commitment committed threat",
        "plan": "plan intend intention aim hope expect agree prepare prepared set due likely ready readiness poised",
        "wish": "want like love wish need try decide struggle long desire",
        "order": "tell ask order instruct urge require direct oblige advise beg warn say remind bid force pressure",
        "idea": "suggest recommend propose proposal consider talk think hint favour favor weigh call speak idea",
    }.items()
    for word in words.split()
}
_CONTROL_REACH = 5  # words before the antecedent
_TELLING = set("say tell reveal specify indicate explain announce disclose state mention spell show add".split())
_MAX_SUBJECT = 5  # words


def as_subject(phrase: Phrase) -> Phrase:
    """Return a noun phrase as it stands in a subject: a lone "me" becomes "I"."""
    is_object = len(phrase) == 1 and phrase[0].lower in _SUBJECT_FORMS
    return [phrase[0].respelled(_SUBJECT_FORMS[phrase[0].lower], tag.PRONOUN)] if is_object else phrase


def infinitive(clause: Phrase, k: int) -> Phrase:
    """Reduce the clause to an infinitive: "she has fought it" becomes "to fight it"."""
    while verbs.is_auxiliary(clause, k) and at(clause, verbs.after_adverbs(clause, k + 1)).tag & tag.VERB:
        if clause[k].lemma == "be" and clause[verbs.after_adverbs(clause, k + 1)].tag == tag.PARTICIPLE:
            break
        clause, k = clause[:k] + clause[k + 1 :], verbs.after_adverbs(clause, k + 1) - 1
    start = verbs.before_adverbs(clause, k)
    rest = verbs.with_conjuncts(clause, k, verbs.bare(clause[k]))[start:]
    if rest[0].lower in verbs.NEGATORS:
        return [rest[0].respelled("not"), added("to", tag.TO), *rest[1:]]
    return [added("to", tag.TO), *rest]


def supply_subject(source: Source, draft: Draft, decide: Decider) -> Draft:
    """Decide on a pronoun, a noun phrase from the text, or none: "why *I* should pay", "how *to* pay", "who paid"."""
    clause, k = draft.clause, draft.verb
    if k < 0 or verbs.before_adverbs(clause, k) > 0:
        return draft
    if [word.lower for word in source.before[:2]] in (["'s", "let"], ["us", "let"]):
        return _with_subject(draft, [added("we", tag.PRONOUN)])
    options, is_finite = [*_with_pronouns(source, draft), *_with_nouns(source, draft)], clause[k].tag & tag.FINITE
    if clause[k].lemma == "be" and at(clause, k + 1).tag != tag.PRONOUN:
        options.append(_with_subject(draft, [added("there", tag.PRONOUN)]).option("there"))
    if not is_finite and source.wh != phrases.WHY:
        options.append(draft.with_clause(infinitive(clause, k)).option("infinitive"))
    if is_finite and source.wh not in phrases.ADVERBS and not source.correlate:
        options.append(draft.option("remnant", first=source.remnant[0].tag_name))
    return _shift_pronouns(source, decide("subject", options, **predicate_cues(source, draft)), decide)


def _with_subject(draft: Draft, subject: Phrase) -> Draft:
    return draft.with_clause([*subject, *draft.clause], draft.verb + len(subject))


def _controllers(source: Source) -> dict[str, Word]:
    """Return the words before the antecedent that its subject may stand for, by their role. A missing one is EDGE."""
    subjects = [word for word in source.before if word.relation & rel.SUBJECT and word.tag & tag.NOUN_PHRASE]
    nearest = first_of([word for word in source.before[:2] if word.lemma not in _CONTROL], tag.NOMINAL | tag.PRONOUN)
    return {"subject": at(subjects, 0), "first subject": at(subjects, len(subjects) - 1), "object": nearest}


def _with_pronouns(source: Source, draft: Draft) -> Iterator[Option]:
    controllers = _controllers(source)
    persons = {role: _PERSONS.get(word.lower) for role, word in controllers.items()}
    mentioned = [_PERSONS[word.lower] for word in [*source.before, *source.sluice_sentence] if word.lower in _PERSONS]
    within = [word for word in draft.clause if word.lower in _PERSONS]
    for pronoun in _PRONOUNS:
        agreed = verbs.agreeing(draft.clause, draft.verb, agreeing_pronoun([added(pronoun, tag.PRONOUN)]))
        yield _with_subject(draft, [added(pronoun, tag.PRONOUN)]).option(
            "pronoun",
            word=pronoun,
            stands_for=(pronoun, controllers["subject"].tag_name),
            is_subject=pronoun == persons["subject"],
            is_first_subject=pronoun == persons["first subject"],
            is_object=pronoun == persons["object"],
            is_controller=pronoun == persons["subject" if controllers["object"] is EDGE else "object"],
            is_asker=pronoun == _PERSONS.get(source.sluice_subject.lower),
            is_nearest=mentioned[:1] == [pronoun],
            occurs=pronoun in mentioned,
            agrees=agreed == draft.clause,
            recurs_as=next((word.lower for word in within if _PERSONS[word.lower] == pronoun), None),
        )


def _with_nouns(source: Source, draft: Draft) -> Iterator[Option]:
    for role, head in _controllers(source).items():
        if head.tag & tag.NOMINAL:
            phrase = definite(uncapitalized(_noun_phrase(source.sentence, head)))
            yield _with_subject(draft, phrase).option("noun", role=role, tag=head.tag_name)


def _noun_phrase(sentence: Phrase, head: Word) -> Phrase:
    """Return a noun with the determiner and the modifiers before it."""
    earlier = reversed(sentence[max(head.position - _MAX_SUBJECT + 1, 0) : head.position])
    is_part = rel.MODIFIER | rel.DETERMINER | rel.CASE
    modifiers = takewhile(lambda word: word.relation & is_part and word.tag & tag.NOUN_PHRASE, earlier)
    return [*list(modifiers)[::-1], head]


def _shift_pronouns(source: Source, draft: Draft, decide: Decider) -> Draft:
    """Decide whether a command is told from its hearer's side: "Move your van" and "why I should move *my* van"."""
    shifts, verb = _SHIFTS.get(draft.clause[0].lower, {}), at(draft.clause, draft.verb)
    shifted = [word for word in draft.clause if word.lower in shifts]
    if not shifted or verb.lower != verb.lemma:
        return draft
    clause = [word.respelled(shifts[word.lower]) if word in shifted else word for word in draft.clause]
    options = [draft.with_clause(clause, draft.verb).option("shift", first=shifted[0].lower)]
    if not mentions(shifted, {"me"}):  # Nobody says "why I should pay me".
        options.append(draft.option("keep"))
    return decide("pronouns", options, kind=source.kind, opens_sentence=not source.before)


def predicate_cues(source: Source, draft: Draft) -> dict[str, object]:
    """Return what bears on a verb's subject and form: the verb, the one that embeds it, and who is asking."""
    verb, matrix = draft.clause[draft.verb], first_of(source.before, tag.FINITE)
    asking = first_of(source.sluice_sentence[: source.window.site.start][::-1], tag.FINITE)
    form = "copula" if verb.position < 0 else at(source.antecedent, 0).tag_name
    control = next((_CONTROL[word.lemma] for word in source.before[:_CONTROL_REACH] if word.lemma in _CONTROL), None)
    return {
        "control": control,
        "control_and_governor": (control, source.governor.lemma in _TELLING),
        "control_and_tense": (control, verbs.tense_of(matrix), verbs.tense_of(asking)),
        "alternative": (mentions(source.sentence[source.pieces[-1].end :][:2], {"or"}), source.wh_name),
        "kind": source.kind,
        "wh": source.wh_name,
        "sluice": (source.kind, source.wh_name),
        "governor": source.governor.lemma,
        "asked": source.is_asked,
        "form": form,
        "form_and_sluice": (form, source.kind, source.wh_name),
        "after": (form, at(source.before, 0).kind),
        "verb": (verb.lower if verbs.may_be_auxiliary(verb) else verb.tag_name, at(draft.clause, draft.verb + 1).kind),
        "matrix": first_of(source.before, tag.VERB).lemma,
        "matrix_tense": (form, matrix.lower if matrix.tag == tag.MODAL else verbs.tense_of(matrix)),
        "sluice_tense": (form, verbs.tense_of(asking)),
        "asker": (form, source.sluice_subject.kind),
        "quoted": (form, has(source.sentence, tag.QUOTE)),
    }
