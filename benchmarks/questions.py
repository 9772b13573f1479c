"""How right `overt_questions` is, on 300 model-labelled sentences with a WH-word, for docs/accuracy.md."""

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

# A character of each sentence, and the word that embeds a WH-question in it, if one does
LABELS = Path(__file__).with_name("embedded_questions.csv")


def questions(data: Path) -> None:
    reading, counts = ReadOptions(parser="spacy"), OvertCounts(default_detector())
    batches = read_corpus(find_inputs([str(data / RUNNING_DEV)]), reading)
    texts = {text.document.doc_id: text for batch in batches if isinstance(batch, TextBatch) for text in batch.texts}
    labelled = counted = right = 0
    for label in csv.DictReader(LABELS.read_text().splitlines()):
        text = texts[label["doc_id"]]
        sentence = text.sentence(text.sentence_at(int(label["character"]))).text
        alone = Text.of(Document("d", "f", 0), " ".join(sentence.split()))
        counts.add(TextBatch([alone], reading.load_parser), prefilter=True)
        found = [row["embedder"] for row in counts.take() if row["embedder"] for _ in range(row["count"])]
        labelled += bool(label["governor"])
        counted += len(found)
        right += label["governor"] in found
    figures = f"Of the {counted} questions that are counted, {right} are right; the labels have {labelled}.\n"
    publish("accuracy.md", "overt-questions", figures)
