"""Combine all the reviews of one WH-phrase. A majority decides, a tie changes nothing, and both are listed."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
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
Opinions = dict[str, Review]  # by reviewer, in the order in which they were given


class Disagreement(NamedTuple):
    field: str
    values: dict[str, str]  # by reviewer
    chosen: str | None  # None for a tie


def comparable(field: str, text: str) -> str:
    return letters(text) if field in _MARKED_WORDS else text.casefold().removesuffix(".0")


class Consensus:
    """A Consensus is the result of a phrase's reviews, which come in the order in which they were applied."""

    def __init__(self, phrase: PhraseRow, reviews: Sequence[Review]) -> None:
        self.phrase, self.reviews = phrase, reviews
        self.disagreements: list[Disagreement] = []
        self.corrected_fields: list[str] = []
        self.answers = {review.reviewer: review.verdict for review in reviews if review.verdict}
        self.verdicts = {reviewer: answer for reviewer, answer in self.answers.items() if answer != UNSURE}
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

    def opinions(self, field: str) -> Opinions:
        """Return, for each reviewer, the last review that edits a field, or else the first that leaves it alone."""
        opinions: Opinions = {}
        for review in (review for review in self.reviews if review.verdict != NO):
            if field in review.edited or (field in ANTECEDENT_FIELDS and "antecedent_text" in review.edited):
                opinions.pop(review.reviewer, None)
            if review.states(field):
                opinions.setdefault(review.reviewer, review)
        return opinions

    def _decide(self, field: str, values: Mapping[str, str], voters: Collection[str]) -> str | None:
        """Return the value that most of the voters give, or None for a tie. Note if any of the values differ."""
        keys = {reviewer: comparable(field, value) for reviewer, value in values.items()}
        ranked = Counter(keys[reviewer] for reviewer in voters).most_common(2)
        is_decided = len(ranked) == 1 or (len(ranked) == 2 and ranked[0][1] > ranked[1][1])
        chosen = next(values[name] for name in voters if keys[name] == ranked[0][0]) if is_decided else None
        if voters and len(set(keys.values())) > 1:
            self.disagreements.append(Disagreement(field, dict(values), chosen))
        return chosen

    def _own_value(self, name: str) -> str | None:
        opinions: Opinions = {}
        for review in (review for review in self.reviews if name in review.own):
            opinions.pop(review.reviewer, None)
            opinions[review.reviewer] = review
        values = {reviewer: review.own[name] for reviewer, review in opinions.items()}
        return self._decide(name, values, _voters(opinions)) or None

    def _corrected_row(self) -> PhraseRow:
        """Apply the corrections field by field. A correction outweighs a cell that was left as it was."""
        row = accepted = self._accepted_row()
        for field in CORRECTABLE:
            opinions = self.opinions(field)
            if field in ANTECEDENT_FIELDS[1:]:  # A question for another antecedent says nothing about this one.
                opinions = {name: one for name, one in opinions.items() if _agree(one.row, row, "antecedent_text")}
            editors = _voters({name: review for name, review in opinions.items() if field in review.edited})
            chosen = self._decide(field, {name: review.cells[field] for name, review in opinions.items()}, editors)
            if chosen is not None:
                winner = next(review for review in editors.values() if review.cells[field] == chosen)
                row = self._with_correction(row, field, winner.row)
                self.corrected_fields.append(field)
            elif editors and field not in _MARKED_WORDS:  # The row may have come with one of the tied values.
                is_still_valid = field in REMNANT_FIELDS or _agree(accepted, row, "antecedent_text")
                row = row | {field: accepted.get(field) if is_still_valid else None}
        return row

    def _with_correction(self, row: PhraseRow, field: str, corrected: PhraseRow) -> PhraseRow:
        if field in _MARKED_WORDS:
            return self._with_antecedent_of(corrected)
        return row | {name: corrected.get(name) for name in (field, *FOLLOWERS.get(field, ()))}

    def _accepted_row(self) -> PhraseRow:
        """Return the row before corrections. What a reviewer saw and left stays, whatever a later model says."""
        if not is_hit(self.phrase):
            return self._with_antecedent_of([review for review in self.reviews if review.verdict == YES][-1].row)
        kept = next(filter(self._accepts_other_words, self.reviews), None)
        return self._with_antecedent_of(kept.row) if kept else self.phrase

    def _accepts_other_words(self, review: Review) -> bool:
        """Return whether a review went by an antecedent, correlate or question that the run no longer has."""
        counted = {field for field in ANTECEDENT_FIELDS if self.opinions(field).get(review.reviewer) is review}
        has_all_columns = review.row.get("reading") is not None  # An older run's row would lose the new ones.
        if "antecedent_text" in review.edited or not (counted & {*review.edited} or (counted and has_all_columns)):
            return False
        left_alone = {"antecedent_text"} | (counted & {*TEXT_FIELDS}) - {*review.edited}
        return not all(_agree(review.row, self.phrase, field) for field in left_alone)

    def _with_antecedent_of(self, reviewed: PhraseRow) -> PhraseRow:
        of_remnant = {name: self.phrase[name] for name in REMNANT_FIELDS if name in self.phrase}
        return moved(reviewed, self.phrase) | of_remnant


def _voters(opinions: Opinions) -> Opinions:
    """Leave out the opinions that a later reviewer had before their eyes, in a corrected export, and changed."""
    reviews = list(opinions.values())
    last = next((review for review in reversed(reviews) if review.is_revision), None)
    first = next((n for n, review in enumerate(reviews) if last and review.checksum == last.checksum), 0)
    return {review.reviewer: review for review in reviews[first:]}


def _agree(one: PhraseRow, other: PhraseRow, field: str) -> bool:
    return comparable(field, one.get(field) or "") == comparable(field, other.get(field) or "")
