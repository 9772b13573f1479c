"""These rules inflect, negate and contract English verbs. `k` is the index of a clause's verb."""

from miner.questions.words import Phrase, Word, added, at, find
from miner.syntax import rel, tag
from miner.syntax.inflection import form_of, is_verb

NEGATORS = {"not", "n't", "nt"}
NEGATIVES = NEGATORS | set("never no nobody none neither nor nothing cannot hardly scarcely".split())
_CLITICS = {"'s": "is", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'d": "would", "n't": "not"}
# Tokenizers split "can't" into "ca" and "n't", and "dont" into "do" and "nt".
_FULL_FORMS = _CLITICS | {"ca": "can", "wo": "will", "sha": "shall", "nt": "not", "s": "is", "m": "am", "re": "are"}
_AUXILIARIES = set("do does did is are was were am has have had 's s 're 'm 've 'd".split())
_MODALS = set("can could will would shall should may might must ca wo sha 'll".split())
_PRESENT_FORMS = set("am are do have 'm 're 've m re ve".split())
_UNCHANGED_IN_THE_PAST = set("quit put hit cost cut set let shut hurt spread split burst upset".split())
_FORMS_OF_BE = {"present": {"I": "am", "it": "is", "they": "are"}, "past": {"I": "was", "it": "was", "they": "were"}}
NOT = added("not", tag.ADVERB)


def is_modal(word: Word) -> bool:
    return word.tag == tag.MODAL or (word.lower in _MODALS and not word.tag & tag.NOMINAL)


def may_be_auxiliary(word: Word) -> bool:
    is_listed = (word.lower in _MODALS or word.lower in _AUXILIARIES) and word.tag != tag.POSSESSIVE
    return word.tag == tag.MODAL or (is_listed and (word.lower, word.tag) != ("may", tag.NAME))


def may_be_verb(word: Word) -> bool:
    """Return whether a word with another tag may be a verb that the tagger has missed."""
    is_open_class = word.tag & (tag.NOMINAL | tag.ADJECTIVE | tag.ADVERB | tag.INTERJECTION) or word.lower == "like"
    return bool(is_open_class) and is_verb(word.lemma)


def is_auxiliary(clause: Phrase, k: int) -> bool:
    """Accept any modal or "be", but "have" and "do" only before a negation or another verb."""
    verb, following = clause[k], at(clause, after_adverbs(clause, k + 1))
    has_complement = at(clause, k + 1).lower in NEGATORS or following.tag & (tag.BASE | tag.PARTICIPLE)
    is_light = verb.lemma in ("have", "do") and bool(has_complement or verb.relation == rel.AUXILIARY)
    return is_modal(verb) or verb.lemma == "be" or is_light


def after_adverbs(clause: Phrase, k: int) -> int:
    while at(clause, k).tag == tag.ADVERB:
        k += 1
    return k


def before_adverbs(clause: Phrase, k: int) -> int:
    """Return where an auxiliary would stand for the verb at k: "she ^ never goes"."""
    while at(clause, k - 1).tag == tag.ADVERB and at(clause, k - 1).lower not in ("there", "here", "else", "ago"):
        k -= 1
    return k


def tense_of(verb: Word) -> str:
    if verb.tag != tag.TENSED:
        return verb.tag_name
    is_base = verb.lower == verb.lemma and verb.lower not in _UNCHANGED_IN_THE_PAST
    is_present = verb.lower in _PRESENT_FORMS or is_base or verb.lower.endswith("s")
    return "present" if is_present and verb.lower != "was" else "past"


def tensed(verb: Word, tense: str, pronoun: str) -> Word:
    """Inflect a verb in the "present" or the "past", to agree with "I", "it" or "they"."""
    if verb.lemma == "be":
        return verb.respelled(_FORMS_OF_BE[tense][pronoun], tag.TENSED)
    if tense == "past":
        return verb.respelled(form_of(verb.lemma, "VBD"), tag.TENSED)
    return verb.respelled(form_of(verb.lemma, "VBZ") if pronoun == "it" else verb.lemma, tag.TENSED)


def bare(verb: Word) -> Word:
    return verb.respelled(verb.lemma, tag.BASE)


def agreeing(clause: Phrase, k: int, pronoun: str) -> Phrase:
    """Make a tensed verb agree with a new subject. "Who put it" stays, since "put" may be a past tense."""
    verb = at(clause, k)
    if verb.tag != tag.TENSED:
        return clause
    verb = uncontracted(clause, k)
    tense = tense_of(verb)
    if verb.lemma != "be" and tense == "past":
        return clause
    agreed = tensed(verb, tense, pronoun)
    if agreed.lower == verb.lower:
        return clause
    is_amnt = agreed.lower == "am" and at(clause, k + 1).lower in NEGATORS
    return [*clause[:k], agreed, *([NOT] if is_amnt else clause[k + 1 : k + 2]), *clause[k + 2 :]]


def with_conjuncts(clause: Phrase, k: int, verb: Word) -> Phrase:
    """Put a new form of the verb at k, and give the same form to the verbs that are conjoined with it."""
    old, changed = clause[k], list(clause)
    changed[k] = verb
    pronoun = "it" if verb.lower.endswith("s") else "they"
    for j in range(k + 1, len(clause)):
        word = clause[j]
        is_conjoined = word.relation == rel.CONJUNCT and word.head == old.position >= 0 and word.tag == old.tag
        if is_conjoined and at(clause, before_adverbs(clause, j) - 1).tag & (tag.CONJUNCTION | tag.COMMA):
            changed[j] = tensed(word, tense_of(verb), pronoun) if verb.tag == tag.TENSED else bare(word)
    return changed


def uncontracted(clause: Phrase, k: int) -> Word:
    """Return word k in full: "is" for "he *'s* here", and "has" for "he *'s* sold it"."""
    word, following = clause[k], find(clause, tag.VERB, k + 1)
    if word.lower not in _FULL_FORMS or not word.tag & (tag.VERB | tag.ADVERB):
        return word
    if at(clause, following).tag == tag.PARTICIPLE:
        is_active = (
            clause[following].lower in ("been", "got", "gone") or at(clause, following + 1).tag & tag.NOUN_PHRASE
        )
        if word.lower == "'d" or (word.lower == "'s" and is_active):
            return word.respelled("had" if word.lower == "'d" else "has", tag.TENSED)._replace(lemma="have")
    return word.respelled(_FULL_FORMS[word.lower])


def negated(clause: Phrase, k: int) -> tuple[Phrase, int]:
    """Return the clause negated, and its auxiliary's index: "it *is* not here", "she *does* not often go"."""
    if is_auxiliary(clause, k):
        return [*clause[:k], uncontracted(clause, k), NOT, *clause[k + 1 :]], k
    verb, start = clause[k], before_adverbs(clause, k)
    do = "did" if tense_of(verb) == "past" else "do" if verb.lower == verb.lemma else "does"
    rest = with_conjuncts(clause, k, bare(verb))[start:]
    return [*clause[:start], added(do, tag.TENSED)._replace(lemma="do"), NOT, *rest], start


def affirmed(clause: Phrase, k: int) -> Phrase:
    """Remove the negation after the auxiliary at k: "it *won't* cost" becomes "it *will* cost"."""
    clause = [*clause[:k], uncontracted(clause, k), *clause[k + 2 :]]
    return without_do(clause, k) if clause[k].lower in ("do", "does", "did") else clause


def without_do(clause: Phrase, k: int) -> Phrase:
    """Move the tense of the "do" at k onto the main verb: "it *did leave*" becomes "it *left*"."""
    do, rest = clause[k].lower, [*clause[:k], *clause[k + 1 :]]
    main = after_adverbs(rest, k)
    if not at(rest, main).tag & tag.VERB and not may_be_verb(at(rest, main)):
        return clause
    verb = tensed(rest[main], "past" if do == "did" else "present", "it" if do == "does" else "they")
    return with_conjuncts(rest, main, verb)
