"""This module recognizes overt embedded questions, which are what sluices would be if they were spelled out."""

from miner.detection.governors import embedder_before, is_denied
from miner.detection.phrases import WHEN, wh_type
from miner.jit import Array, kernel
from miner.syntax import rel, tag
from miner.syntax.codes import words
from miner.syntax.lexicon import STRONG_EMBEDDERS
from miner.syntax.tokens import related, says, skip, tagged
from miner.syntax.verbs import inflected

# After most verbs, a clause with "when" tells the time: "she smiled when he came".
_WHEN_EMBEDDERS = words(
    inflected(
        "know wonder remember recall forget specify decide determine guess figure ask say tell see predict disclose "
        "indicate reveal announce find learn choose depend pinpoint"
    )
    + " clear unclear sure unsure certain uncertain known unknown"
)
# After these, "what" and "where" mostly start a free relative: "they reported what he said", "work where you like".
_RARE_EMBEDDERS = words(
    inflected(
        "work sort point pin nail count name add share admit acknowledge confess settle resolve negotiate announce "
        "report confirm state demand answer mention appreciate note mind worry comment agree disagree"
    )
)
_SEEMING = words("looks looked look sounds sounded feels felt seems seemed appears appeared")


@kernel
def question_embedder(s: Array, w: int, start: int, predicate: int) -> int:
    """Return the word before a WH-phrase that takes its clause as a question, or -1: "I *know* why she left"."""
    governor = embedder_before(s, start, False)
    if governor < 0 or tagged(s, start - 1, tag.QUOTE) or (says(s, governor, "matter") and says(s, governor - 1, "no")):
        return -1
    if says(s, w, "what") and says(s, w + 1, _SEEMING) and says(s, w + 2, "like to"):
        return -1  # "they saw what looked like a boat"
    if says(s, w, "why how"):
        return governor
    has_preposition = tagged(s, start - 1, tag.PREPOSITION | tag.TO | tag.PARTICLE)
    if tagged(s, governor, tag.NOMINAL):
        return governor if _noun_embeds_question(s, governor, w, has_preposition) else -1
    if _is_relative(s, w, start, governor, predicate):
        return -1
    if wh_type(s, w) == WHEN:
        return governor if says(s, governor, _WHEN_EMBEDDERS) else -1
    return -1 if says(s, governor, _RARE_EMBEDDERS) and not has_preposition else governor


@kernel
def _noun_embeds_question(s: Array, noun: int, w: int, has_preposition: bool) -> bool:
    """Recognize "no *idea* who left" and "the *question* of where to go", but not "the decision which was made"."""
    if has_preposition or says(s, w - 1, "is was remains becomes"):
        return says(s, noun, STRONG_EMBEDDERS) or says(s, noun, "question questions debate")
    is_denied_noun = is_denied(s, noun - 2, noun) and not says(s, w, "which when")
    return says(s, noun, "idea clue notion inkling") or (says(s, noun, STRONG_EMBEDDERS) and is_denied_noun)


@kernel
def _is_relative(s: Array, w: int, start: int, governor: int, predicate: int) -> bool:
    """Return whether the clause is relative: "told the man *who* called", but not "told me who called"."""
    before = skip(s, start - 1, tag.ADVERB | tag.PREPOSITION, -1)  # "the table *on* which"
    if before == governor or says(s, w, "what") or not tagged(s, before, tag.NOUN_PHRASE):
        return False
    if says(s, before, "me you him her us them"):
        return False
    return says(s, w, "who whom whose which") or related(s, predicate, rel.RELATIVE_CLAUSE)
