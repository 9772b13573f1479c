"""Work out what follows from a reviewer's corrections, with the same rules and model as mining uses."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from miner.antecedents.spans import containment_matrix
from miner.antecedents.window import Span, Window
from miner.errors import MinerError
from miner.models import model_files
from miner.models.model import Model, Resolution
from miner.models.words import AntecedentWords
from miner.parsing import parsers
from miner.parsing.base import Parser
from miner.pipeline.rows import speaker_change
from miner.pipeline.sluice import build_sluice, columns_of
from miner.questions.question import mismatch_of
from miner.questions.source import Source
from miner.questions.words import words_of
from miner.runs.matching import is_hit
from miner.runs.reviews import FOLLOWERS, NO, TEXT_FIELDS, UNSURE, PhraseRow, Review
from miner.study.cells import cell_text
from miner.study.reviews.edits import is_same, value_of
from miner.study.reviews.marking import REMEDY, MarkedPassage
from miner.study.reviews.sheets import SheetRow
from miner.syntax.sentences import ParsedToken
from miner.text.tokenizer import rough_tokens
from miner.training.labels.records import UnplacedError

_OF_CORRELATE = ("correlate", "correlate_start", "correlate_end", *FOLLOWERS["correlate"])
Pieces = tuple[Span, ...]


def reanalysed(sheet_row: SheetRow) -> Review:
    """Return a review whose row has its corrections and all that follows from them, or raise MinerError."""
    review, place, positions = sheet_row
    if review.verdict == NO or (review.verdict == UNSURE and not (is_hit(review.row) or review.edited)):
        return review
    review = _with_implied_edits(review, place)
    values = {field: value_of(field, review.cells[field], place) for field in review.edited if field not in TEXT_FIELDS}
    if "governor" in values or "kind" in values:
        values = {"kind": "embedded" if values.get("governor") else "root", "governor": None} | values
        values["governor"] = values["governor"] or (
            review.row.get("governor") if values["kind"] == "embedded" else None
        )
    row = review.row if is_hit(review.row) else _Reanalysis(review.row).resolved()
    row = _Reanalysis(row).with_marked_words(review, place, positions)
    if review.states("question") and not is_same("question", review.cells["question"], cell_text(row["question"])):
        row = _Reanalysis(row).with_question(review.cells["question"])
    return replace(review, row=row | values)


def _with_implied_edits(review: Review, place: str) -> Review:
    """Refuse edits that contradict each other. To call a sluice sprouting is to say that it has no correlate."""
    edits = {field: review.cells[field] for field in review.edited}
    for field, denial, other in [("construction", "sprouting", "correlate"), ("kind", "root", "governor")]:
        if edits.get(field) and other in edits and (edits[field] == denial) == bool(edits[other]):
            described = f"`{field}` is {edits[field]} but `{other}` is {edits[other] or 'empty'!r}"
            raise MinerError(f"{place}: {described}: change one of the two.")
    if edits.get("construction") == "sprouting" and "correlate" not in edits:
        return replace(review, cells=review.cells | {"correlate": ""}, edited=[*review.edited, "correlate"])
    return review


class _Reanalysis:
    """A _Reanalysis parses one row's context again, since a run keeps no syntax. It does so only when it must."""

    def __init__(self, row: PhraseRow) -> None:
        self.row, self.passage = row, MarkedPassage(row)

    @cached_property
    def parser(self) -> Parser:
        try:
            return parsers.load(parsers.choose("auto"))
        except MinerError as error:
            raise MinerError(f"To work out what follows from a correction takes a parser. {error}") from error

    @property
    def model(self) -> Model:
        return model_files.bundled(model_files.DEFAULT)

    @cached_property
    def window(self) -> Window:
        """Return the parsed context. Its tokens' offsets count from the start of their own sentence."""
        quotation = self.passage.quotation
        sentences = [
            [ParsedToken(word, begin=a, end=b) for word, (a, b) in zip(words, quotation.token_offsets(n), strict=True)]
            for n, words in quotation.tokens.items()
        ]
        speakers = list(quotation.speakers.values())
        turns = [k for k in range(1, len(speakers)) if speakers[k] != speakers[k - 1]]
        return Window.of(list(self.parser.parse(sentences)), self.passage.remnant, None, turns)

    def resolved(self) -> PhraseRow:
        """Return a rejected phrase's row as the model would give it, had it taken the phrase for a sluice."""
        return self._columns(self.model.resolve(self.window)) | self.row

    def with_marked_words(self, review: Review, place: str, positions: str) -> PhraseRow:
        pieces = self._pieces(review, place, positions)
        correlate = self._correlate(review, place, pieces)
        is_same_antecedent = pieces == self.passage.pieces and len({piece.sentence for piece in pieces}) < 2
        if (pieces, correlate) == (self.passage.pieces, self.passage.correlate):
            return self.row
        columns = self._columns(self._resolution(pieces, correlate))
        of_antecedent = [name for name in columns if name.startswith("antecedent")] + ["speaker_change", "confidence"]
        changed = [*_OF_CORRELATE, *(() if is_same_antecedent else of_antecedent)]
        return columns | self.row | {name: columns[name] for name in changed}

    def with_question(self, question: str) -> PhraseRow:
        pieces, mismatch = _in_one_sentence(self.passage.pieces, self.passage.correlate), None
        if question and pieces:
            (parsed,) = self.parser.parse([list(map(ParsedToken, rough_tokens(question)))])
            mismatch = mismatch_of(Source(self.window, pieces, self.passage.correlate), words_of(parsed))
        return self.row | {"question": question or None, "mismatch": mismatch}

    def _pieces(self, review: Review, place: str, positions: str) -> Pieces:
        text = review.cells.get("antecedent_text")
        if text is None or is_same("antecedent_text", text, cell_text(self.row.get("antecedent_text"))):
            return self.passage.pieces
        try:
            pieces = tuple(filter(None, map(self.passage.trimmed, self.passage.find_pieces(text, positions))))
        except UnplacedError as error:
            raise MinerError(f"{place}: {error}: {REMEDY}.") from error
        if any(a.sentence == b.sentence and b.start < a.end for a, b in zip(pieces, pieces[1:], strict=False)):
            raise MinerError(f"{place}: the pieces of {text!r} overlap: make each long enough to occur only once.")
        return pieces

    def _correlate(self, review: Review, place: str, pieces: Pieces) -> Span | None:
        """Return the stated correlate; or else the earlier one, if the antecedent still has it; or else the model's."""
        mined = cell_text(self.row["correlate"])
        text = review.cells.get("correlate", mined)
        if pieces == self.passage.pieces and is_same("correlate", text, mined):
            return self.passage.correlate
        found = self.passage.find_correlate(text, pieces) if text else None
        if text and not found and review.states("correlate"):
            remedy = "copy it from the antecedent, correct that too, or clear the cell"
            antecedent = self.passage.text(pieces)
            raise MinerError(f"{place}: the correlate {text!r} is not in the antecedent {antecedent!r}: {remedy}.")
        if found or review.states("correlate") or not pieces:
            return found and self.passage.trimmed(found)
        return self.model.words.correlate(self.window, self.model.encode(self.window), _in_one_sentence(pieces, None))

    def _resolution(self, pieces: Pieces, correlate: Span | None) -> Resolution:
        window, model, main = self.window, self.model, _in_one_sentence(pieces, correlate)
        encoded, clauses, question = model.encode(window), [], None
        if main:
            question = model.speller.question(Source(window, main, correlate), encoded)
            holds_all = containment_matrix(list(main), window.candidates).all(axis=0)
            clauses = [window.candidates[k] for k in np.flatnonzero(holds_all)]
            clauses = [min(clauses, key=lambda span: span.end - span.start, default=main[0]._replace(end=main[-1].end))]
        ranking = model.clauses.rank(Window.of(window.sentences, window.remnant, clauses))
        reading = model.readings.reading(window, encoded, correlate)
        return Resolution(AntecedentWords(pieces, correlate, 1.0), ranking, question, reading)

    def _columns(self, resolution: Resolution) -> PhraseRow:
        """Return a resolution as a row, with offsets in the document. What the old row has of its place is left out."""
        row = columns_of(build_sluice(self.window, self.passage.numbers, resolution, self.row.get("probability", 1)))
        row |= {"context_speakers": self.row.get("context_speakers"), "context_offsets": None}
        for piece in row["antecedent_pieces"]:
            piece |= self._in_document(piece["sentence"], piece, "char_start", "char_end")
        row |= self._in_document(row["antecedent_sentence"], row, "antecedent_char_start", "antecedent_char_end")
        return row | {"speaker_change": speaker_change(row)}

    def _in_document(self, sentence: int | None, offsets: dict[str, Any], *names: str) -> dict[str, int | None]:
        """Return offsets in the document. They are unknown if markup or spaces made the sentence longer there."""
        known = dict(zip(self.passage.numbers, self.row.get("context_offsets") or (), strict=False))
        start, end = known.get(sentence, (None, None)) if sentence is not None else (None, None)
        if sentence is None or start is None or end - start != len(self.passage.quotation.texts[sentence]):
            return dict.fromkeys(names)
        return {name: start + offsets[name] for name in names}


def _in_one_sentence(pieces: Pieces, correlate: Span | None) -> Pieces:
    """Return the pieces that the question is made from: those in the correlate's sentence, or else in the first."""
    return tuple(piece for piece in pieces if piece.sentence == (correlate or pieces[0]).sentence)
