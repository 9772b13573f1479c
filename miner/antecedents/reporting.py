"""Taking reporting clauses out of an antecedent: the question is about what was said."""

from miner.antecedents.draft import Draft
from miner.syntax import lexicon, rel, tag


def drop_reports(clause: Draft) -> None:
    """ "*He said that* it rained", "it rained*, he said*", "it*, he said,* rained", "*according to him*"."""
    for i in list(clause.places):
        if i in clause.places and _is_reporting(clause, i):
            _drop_report(clause, i)
    clause.trim()


def _is_reporting(clause: Draft, i: int) -> bool:
    """Not in "Smith, who *said* he was ill, resigned"."""
    if clause.relations[i] == rel.RELATIVE_CLAUSE and clause.heads[i] in clause.places:
        return False
    return clause.lower[i] == "according" or (clause.has(i, tag.FINITE) and clause.listed(i, lexicon.REPORTING))


def _drop_report(clause: Draft, i: int) -> None:
    comma_before = max((j for j in clause.places if j < i and clause.tags[j] & tag.COMMA), default=None)
    mark_after, next_verb = clause.first(tag.COMMA | tag.COLON, i), clause.first(tag.FINITE, i + 1)
    is_first_verb = clause.first(tag.FINITE) == i
    if next_verb is not None and (mark_after is None or next_verb < mark_after):  # "he said it rained"
        is_root = clause.heads[i] < 0 and not clause.has(i - 1, tag.QUOTE)
        if (is_first_verb or is_root) and clause.lower[i] != "according":
            clause.drop(0, _reported_start(clause, i, next_verb))
    elif comma_before is not None and clause.first(tag.FINITE, comma_before) in (i, next_verb):  # "it rained, he said"
        inverted = clause.first(~tag.PUNCTUATION, comma_before) == i and not is_first_verb  # ", said Lind, the mayor"
        clause.drop(comma_before, len(clause.words) if mark_after is None or inverted else mark_after + 1)
    elif comma_before is None and mark_after is not None and next_verb is not None:  # "he said: it rained"
        clause.drop(0, mark_after + 1)


def _reported_start(clause: Draft, reporting: int, verb: int) -> int:
    """After "that", or after "said" and any hearer or "on Friday"."""
    between = range(reporting + 1, verb)
    if (that := next((i for i in between if clause.lower[i] == "that"), None)) is not None:
        return that + 1
    dated = [i + 1 for i in between[:2] if clause.lower[i].endswith("day")]
    hearer = []
    if clause.lower[reporting] in ("told", "tells", "tell"):
        hearer = [i + 1 for i in between if clause.tags[i] & (tag.NOMINAL | tag.PRONOUN)][:1]
    return max(dated + hearer, default=reporting + 1)
