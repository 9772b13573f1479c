"""These rules classify the clause s[start:end], whose main predicate is `head`. Examples show it in brackets."""

from miner.antecedents.site import is_in_aside
from miner.jit import Array, kernel
from miner.syntax import rel, tag
from miner.syntax.lexicon import BELIEVING, NEGATION, REPORTING, SUBORDINATORS, WH_WORDS
from miner.syntax.tokens import child, is_predicate, related, says, seek, skip, tagged

_MAX_REPORTING_CLAUSE = 11  # the tokens in a clause such as "he said"


@kernel
def main_predicate(s: Array, start: int, end: int) -> int:
    """Return the first predicate in a span whose head lies outside it; failing that, the first such word, or -1."""
    fallback = -1
    for i in range(start, end):
        if not start <= s[i].head < end and not tagged(s, i, tag.PUNCTUATION):
            if is_predicate(s, i):
                return i
            if fallback < 0:
                fallback = i
    return fallback


@kernel
def is_fragment(s: Array, start: int, end: int) -> bool:
    """Return whether a clause lacks a finite verb or a subject: "he plans [to go]". A whole sentence is no fragment."""
    first_word, last_word = skip(s, 0, tag.PUNCTUATION, 1), skip(s, len(s) - 1, tag.PUNCTUATION, -1)
    if start <= first_word and last_word < end:
        return False
    opener = skip(s, start, tag.ADVERB | tag.CONJUNCTION | tag.PUNCTUATION, 1)
    return tagged(s, opener, tag.TO | tag.VERB) or seek(s, start, tag.FINITE, 1) >= end


@kernel
def is_report(s: Array, start: int, end: int, head: int) -> bool:
    """Return whether the main point lies in a reported clause: "[He said it rained]", "[It rained, he said]"."""
    reported = child(s, head, rel.CCOMP | rel.PARATAXIS) if head >= 0 else -1
    if says(s, head, BELIEVING):
        return head < reported < end and not says(s, head - 1, NEGATION)
    return says(s, head, REPORTING) and (start <= reported < end or seek(s, start, tag.FINITE, 1) < head - 1)


@kernel
def is_parenthetical(s: Array, start: int, end: int, head: int) -> bool:
    """Return whether a clause is an aside or a report: "It rose ([nobody noticed])", "It rose, [he said], in May"."""
    if is_in_aside(s, start, end) or is_report(s, start, end, head):
        return True
    has_complement = start <= child(s, head, rel.CCOMP | rel.OBJECT) < end
    return says(s, head, REPORTING) and end - start <= _MAX_REPORTING_CLAUSE and not has_complement


@kernel
def is_subordinate(s: Array, start: int, end: int, head: int, limit: int) -> bool:
    """Return whether a clause is off the main point: "The man [who called] left", "he left [as it rained]".

    A clause that modifies a token from `limit` on (the sluice's clause) does not count: "if [he fails], we know why".
    """
    if opens_with_complementizer(s, start, end):
        return True
    if head >= 0 and s[head].head >= limit:
        return False
    before = skip(s, start - 1, tag.QUOTE, -1)
    if says(s, before, "who which because as"):
        return True
    if says(s, before, SUBORDINATORS) and seek(s, end, tag.VERB, 1) < limit:
        return True
    while head >= 0 and not related(s, head, rel.RELATIVE_CLAUSE | rel.ADVERBIAL_CLAUSE | rel.NOUN_CLAUSE):
        head = s[head].head
    return head >= 0 and s[head].head < limit


@kernel
def opens_with_complementizer(s: Array, start: int, end: int) -> bool:
    """Accept "[that it rained]" and "[when it rained]", but not "[when it rained, we left]" or "[that is true]"."""
    if says(s, start, "that"):
        return start > 0 and tagged(s, start, tag.PREPOSITION | tag.WH)
    if not says(s, start, WH_WORDS) and not says(s, start, SUBORDINATORS) and not says(s, start, "whether"):
        return False
    opens_sentence = skip(s, start - 1, tag.PUNCTUATION | tag.CONJUNCTION, -1) < 0
    if opens_sentence and skip(s, end, tag.PUNCTUATION, 1) == len(s):
        return False
    comma = seek(s, seek(s, start, tag.VERB, 1), tag.COMMA, 1)
    return not says(s, start, SUBORDINATORS) or seek(s, comma, tag.FINITE, 1) >= end
