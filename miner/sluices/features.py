"""The features of Anand and Hardt (2016), Table 1 and section 4.2. docs/method.md says where we had to fill in.

Examples show the candidate in brackets. `s` is the candidate's sentence and `home` the sluice's.
"""

import numpy as np

from miner.jit import Array, allocating_kernel, kernel
from miner.sluices.correlates import is_indefinite, is_locative, is_repeated, is_temporal
from miner.sluices.phrases import HOW, WHY
from miner.sluices.site import Site, aside_around, site_of
from miner.syntax import rel, tag
from miner.syntax.lexicon import BELIEVING, NEGATION, OPENERS, REPORTING, SUBORDINATORS, WH_WORDS
from miner.syntax.tokens import child, dominates, is_predicate, related, says, seek, skip, tagged, trimmed

GROUPS = {
    "D": ("distance", "follows"),
    "C": ("contains_sluice", "is_dominated_by_sluice", "sluice_in_parenthetical", "sluice_in_coord_vp"),
    "S": (
        "coord_with_sluice",
        "after_initial_sluice",
        "immediate_after_initial_sluice",
        "cand_in_parenthetical",
        "cand_in_rel_clause",
    ),
    "N": ("overlap", "wh_predicate"),
    "R": ("locative_corr", "entity_corr", "temporal_corr", "which_corr"),
    # Not in the paper, whose candidate sets span two sentences and leave out most clauses without a subject.
    "W": ("sentences_beyond", "fragment"),
}
NAMES = tuple(name for group in GROUPS.values() for name in group)
_COUNT = len(NAMES)


@allocating_kernel
def paper_features(tokens: Array, starts: Array, remnant: Array, candidates: Array, keys: Array, npmi: Array) -> Array:
    """float64[candidates, NAMES] for a window's flat tokens. `keys` and `npmi` are a `pmi.PmiTable`'s."""
    at = remnant[0]
    home = tokens[starts[at] : starts[at + 1]]
    site = site_of(home, remnant[1], remnant[2])
    numbers = _numbers(tokens, starts, at, site, candidates)
    host = host_clause(home, at, site, candidates)
    first_after = _first_after_initial(home, at, site, candidates)
    features = np.zeros((len(candidates), _COUNT))
    for k in range(len(candidates)):
        n = candidates[k, 0]
        s = tokens[starts[n] : starts[n + 1]]
        start, end = trimmed(s, candidates[k, 1], candidates[k, 2])
        head = main_predicate(s, start, end)
        same = n == at
        row = features[k]
        row[0] = abs(numbers[k])
        row[1] = numbers[k] >= 0
        row[2] = same and contains_sluice(s, start, end, site)
        row[3] = same and is_dominated_by_sluice(s, start, head, site)
        row[4] = k == host and sluice_in_parenthetical(s, site)
        row[5] = k == host and sluice_in_coord_vp(s, site)
        row[6] = same and coord_with_sluice(s, start, end, head, site)
        row[7] = same and 0 <= first_after <= k
        row[8] = k == first_after
        row[9] = cand_in_parenthetical(s, start, end, head)
        row[10] = cand_in_rel_clause(s, start, end, head, site.clause_start if same and start < site.start else len(s))
        row[12] = association(keys, npmi, site.wh, s[head].lemma) if head >= 0 else 0.0
        for i in range(start, end):
            if not (same and site.start <= i < site.end):
                row[11] += is_repeated(s, i, home, site)
                row[13] += is_locative(s, i)
                row[14] += is_indefinite(s, i)
                row[15] += is_temporal(s, i)
                row[16] += is_indefinite(s, i) or says(s, i, "or")
        row[17] = max(n - at, at - n - 1, 0)
        row[18] = is_fragment(s, start, end)
    return features


@kernel
def pmi_key(wh: int, lemma: int) -> int:
    return lemma ^ wh


@kernel
def association(keys: Array, npmi: Array, wh: int, lemma: int) -> float:
    """The normalized PMI of a WH type and a predicate; 0 for a pair that was never seen."""
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if keys[middle] < pmi_key(wh, lemma) else (low, middle)
    return npmi[low] if low < len(keys) and keys[low] == pmi_key(wh, lemma) else 0.0


@kernel
def main_predicate(s: Array, start: int, end: int) -> int:
    """The first predicate in a span whose head lies outside it; failing that any such word, or -1."""
    found = -1
    for i in range(start, end):
        if not start <= s[i].head < end and not tagged(s, i, tag.PUNCTUATION):
            if is_predicate(s, i):
                return i
            found = i if found < 0 else found
    return found


@kernel
def is_fragment(s: Array, start: int, end: int) -> bool:
    """A clause with no finite verb of its own, or no subject: "he plans [to go]"."""
    first = skip(s, start, tag.ADVERB | tag.CONJUNCTION | tag.PUNCTUATION, 1)
    if start <= skip(s, 0, tag.PUNCTUATION, 1) and end > skip(s, len(s) - 1, tag.PUNCTUATION, -1):
        return False
    if tagged(s, first, tag.TO | tag.GERUND | tag.PARTICIPLE | tag.BASE):
        return True
    return tagged(s, first, tag.FINITE) or seek(s, start, tag.FINITE, 1) >= end


@allocating_kernel
def _numbers(tokens: Array, starts: Array, at: int, site: Site, candidates: Array) -> Array:
    """Candidates in pre-order, with 0 for the last in the sluice's sentence to start before the remnant.

    Fragments take no number of their own.
    """
    numbers = np.zeros(len(candidates), np.int64)
    count, zero = 0, 1
    for k in range(len(candidates)):
        n, start, end = candidates[k, 0], candidates[k, 1], candidates[k, 2]
        count += not is_fragment(tokens[starts[n] : starts[n + 1]], start, end)
        numbers[k] = count
        if n < at or (n == at and start < site.start):
            zero = count + (n < at)
    for k in range(len(candidates)):
        numbers[k] -= zero
    return numbers


@kernel
def contains_sluice(s: Array, start: int, end: int, site: Site) -> bool:
    """No verb is left once the sluice's highest governor goes, with its dependents: "[I need to explain why]"."""
    if not start <= site.start < end:
        return False
    if tagged(s, site.clause_start - 1, tag.COLON) and site.clause_start == site.start:
        return True  # "[that raises a question: why?]"
    last = end if sluice_in_parenthetical(s, site) else site.clause_start
    for i in range(start, last):
        # The clause's extent stands in for its dependents, which parsers get wrong around an ellipsis.
        if tagged(s, i, tag.VERB) and not site.clause_start <= i < site.clause_end and not says(s, i, REPORTING):
            return False
    return True


@kernel
def is_dominated_by_sluice(s: Array, start: int, head: int, site: Site) -> bool:
    """Inside the phrase that the governor heads: "it's hard to know how good because [nobody tested them]"."""
    if start < site.end or site.governor < 0:
        return False
    return tagged(s, site.clause_end, tag.COLON) or (head >= 0 and dominates(s, site.governor, head))


@kernel
def host_clause(home: Array, at: int, site: Site, candidates: Array) -> int:
    """The smallest candidate that holds the sluice's clause and a verb besides, or -1."""
    host = -1
    for k in range(len(candidates)):
        start, end = candidates[k, 1], candidates[k, 2]
        if (
            candidates[k, 0] == at
            and start < site.clause_start
            and site.start < end
            and not is_fragment(home, start, end)
        ):
            before = seek(home, start, tag.VERB, 1) < site.clause_start
            if before or (seek(home, site.clause_end, tag.VERB, 1) < end and start < site.clause_start - 1):
                host = k
    return host


@kernel
def sluice_in_parenthetical(s: Array, site: Site) -> bool:
    """ "[Part of it, though aides could not say how much, would come from taxes]"."""
    start, end = aside_around(s, site.clause_start, site.clause_end)
    between_commas = tagged(s, site.clause_start - 1, tag.COMMA) and tagged(s, site.clause_end, tag.COMMA)
    return start < end or (between_commas and tagged(s, site.clause_end + 1, tag.VERB))


@kernel
def sluice_in_coord_vp(s: Array, site: Site) -> bool:
    """ "[It must pay the rebates or explain why not]"."""
    verb_first = tagged(s, skip(s, site.clause_start, tag.ADVERB, 1), tag.VERB)
    return verb_first and tagged(s, site.clause_start - 1, tag.CONJUNCTION)


@kernel
def coord_with_sluice(s: Array, start: int, end: int, head: int, site: Site) -> bool:
    """ "[It rose], but he would not say why"; "I don't know why, but [I like him]"."""
    if start <= site.start < end or is_fragment(s, start, end):
        return False
    if start >= site.clause_end:
        joint = skip(s, site.clause_end, tag.PUNCTUATION, 1)
        return says(s, joint, "but") and start <= joint + 1 and site.clause_start <= skip(s, 0, ~tag.VERB, 1)
    if not tagged(s, site.clause_start - 1, tag.CONJUNCTION | tag.COMMA | tag.DASH | tag.COLON):
        return False
    return not cand_in_rel_clause(s, start, end, head, site.clause_start) and not is_report(s, start, end, head)


@kernel
def is_report(s: Array, start: int, end: int, head: int) -> bool:
    """ "[He said it rained]" and "[It rained, he said]", whose point lies in the clause reported."""
    reported = child(s, head, rel.CCOMP | rel.PARATAXIS) if head >= 0 else -1
    if says(s, head, BELIEVING):
        return head < reported < end and not says(s, head - 1, NEGATION)
    return says(s, head, REPORTING) and (start <= reported < end or seek(s, start, tag.FINITE, 1) < head - 1)


@kernel
def _first_after_initial(home: Array, at: int, site: Site, candidates: Array) -> int:
    """The first candidate after a sluice that opens its sentence, or -1: "I don't know why, but [I like him]"."""
    before = site.clause_start - 1
    while tagged(home, before, tag.PUNCTUATION) or says(home, before, OPENERS):
        before -= 1
    after = skip(home, site.clause_end, tag.PUNCTUATION, 1)
    if before < 0 and says(home, after, "but yet") and site.wh in (WHY, HOW):
        for k in range(len(candidates)):
            if candidates[k, 0] == at and candidates[k, 1] >= site.clause_end:
                return k
    return -1


@kernel
def cand_in_parenthetical(s: Array, start: int, end: int, head: int) -> bool:
    """ "It rose ([nobody noticed])"; "It rose, [he said], in May"; and other reports, where the saying is the aside."""
    if aside_around(s, start, end)[1] > 0 or is_report(s, start, end, head):
        return True
    return says(s, head, REPORTING) and end - start < 12 and not start <= child(s, head, rel.CCOMP | rel.OBJECT) < end


@kernel
def cand_in_rel_clause(s: Array, start: int, end: int, head: int, limit: int) -> bool:
    """ "The man [who called] left", and other clauses off the main point: "he left [as it rained]".

    What modifies the sluice's own clause, from `limit` on, does not count: "if [he fails], we will know why".
    """
    if opens_with_complementizer(s, start, end):
        return True
    if head >= 0 and s[head].head >= limit:
        return False
    before = skip(s, start - 1, tag.QUOTE, -1)
    if says(s, before, SUBORDINATORS) and seek(s, end, tag.VERB, 1) < limit or says(s, before, "who which because as"):
        return True
    while head >= 0 and not related(s, head, rel.RELATIVE_CLAUSE | rel.ADVERBIAL_CLAUSE | rel.NOUN_CLAUSE):
        head = s[head].head
    return head >= 0 and s[head].head < limit


@kernel
def opens_with_complementizer(s: Array, start: int, end: int) -> bool:
    """ "[that it rained]" and "[when it rained]", but not "[when it rained, we left]" or "[that is true]"."""
    if says(s, start, "that"):
        return start > 0 and tagged(s, start, tag.PREPOSITION | tag.WH)
    if not says(s, start, WH_WORDS) and not says(s, start, SUBORDINATORS) and not says(s, start, "whether"):
        return False
    opens_sentence = skip(s, start - 1, tag.PUNCTUATION | tag.CONJUNCTION, -1) < 0
    if opens_sentence and skip(s, end, tag.PUNCTUATION, 1) == len(s):
        return False
    comma = seek(s, seek(s, start, tag.VERB, 1), tag.COMMA, 1)
    return not says(s, start, SUBORDINATORS) or seek(s, comma, tag.FINITE, 1) >= end
