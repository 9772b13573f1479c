"""Combine all the reviews of one WH-phrase. A majority decides, a tie changes nothing, and both are listed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from miner.runs.matching import is_hit, letters, moved
from miner.runs.reviews import (
    ANTECEDENT_FIELDS,
    CORRECTABLE,
    FOLLOWERS,
    NO,
    REMNANT_FIELDS,
    TEXT_FIELDS,
    UNSURE,
    YES,
    PhraseRow,
    Review,
)

STATUSES = ("confirmed", "corrected", "added", "disputed", "undecided")
_MARKED_WORDS = ("antecedent_text", "correlate")  # These stand for spans, and so for many columns.


class Disagreement(NamedTuple):
    field: str
    values: dict[str, str]  # by reviewer
    chosen: str | None  # None for a tie


def comparable(field: str, text: str) -> str:
    return letters(text) if field in _MARKED_WORDS else text.casefold()


class Consensus:
    """A Consensus is the result of a phrase's reviews, which come in the order in which they were made."""

    def __init__(self, phrase: PhraseRow, reviews: Sequence[Review]) -> None:
        self.phrase, self.reviews = phrase, reviews
        self.disagreements: list[Disagreement] = []
        self.corrected_fields: list[str] = []
        latest = {review.reviewer: review.verdict for review in reviews if review.verdict}
        self.verdicts = {reviewer: verdict for reviewer, verdict in latest.items() if verdict != UNSURE}
        self.verdict = self._decide("is_sluice", self.verdicts, self.verdicts)
        self.own = {name: self._own_value(name) for name in sorted({name for one in reviews for name in one.own})}
        is_sluice = self.verdict == YES or (is_hit(phrase) and self.verdict != NO)
        self.row = self._corrected_row() if is_sluice else None

    @property
    def status(self) -> str:
        """Return the column `review_status` of a phrase that counts as a sluice."""
        if self.disagreements:
            return "disputed"
        if not is_hit(self.phrase):
            return "added"
        return "corrected" if self.corrected_fields else "confirmed" if self.verdict else "undecided"

    def latest_reviews(self, field: str) -> dict[str, Review]:
        """Return each reviewer's last word on a field. To see one's own correction and leave it is to keep it."""
        latest: dict[str, Review] = {}
        for review in (review for review in self.reviews if review.verdict != NO):
            earlier = latest.pop(review.reviewer, None)
            is_for_other_words = earlier and field in ANTECEDENT_FIELDS and _changes_antecedent(review, earlier)
            if review.states(field) and (
                field in review.edited or not earlier or earlier.cells[field] != review.cells[field]
            ):
                latest[review.reviewer] = review
            elif earlier and not is_for_other_words:
                latest[review.reviewer] = earlier
        return latest

    def _decide(self, field: str, values: Mapping[str, str], voters: Mapping[str, object]) -> str | None:
        """Return the value that most of the voters give, or None for a tie. Note if any of the values differ."""
        keys = {reviewer: comparable(field, value) for reviewer, value in values.items()}
        ranked = Counter(keys[reviewer] for reviewer in voters).most_common(2)
        is_decided = len(ranked) == 1 or (len(ranked) == 2 and ranked[0][1] > ranked[1][1])
        chosen = next(values[name] for name in voters if keys[name] == ranked[0][0]) if is_decided else None
        if voters and len(set(keys.values())) > 1:
            self.disagreements.append(Disagreement(field, dict(values), chosen))
        return chosen

    def _own_value(self, name: str) -> str | None:
        latest = {review.reviewer: review.own[name] for review in self.reviews if name in review.own}
        values = {reviewer: value for reviewer, value in latest.items() if value}
        return self._decide(name, values, values)

    def _corrected_row(self) -> PhraseRow:
        """Apply the corrections field by field. A correction outweighs a cell that was left as it was."""
        row = accepted = self._accepted_row()
        for field in CORRECTABLE:
            reviews = self.latest_reviews(field)
            if field in ANTECEDENT_FIELDS[1:]:  # A question for another antecedent says nothing about this one.
                reviews = {name: one for name, one in reviews.items() if _agree(one.row, row, "antecedent_text")}
            editors = {name: review for name, review in reviews.items() if field in review.edited}
            chosen = self._decide(field, {name: review.cells[field] for name, review in reviews.items()}, editors)
            if chosen is not None:
                winner = next(review.row for review in editors.values() if review.cells[field] == chosen)
                if field in _MARKED_WORDS:
                    row = self._with_antecedent_of(winner)
                else:
                    row = row | {name: winner.get(name) for name in (field, *FOLLOWERS.get(field, ()))}
                self.corrected_fields.append(field)
            elif editors and field not in _MARKED_WORDS:
                is_still_valid = field in REMNANT_FIELDS or _agree(accepted, row, "antecedent_text")
                row = row | {field: accepted.get(field) if is_still_valid else None}
        return row

    def _accepted_row(self) -> PhraseRow:
        """Return the row before corrections. What a reviewer saw and left stays, whatever a later model says."""
        if not is_hit(self.phrase):
            return self._with_antecedent_of([review for review in self.reviews if review.verdict == YES][-1].row)
        for review in reversed(self.reviews):
            counted = [
                field for field in ANTECEDENT_FIELDS if self.latest_reviews(field).get(review.reviewer) is review
            ]
            has_edits = any(field in review.edited for field in counted)
            has_all_columns = review.row.get("reading") is not None  # An older run's row would lose the new ones.
            if "antecedent_text" not in review.edited and (has_edits or (counted and has_all_columns)):
                accepted = {"antecedent_text", *(field for field in TEXT_FIELDS if field in counted)} - {*review.edited}
                if not all(_agree(review.row, self.phrase, field) for field in accepted):
                    return self._with_antecedent_of(review.row)
        return self.phrase

    def _with_antecedent_of(self, reviewed: PhraseRow) -> PhraseRow:
        return moved(reviewed, self.phrase) | {
            name: self.phrase[name] for name in REMNANT_FIELDS if name in self.phrase
        }


def _changes_antecedent(review: Review, earlier: Review) -> bool:
    return "antecedent_text" in review.cells and not _agree(review.row, earlier.row, "antecedent_text")


def _agree(one: PhraseRow, other: PhraseRow, field: str) -> bool:
    return comparable(field, one.get(field) or "") == comparable(field, other.get(field) or "")
