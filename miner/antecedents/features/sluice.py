"""The sluice and its surroundings. These are the same for all candidates: trees use them to weigh the others."""

from miner.antecedents.features.containment import sluice_in_coord_vp
from miner.antecedents.features.scene import Scene
from miner.antecedents.site import is_in_aside, is_negated
from miner.jit import Array, Fields, kernel
from miner.syntax import tag
from miner.syntax.categories import final_kind, kind_of
from miner.syntax.tokens import count_tagged, count_words, says, skip, tagged


@kernel
def describe(row: Fields, s: Array, clause: Fields, scene: Scene) -> None:
    home, previous, site = scene.home, scene.previous, scene.site
    row.wh_kind = site.wh
    row.is_root = site.governor < 0
    row.is_negated = is_negated(home, site)
    row.why_not = says(home, site.end - 1, "not")
    row.pied_piped = tagged(home, site.start, tag.PREPOSITION | tag.TO)
    row.remnant_length = site.end - site.start
    row.governor_kind = kind_of(home, site.governor)
    row.sluice_opener_kind = kind_of(home, site.clause_start)
    row.connector_kind = kind_of(home, skip(home, site.clause_start - 1, tag.QUOTE, -1))
    row.after_sluice_kind = kind_of(home, site.clause_end)
    row.second_after_sluice_kind = kind_of(home, site.clause_end + 1)
    row.words_before_sluice = count_words(home, 0, site.clause_start)
    row.verbs_before_sluice = count_tagged(home, 0, site.clause_start, tag.FINITE)
    row.words_after_sluice = count_words(home, site.clause_end, len(home))
    row.sluice_clause_length = site.start - site.clause_start
    row.sluice_is_aside = is_in_aside(home, site.clause_start, site.clause_end)
    row.sluice_shares_subject = sluice_in_coord_vp(home, site)
    row.previous_length = count_words(previous, 0, len(previous))
    row.previous_end_kind = final_kind(previous)
    row.previous_verbs = count_tagged(previous, 0, len(previous), tag.VERB)
    row.next_length = len(scene.following)
    row.home_length = count_words(home, 0, len(home))
    row.home_opener_kind = kind_of(home, 0)
    row.conversational = _conversational(home, previous)


@kernel
def _conversational(home: Array, previous: Array) -> float:
    """High for short turns that speak of "I" and "you" without quotation marks."""
    personal = words = quotes = 0
    for s in (home, previous):
        words += count_words(s, 0, len(s))
        quotes += count_tagged(s, 0, len(s), tag.QUOTE)
        for i in range(len(s)):
            if says(s, i, "i me my you your we us ? ! -"):
                personal += 1
    return (1 + personal) / (1 + words) / (1 + 3 * quotes)
