"""Measure the accuracy of `overt_questions` on 300 model-labelled sentences with a WH-word, for docs/accuracy.md."""

import csv
from pathlib import Path

from benchmarks.data import RUNNING_DEV
from benchmarks.pages import publish
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.models.model_files import default_detector
from miner.pipeline.counting import OvertCounts
from miner.syntax.documents import Document
from miner.text.batch import TextBatch
from miner.text.texts import Text

# Each row gives a character offset within a sentence, and the word that embeds a WH-question there, if any.
LABELS = Path(__file__).with_name("embedded_questions.csv")


def measure(data: Path) -> None:
    reading, counts = ReadOptions(parser="spacy"), OvertCounts(default_detector())
    batches = read_corpus(find_inputs([str(data / RUNNING_DEV)]), reading)
    texts = {text.document.doc_id: text for batch in batches if isinstance(batch, TextBatch) for text in batch.texts}
    labelled = counted = right = 0
    for label in csv.DictReader(LABELS.read_text().splitlines()):
        text = texts[label["doc_id"]]
        sentence = text.sentence(text.sentence_at(int(label["character"]))).text
        sentence_text = Text.of(Document("d", "f", 0), " ".join(sentence.split()))
        counts.add(TextBatch([sentence_text], reading.load_parser), prefilter=True)
        embedders = [row["embedder"] for row in counts.take() if row["embedder"] for _ in range(row["count"])]
        labelled += bool(label["governor"])
        counted += len(embedders)
        right += label["governor"] in embedders
    figures = f"The labels mark {labelled} questions. The rule counts {counted}, of which {right} are right.\n"
    publish("accuracy.md", "overt-questions", figures)
