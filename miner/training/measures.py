"""This module measures a model on labelled running text. docs/accuracy.md defines the measures."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from miner.io.streams import InputFile
from miner.models.words import RIGHT_F1, f1
from miner.pipeline.scan import excerpts_of
from miner.pipeline.score import Scorer
from miner.pipeline.sluice import Passage, Sluice
from miner.questions.edits import in_full
from miner.syntax.spelling import ALPHANUMERIC_WORD
from miner.text.texts import Text
from miner.training.evaluation import calibration_gap, multiset
from miner.training.labels.records import CharacterSpan
from miner.training.labels.running_labels import Label, is_partial, labelled_batches

MEASURES = ("precision", "recall", "remnant", "words", "resolved", "none", "question", "spelled", "correlate")
ALL = "all"
Scores = dict[str, list[float]]  # for each measure, the values whose mean it is


def measure(file: InputFile, parser: str, scorer: Scorer) -> dict[str, Scores]:
    """Return the scores of all labelled documents, and then those of each genre, which is the name of its file."""
    by_genre: dict[str, Scores] = defaultdict(lambda: defaultdict(list))
    for batch, labels in labelled_batches(file, parser):
        sluices = defaultdict(list)
        for hit in scorer.hits(excerpts_of(batch, scorer.radius, prefilter=True).batch(batch.parser)):
            sluices[hit.document.doc_id].append(scorer.sluice(hit))
        for text in batch.texts:
            doc_id, genre = text.document.doc_id, text.document.file_name.split(".")[0]
            _score_document(text, labels[doc_id], sluices[doc_id], by_genre[genre])
    return {ALL: _joined(by_genre.values())} | {genre: by_genre[genre] for genre in sorted(by_genre.keys() - {ALL})}


def _joined(parts: Iterable[Scores]) -> Scores:
    joined: Scores = defaultdict(list)
    for scores in parts:
        for name, values in scores.items():
            joined[name] += values
    return joined


def _score_document(text: Text, labels: list[Label], sluices: list[Sluice], scores: Scores) -> None:
    """Add a document's hits and misses. A joined remnant counts once, however many labels and hits it has."""
    agreements: dict[int, float] = {}
    for sluice in sluices:
        start, end = _characters(sluice.remnant)
        inside = [label for label in labels if start <= label.wh[0] < end]
        gold = next((label for label in inside if label.label == "sluice"), None)
        is_unknown = any(label.label == "doubtful" for label in inside) or (not inside and is_partial(text.document))
        if not gold and not is_unknown:
            scores["precision"].append(0)
        elif gold and _start(gold) not in agreements:
            agreements[_start(gold)] = _score_sluice(text, sluice, gold, scores)
    for start in {_start(label) for label in labels if label.label == "sluice"}:
        scores["recall"].append(start in agreements)
        scores["resolved"].append(agreements.get(start, 0) >= RIGHT_F1)


def _score_sluice(text: Text, sluice: Sluice, label: Label, scores: Scores) -> float:
    """Add the scores of a hit that is a true sluice, and return the F1 of its antecedent's words."""
    predicted = _word_starts(text, map(_characters, sluice.antecedent_pieces))
    gold = _word_starts(text, label.antecedent or [])
    agreement = f1(predicted, gold)
    scores["precision"].append(1)
    scores["words"].append(agreement)
    scores["confidence"].append(sluice.confidence or 0.0)
    if label.remnant:
        scores["remnant"].append(
            _word_starts(text, [_characters(sluice.remnant)]) == _word_starts(text, [label.remnant])
        )
    if label.reprise is not None:
        _score_class(scores, sluice.reading, "reprise" if label.reprise else "direct")
    if not gold:
        scores["none"].append(not predicted)
        return agreement
    _score_class(scores, sluice.construction, "merger" if label.correlate else "sprouting")
    scores["construction"].append(sluice.construction == ("merger" if label.correlate else "sprouting"))
    if label.question:
        scores["question"].append(f1(_bag(sluice.question or ""), _bag(label.question)))
    if agreement == 1:
        ours = _bag(sluice.correlate.text if sluice.correlate else "")
        theirs = _bag(text.prose.between(*(label.correlate or (0, 0))))
        scores["correlate"].append(f1(ours, theirs) > 0)
        scores["spelled"] += [in_full(sluice.question or "") == in_full(label.question)] if label.question else []
    return agreement


def _score_class(scores: Scores, predicted: str | None, labelled: str) -> None:
    scores[f"{predicted} precision"].append(predicted == labelled)
    scores[f"{labelled} recall"].append(predicted == labelled)


def _start(label: Label) -> int:
    return (label.remnant or label.wh)[0]


def _characters(passage: Passage) -> CharacterSpan:
    return passage.char_start or 0, passage.char_end or 0


def _word_starts(text: Text, pieces: Iterable[CharacterSpan]) -> set[int]:
    """Return where each word starts within some character spans of a document."""
    spans = (map(text.prose.index_of, piece) for piece in pieces)
    return {word.start() for span in spans for word in ALPHANUMERIC_WORD.finditer(text.text, *span)}


def _bag(text: str) -> set[tuple[str, int]]:
    return multiset(ALPHANUMERIC_WORD.findall(text.lower()))


def means(scores: Scores) -> list[str]:
    """Return the number of sluices and the mean of each of MEASURES, or a dash where there is nothing to measure."""
    return [f"{len(scores['recall']):,}", *(f"{fmean(scores[name]):.3f}" if scores[name] else "-" for name in MEASURES)]


def calibration(scores: Scores) -> float:
    return calibration_gap(scores["confidence"], [words >= RIGHT_F1 for words in scores["words"]])


def reprise_f1(scores: Scores) -> float:
    called, labelled = scores["reprise precision"], scores["reprise recall"]
    return 2 * sum(called) / (len(called) + len(labelled))


def summary(by_genre: dict[str, Scores]) -> str:
    """Return a table with a row for each genre, and what is measured only over all of them."""
    rows = [["", "sluices", *MEASURES], *([genre, *means(scores)] for genre, scores in by_genre.items())]
    width = max(len(row[0]) for row in rows)
    lines = [row[0].ljust(width) + "".join(cell.rjust(10) for cell in row[1:]) for row in rows]
    scores = by_genre[ALL]
    if scores["confidence"]:
        lines.append(f"The calibration error of `confidence` is {calibration(scores):.3f}.")
    if scores["reprise recall"]:
        lines.append(f"The F1 of `reading` on {len(scores['reprise recall']):,} reprises is {reprise_f1(scores):.3f}.")
    return "\n".join(lines)
