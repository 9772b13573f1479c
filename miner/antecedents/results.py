"""A resolved sluice, as the Python API returns it and the tables store it."""

from dataclasses import dataclass

from miner.antecedents.question import question
from miner.antecedents.site import is_negated
from miner.antecedents.window import Marks, Ranking, Span, Window
from miner.detection import phrases

_SLUICE_TYPES = {
    "reason": "why reason reasons purpose",
    "manner": "how",
    "extent": "extent degree amount",
    "entity": "what who whose",
    "temporal": "when time date day year",
    "locative": "where",
    "which": "which",
}
SLUICE_TYPES = tuple(_SLUICE_TYPES)
_TYPE_OF_WORD = {word: name for name, words in _SLUICE_TYPES.items() for word in words.split()}


@dataclass(frozen=True, kw_only=True)
class Passage:
    """Some tokens of a sentence. Counting is from 0 and ends are exclusive."""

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
    antecedent_pieces: tuple[Passage, ...] = ()  # its own words
    antecedent_text: str | None = None  # as the source spells them

    @property
    def antecedent(self) -> Candidate | None:
        """The clause that holds the antecedent's words."""
        return self.candidates[0] if self.antecedent_pieces else None


def sluice_type(window: Window) -> str:
    """The paper's type: from the WH type, or from the noun in "to what *extent*"."""
    site = window.site
    by_wh = _TYPE_OF_WORD.get(phrases.WH_TYPES[site.wh], "extent")
    return _TYPE_OF_WORD.get(window.home.lemma(site.end - 1), by_wh) if site.wh == phrases.WHAT else by_wh


def describe(window: Window, first: int, ranking: Ranking, marks: Marks, probability: float) -> Sluice:
    """`first` is the number of the window's first sentence in its document."""

    def passage(span: Span) -> Passage:
        sentence = window.sentences[span.sentence]
        char_start, char_end = sentence.characters(span.start, span.end)
        text = sentence.string(span.start, span.end)
        return Passage(
            sentence=first + span.sentence,
            start=span.start,
            end=span.end,
            text=text,
            char_start=char_start,
            char_end=char_end,
        )

    at, home, site = window.remnant.sentence, window.home, window.site
    candidates = tuple(
        Candidate(**vars(passage(span)), score=score, features=dict(zip(ranking.names, values, strict=True)))
        for span, score, values in zip(ranking.spans, ranking.scores.tolist(), ranking.features.tolist(), strict=True)
    )
    texts = [sentence.string() for sentence in window.sentences]
    return Sluice(
        remnant=passage(window.remnant),
        wh_type=phrases.WH_TYPES[site.wh],
        sluice_type=sluice_type(window),
        kind="embedded" if site.governor >= 0 else "root",
        governor=home.lemma(site.governor) if site.governor >= 0 else None,
        negated=bool(is_negated(home.tokens, site)),
        sentence_text=texts[at],
        context_before="\n".join(texts[:at]),
        context_after="\n".join(texts[at + 1 :]),
        candidates=candidates,
        confidence=marks.confidence,
        correlate=passage(marks.correlate) if marks.correlate else None,
        question=question(window, marks.pieces, marks.correlate) if marks.pieces else None,
        probability=probability,
        antecedent_pieces=tuple(map(passage, marks.pieces)),
        antecedent_text=" … ".join(window.sentences[n].spelled(start, end) for n, start, end in marks.pieces) or None,
    )
