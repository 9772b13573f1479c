"""These steps turn an antecedent that is a WH-question into a statement: "What did he lose?" gives "he lost it"."""

from collections.abc import Iterator

from miner.detection import phrases
from miner.questions import answers, verbs
from miner.questions.draft import Decider, Draft, Option
from miner.questions.inversion import uninvert
from miner.questions.source import Source
from miner.questions.subjects import as_subject
from miner.questions.words import PREPOSITION, WH_FORMS, Phrase, added, agreeing_pronoun, at, count, has, uncapitalized
from miner.syntax import tag

_WH_REACH = 7  # words in a WH-phrase
_MAX_GAPS = 6
_PLACEHOLDER = added("it", tag.PRONOUN)
_ADVERBS = {"where": "there", "when": "then", "how": "that way", "why": ""}
_OPENS_CLAUSE = tag.VERB | tag.TO | tag.DETERMINER | tag.POSSESSIVE | tag.NAME


def with_question_words(source: Source, clause: Phrase) -> Phrase:
    """Add the WH-phrase and the auxiliary that open the antecedent's question: "*what did* you sell, and why?"."""
    size = _auxiliary_size(source.before, clause)
    if not has(clause[:1], tag.VERB & ~tag.FINITE | tag.WH):
        size += _wh_phrase_size(source.before[size:])
    return [*uncapitalized(source.before[:size][::-1]), *clause]


def _auxiliary_size(before: Phrase, clause: Phrase) -> int:
    """Count the words of an inverted auxiliary that a clause lacks. `before` has the nearest word first."""
    size = 2 if at(before, 0).lower in verbs.NEGATORS else 1
    auxiliary = at(before, size - 1)
    is_initial = at(before, size).tag & (tag.BREAK | tag.CONJUNCTION | tag.WH) or auxiliary.lemma == "do"
    is_copula = auxiliary.lemma in ("be", "have") and has(clause, tag.TENSED)
    is_inverted = verbs.may_be_auxiliary(auxiliary) and is_initial and at(clause, 0).tag & tag.NOUN_PHRASE
    return size if is_inverted and not is_copula else 0


def _wh_phrase_size(before: Phrase) -> int:
    """Count the words of an interrogative phrase that ends with before[0]. A relative pronoun does not count."""
    k = next((k for k, word in enumerate(before[:_WH_REACH]) if word.lower in WH_FORMS), -1)
    if k < 0 or before[k].lower in ("why", "when"):
        return 0
    if k == 0:
        head = at(before, 2 if at(before, 1).tag == tag.COMMA else 1)
        return 0 if head.tag & tag.NOMINAL else 1
    is_phrase = not has(before[:k], tag.FINITE | tag.BREAK | tag.PRONOUN | tag.TO | tag.CONJUNCTION)
    return k + 1 if is_phrase and before[k].lower in ("what", "which", "whose", "how") else 0


def as_statement(source: Source, draft: Draft, decide: Decider) -> Draft:
    """Undo any inversion, and put an anaphor or the question's answer where its WH-phrase belongs."""
    clause = draft.clause
    if not _may_be_wh_question(source, clause):
        return uninvert(source, draft, decide, [])
    options = [draft.option("keep", finite=min(count(clause, tag.FINITE), 3)), *_without_wh_phrase(draft)]
    place = {
        "first": clause[0].lower,
        "after": at(source.before, 0).tag_name,
        "correlate": source.is_correlate(clause[0]),
    }
    draft = decide("WH-phrase", options, kind=source.kind, wh=source.wh_name, asked=source.is_asked, **place)
    wh_phrase = [word for word in clause if word not in draft.clause]
    if wh_phrase and draft.clause[0] != _PLACEHOLDER:
        draft = _place_gap(source, uninvert(source, draft, decide, wh_phrase), decide, wh_phrase)
    return _fill_gap(source, draft, decide, wh_phrase) if _PLACEHOLDER in draft.clause else draft


def _may_be_wh_question(source: Source, clause: Phrase) -> bool:
    """Accept a clause that opens with a WH-word, except the "when" of "when it rains, we stay"."""
    if len(clause) < 2 or clause[0].lower != "when":
        return len(clause) >= 2 and clause[0].lower in WH_FORMS
    is_embedded = at(source.before, 0).tag & (tag.VERB | tag.PREPOSITION) and count(clause, tag.FINITE) <= 1
    return bool(is_embedded) or verbs.may_be_auxiliary(clause[1])


def _without_wh_phrase(draft: Draft) -> Iterator[Option]:
    """Remove the opening WH-phrase. Either it leaves a gap further on, or a placeholder becomes the subject."""
    clause = draft.clause
    for number, end in enumerate(_wh_phrase_ends(clause)):
        rest = clause[end:]
        traits = {
            "number": number,
            "between": (clause[end - 1].tag_name, rest[0].kind),
            "before": (rest[0].kind, at(rest, 1).kind),
            "finite": (min(count(rest, tag.FINITE), 2), rest[0].tag_name),
        }
        yield draft.with_clause(rest).option("gap", **traits)
        if at(rest, verbs.after_adverbs(rest, 0)).tag & tag.VERB:
            yield draft.with_clause([_PLACEHOLDER, *rest]).option("subject", **traits)


def _wh_phrase_ends(clause: Phrase) -> Iterator[int]:
    """Yield where the opening WH-phrase may end. Taggers are unsure in "what *media player* do you use"."""
    for end, word in enumerate(clause[1 : _WH_REACH + 1], 1):
        is_certain = verbs.may_be_auxiliary(word) or (word.tag == tag.PRONOUN and clause[end - 1].lower != "of")
        if is_certain or word.tag & _OPENS_CLAUSE or end == 1:
            yield end
        if is_certain or clause[0].lower in ("why", "when", "where", "whom"):
            return


def _place_gap(source: Source, draft: Draft, decide: Decider, wh_phrase: Phrase) -> Draft:
    """Decide after which verb or preposition the WH-phrase belongs, or that nothing stands for it."""
    clause = draft.clause
    if any(map(source.is_correlate, wh_phrase)):
        return draft
    takes_object = tag.VERB | PREPOSITION | tag.PARTICLE
    places = [k for k in range(1, len(clause)) if clause[k - 1].tag & takes_object and clause[k].tag != tag.BASE]
    options = [
        draft.with_clause([*clause[:k], _PLACEHOLDER, *clause[k:]]).option(
            "gap",
            after=clause[k - 1].kind,
            head=clause[k - 1].lemma,
            before=at(clause, k).kind,
            between=(clause[k - 1].tag_name, at(clause, k).tag_name),
        )
        for k in [len(clause), *places[:_MAX_GAPS]]
    ]
    if not _short_answer(source, clause, wh_phrase):
        options.append(draft.option("none"))
    return decide("gap", options, **_gap_cues(source, wh_phrase))


def _gap_cues(source: Source, wh_phrase: Phrase) -> dict[str, object]:
    first, second, last = wh_phrase[0].lower, at(wh_phrase, 1).lower, wh_phrase[-1].tag_name
    return {"wh": source.wh_name, "first": first, "second": second, "phrase": (first, last)}


def _short_answer(source: Source, clause: Phrase, wh_phrase: Phrase) -> Phrase:
    n = source.pieces[0].sentence
    wh = phrases.wh_type(source.window.sentences[n].tokens, wh_phrase[0].position)
    return answers.short_answer(clause, answers.answer_to(source.window, n), wh)


def _fill_gap(source: Source, draft: Draft, decide: Decider, wh_phrase: Phrase) -> Draft:
    """Replace the placeholder with the question's answer, or decide on an anaphor: "them", "those towns", "there"."""
    clause, k = draft.clause, draft.clause.index(_PLACEHOLDER)
    previous, verb = at(clause, k - 1), verbs.after_adverbs(clause, k + 1)
    is_subject = bool(at(clause, verb).tag & tag.FINITE) and not previous.tag & PREPOSITION

    def filled(filler: Phrase) -> Draft:
        rest = verbs.agreeing(clause, verb, agreeing_pronoun(filler)) if is_subject and filler else clause
        return draft.with_clause([*rest[:k], *(as_subject(filler) if is_subject else filler), *rest[k + 1 :]])

    if answer := _short_answer(source, clause, wh_phrase):
        return filled(answer)
    options = [filled(filler).option(name) for name, filler in _anaphors(wh_phrase)]
    place = {"after": previous.lemma, "before": at(clause, verb).lower, "subject": is_subject}
    return decide("anaphor", options, size=min(len(wh_phrase), 4), **place, **_gap_cues(source, wh_phrase))


def _anaphors(wh_phrase: Phrase) -> Iterator[tuple[str, Phrase]]:
    first, noun = wh_phrase[0].lower, wh_phrase[1:]
    if first in _ADVERBS and not noun:
        yield "adverb", [added(word, tag.ADVERB) for word in _ADVERBS[first].split()]
        return
    yield from ((pronoun, [added(pronoun, tag.PRONOUN)]) for pronoun in ("it", "them", "that"))
    yield "nothing", []
    if has(noun, tag.NOMINAL | tag.NUMBER):
        yield "noun", _with_demonstrative(noun[1:] if noun[0].lower in ("many", "much") and noun[1:] else noun)
    if at(noun, 1).lower == "of" and noun[2:]:  # "what kind of *cars*"
        yield "last noun", _with_demonstrative(noun[2:])


def _with_demonstrative(noun: Phrase) -> Phrase:
    is_plural = agreeing_pronoun(noun) == "they" or noun[-1].tag == tag.NUMBER
    return [added("one" if noun[0].lower == "of" else "those" if is_plural else "that", tag.DETERMINER), *noun]
