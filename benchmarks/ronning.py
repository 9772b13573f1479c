"""Reproduce Table 1 of Rønning, Hardt and Søgaard (2018): the token F1 of models trained on newswire only."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.pages import markdown, publish
from miner.antecedents.window import Span
from miner.io.locations import Location
from miner.models.words import f1
from miner.parsing import parsers
from miner.training.evaluation import predict
from miner.training.labels.analyses import analyses_by_parser
from miner.training.labels.examples import Example, WindowOptions, make_examples, training_examples
from miner.training.labels.files import read_labels
from miner.training.model import train
from miner.training.recipe import Recipe

# Each kind has its name in the table, and the paper's F1 on newswire, embedded dialogue and root dialogue.
SYSTEMS = {
    "hillclimb": ("Anand and Hardt's hill climber", "0.67 0.23 0.06"),
    "lstm": ("Single-task LSTM", "0.54 0.41 0.28"),
    "cascade": ("Søgaard and Goldberg's cascade", "0.64 0.41 0.20"),
    "stack": ("The paper's stack", "0.70 0.51 0.17"),
}


def _by_position(min_tokens: float) -> Callable[[Example], float]:
    """Score the sluice's sentence if at least `min_tokens` precede the remnant, and otherwise the previous one."""

    def score(example: Example) -> float:
        sentence, start, _ = example.window.remnant
        n = sentence if start >= min_tokens or sentence == 0 else sentence - 1
        return f1(example.window.word_positions(Span(n, 0, len(example.window.sentences[n]))), example.gold)

    return score


def _mean_and_range(scores: Any) -> str:
    mean = f"{scores.mean():.3f}"
    return f"{mean}, {scores.min():.2f} to {scores.max():.2f}" if len(scores) > 1 else mean


def reproduce(data: Path, checkpoints: Path, seeds: int) -> None:
    files = ("newswire/antecedents.jsonl", "dialogue/embedded.jsonl", "dialogue/root.jsonl")
    news, *dialogue = (
        analyses_by_parser(read_labels([str(data / file)]).records, parsers.load("spacy")) for file in files
    )
    held_out = [pair for pair in news if (pair.record.month or "").startswith("1998")]
    tests = [make_examples(parsed, WindowOptions()) for parsed in (held_out, *dialogue)]
    training = [pair for pair in news if pair not in held_out]
    checkpoints.mkdir(parents=True, exist_ok=True)
    rows = [
        [name, *(f"{np.mean(list(map(rule, examples))):.2f}" for examples in tests)]
        for name, rule in (("The sentence or line before", _by_position(np.inf)), ("Position alone", _by_position(10)))
    ]
    for kind, (name, published) in SYSTEMS.items():
        scores = []
        for seed in range(seeds):
            auxiliary = str(data / "auxiliary"), str(data / "treebank")
            checkpoint = Location.of(checkpoints / f"{kind}-{seed}")
            model = train(
                Recipe(kind, seed=seed, auxiliary=auxiliary, checkpoint=checkpoint),
                training_examples([training], "parsed", seed),
            )
            scores.append([np.mean([predict(model, example).token_f1 for example in examples]) for examples in tests])
            print(kind, seed, np.round(scores[-1], 3), flush=True)
        columns = zip(np.transpose(scores), published.split(), strict=True)
        rows.append([name, *(f"{_mean_and_range(by_seed)} ({paper})" for by_seed, paper in columns)])
    note = f"\nSeeds: {seeds}. {len(training):,} training records, and {len(held_out)} newswire test records.\n"
    header = ["system", "newswire", "dialogue, embedded", "dialogue, root"]
    publish("reproduction.md", "ronning", markdown(header, rows) + note)
