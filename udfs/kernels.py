"""These calls make numba compile the kernels. The three share few kernels, and so can run side by side."""

from itertools import islice

import numpy as np

from miner.antecedents.window import Span, Window
from miner.detection.classify import find_phrases
from miner.detection.cues import lacks_question_mark
from miner.detection.detector import probabilities
from miner.detection.governors import particle_of
from miner.detection.phrases import after_emphasis, wh_type
from miner.detection.suggest import second_wh_word
from miner.formats.base import ReadOptions
from miner.formats.reading import read_corpus
from miner.io.streams import InputFile
from miner.models import model_files
from miner.pipeline.sluice import build_sluice
from miner.syntax.sentences import Sentence, Sentences
from miner.syntax.tokens import TOKEN, says
from miner.syntax.trees import EXTENT
from miner.text.batch import TextBatch
from miner.text.markup import without_markup


def compile_reader(file: InputFile, reading: ReadOptions) -> None:
    for batch in islice(read_corpus([file], reading), 1):
        if isinstance(batch, TextBatch):
            batch.skim(batch.with_wh_word())
            without_markup("&amp;")
            sentence = Sentence.of([])
        else:
            sentence = batch.read(np.zeros(1, np.int64))[0]
        Window.of([sentence], Span(0, 0, 0))  # without a tree, that cuts clauses from dependencies


def compile_detection() -> None:
    nothing, detector = Sentences.of([]), model_files.default_detector()
    probabilities(detector, nothing, find_phrases(nothing.tokens, nothing.starts))
    detector.sums(np.zeros((1, len(detector.names))))
    particle_of(np.zeros(1, TOKEN), 0)


def compile_features() -> None:
    tokens = np.zeros(2, TOKEN)
    tokens["head"] = -1
    says(tokens, 0, "why")  # Python calls these too
    for kernel in (after_emphasis, second_wh_word, wh_type):
        kernel(tokens, 0)
    lacks_question_mark(tokens, 0, 1)
    sentence = Sentence(tokens, np.zeros(0, np.uint8), np.array([(0, 2)], EXTENT))
    window = Window.of([sentence, sentence], Span(1, 0, 1))
    build_sluice(window, range(len(window.sentences)), model_files.bundled("fast").resolve(window), 1.0)
