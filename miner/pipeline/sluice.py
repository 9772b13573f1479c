"""This module defines a resolved `Sluice`, as the Python API returns it and the tables store it."""

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from miner.antecedents import prepositions, variables
from miner.antecedents.site import is_negated
from miner.antecedents.sluice_types import sluice_type
from miner.antecedents.window import Span, Window
from miner.detection import phrases
from miner.detection.governors import governor_name
from miner.models.model import Resolution
from miner.models.words import AntecedentWords
from miner.pipeline.quotation import Quotation
from miner.runs.tables import SCHEMAS

_STYLES = {
    "remnant": "background: #ffd978; color: #000; font-weight: bold",
    "antecedent": "background: #dcebff; color: #000",
    "correlate": "background: #c9efd3; color: #000; text-decoration: underline",
}


@dataclass(frozen=True, kw_only=True)
class Passage:
    """A Passage is a span of a sentence's tokens. Counting is from 0, and ends are exclusive."""

    sentence: int
    start: int
    end: int
    text: str  # the tokens, joined by spaces
    char_start: int | None  # in the document's text, where the input says
    char_end: int | None


@dataclass(frozen=True, kw_only=True)
class Candidate(Passage):
    score: float
    features: dict[str, float]


@dataclass(frozen=True, kw_only=True)
class Sluice:
    remnant: Passage
    wh_type: str
    sluice_type: str
    kind: str  # "embedded" or "root"
    governor: str | None
    negated: bool
    sentence_text: str
    context_before: str  # a sentence a line
    context_after: str
    candidates: tuple[Candidate, ...]  # best first
    confidence: float | None
    correlate: Passage | None
    question: str | None  # the sluice spelled out
    probability: float = 1.0  # that it is a sluice
    antecedent_pieces: tuple[Passage, ...] = ()  # the antecedent's words
    antecedent_text: str | None = None  # as the source spells them
    quote: str = ""  # the sluice's sentence, as the source spells it
    quote_before: str = ""  # its context likewise, a sentence a line
    quote_after: str = ""
    construction: str | None = None  # "merger" or "sprouting", if it has an antecedent
    preposition: str | None = None  # "pied-piped", "swiped" or "stranded"
    antecedent_distance: int | None = None  # in sentences
    antecedent_direction: str | None = None  # "before", "after" or "around" the remnant
    context_sentences: tuple[int, ...] = ()  # the numbers of the context's sentences, with the sluice's own
    reading: str = "direct"  # or "reprise"
    correlate_type: str | None = None  # "indefinite", "definite" or "contrast"
    multiple: bool = False  # whether two WH-phrases stand side by side in the remnant
    mismatch: str | None = None  # the first of "polarity", "modality" and "tense" in which the question differs
    context_offsets: tuple[tuple[int | None, int | None], ...] = ()  # where each of `context_sentences` starts and ends

    @property
    def antecedent(self) -> Candidate | None:
        """Return the clause that holds the antecedent's words, or None if there is no antecedent."""
        return self.candidates[0] if self.antecedent_pieces else None

    def _repr_html_(self) -> str:
        return as_html(self)


def as_html(sluice: Sluice) -> str:
    """Render a sluice for a notebook, in such a way that text between two dollar signs is not taken for a formula."""
    quotation = Quotation.of(columns_of(sluice))
    marked = "".join(
        f'<mark title="{role}" style="{_STYLES[role]}">{html.escape(text)}</mark>' if role else html.escape(text)
        for text, role in quotation.segments(quotation.minimal_context)
    )
    facts = sluice.question, sluice.kind, sluice.construction, sluice.preposition
    note = html.escape(" · ".join([*filter(None, facts), f"probability {sluice.probability:.2f}"]))
    content = f"{marked}<br><small>{note}</small>".replace("$", "<span>$</span>")
    return f'<p class="tex2jax_ignore mathjax_ignore">{content}</p>'


def columns_of(sluice: Sluice, origin: int = 0) -> dict[str, Any]:
    """Return a sluice's row, with its document's columns empty. `origin` is added to the character offsets."""

    def fields(passage: Passage) -> dict[str, Any]:
        char_start, char_end = shifted((passage.char_start, passage.char_end), origin)
        return vars(passage) | {"char_start": char_start, "char_end": char_end}

    row = vars(sluice) | {"sentence": sluice.remnant.sentence}
    for name in ("remnant", "antecedent", "correlate"):
        if passage := getattr(sluice, name):
            row |= {name if key == "text" else f"{name}_{key}": value for key, value in fields(passage).items()}
    row["antecedent_pieces"] = list(map(fields, sluice.antecedent_pieces))
    row["context_offsets"] = [shifted(offsets, origin) for offsets in sluice.context_offsets]
    return {column: row.get(column) for column in SCHEMAS["sluices"].names}


def shifted(offsets: Iterable[int | None], origin: int) -> list[int | None]:
    return [None if offset is None else origin + offset for offset in offsets]


def _construction(antecedent: AntecedentWords) -> str | None:
    if not antecedent.pieces:
        return None
    return "merger" if antecedent.correlate else "sprouting"


def _preposition(window: Window, correlate: Span | None) -> str | None:
    n, start, end = correlate or (window.remnant.sentence, 0, 0)
    number = prepositions.preposition_position(
        window.sluice_sentence.tokens, window.site, window.sentences[n].tokens, start, end
    )
    return prepositions.POSITIONS[number]


def _direction(remnant: Span, pieces: tuple[Span, ...]) -> str | None:
    if not pieces:
        return None
    if pieces[-1] < remnant:
        return "before"
    return "after" if remnant < pieces[0] else "around"


def build_sluice(window: Window, numbers: Sequence[int], resolution: Resolution, probability: float) -> Sluice:
    """Build the Sluice of a resolved window. `numbers` are those of the window's sentences in their document."""
    (pieces, correlate, confidence), ranking, question, reading = resolution

    def passage(span: Span) -> Passage:
        sentence = window.sentences[span.sentence]
        char_start, char_end = sentence.characters(span.start, span.end)
        text = sentence.string(span.start, span.end)
        return Passage(
            sentence=numbers[span.sentence],
            start=span.start,
            end=span.end,
            text=text,
            char_start=char_start,
            char_end=char_end,
        )

    at, home, site = window.remnant.sentence, window.sluice_sentence, window.site
    candidates = tuple(
        Candidate(**vars(passage(span)), score=score, features=dict(zip(ranking.names, values, strict=True)))
        for span, score, values in zip(ranking.spans, ranking.scores.tolist(), ranking.features.tolist(), strict=True)
    )
    texts = [sentence.string() for sentence in window.sentences]
    quotes = [sentence.quote.text for sentence in window.sentences]
    return Sluice(
        remnant=passage(window.remnant),
        wh_type=phrases.WH_TYPES[site.wh],
        sluice_type=sluice_type(window),
        kind="embedded" if site.governor >= 0 else "root",
        governor=governor_name(home, site.governor) if site.governor >= 0 else None,
        negated=bool(is_negated(home.tokens, site)),
        sentence_text=texts[at],
        context_before="\n".join(texts[:at]),
        context_after="\n".join(texts[at + 1 :]),
        candidates=candidates,
        confidence=confidence,
        correlate=passage(correlate) if correlate else None,
        question=question.text if question else None,
        probability=probability,
        antecedent_pieces=tuple(map(passage, pieces)),
        antecedent_text=" … ".join(window.sentences[n].spelled(start, end) for n, start, end in pieces) or None,
        quote=quotes[at],
        quote_before="\n".join(quotes[:at]),
        quote_after="\n".join(quotes[at + 1 :]),
        construction=_construction(resolution.antecedent),
        preposition=_preposition(window, correlate),
        antecedent_distance=abs(pieces[0].sentence - at) if pieces else None,
        antecedent_direction=_direction(window.remnant, pieces),
        context_sentences=tuple(numbers),
        reading=reading,
        correlate_type=variables.correlate_type(window, correlate) if correlate else None,
        multiple=variables.second_wh_offset(window) is not None,
        mismatch=question.mismatch if question else None,
        context_offsets=tuple((sentence.quote.start, sentence.quote.end) for sentence in window.sentences),
    )
