"""Reproduce Table 2 of Anand and Hardt (2016), on their own candidate sets."""

from pathlib import Path

import numpy as np

from benchmarks.pages import markdown, publish
from miner.parsing import parsers
from miner.training.evaluation import Prediction, first_choice, fold_models, interval, paired_p
from miner.training.labels.analyses import analyses_by_parser
from miner.training.labels.examples import Example, WindowOptions, make_examples
from miner.training.labels.files import SPLITS, read_labels
from miner.training.model import train
from miner.training.recipe import Recipe

# These are the paper's ConAccuracy and TokF on the training folds, and then on the test folds.
PAPER = {
    "HC-DCSNR": "73.8 72.4 72.4 71.5",
    "HC-CSNR": "41.8 51.8 40.3 51.6",
    "HC-DCSR": "72.9 71.6 72.1 71.0",
    "HC-DSNR": "53.5 59.1 52.7 58.3",
    "HC-DCNR": "65.8 67.1 64.6 65.9",
    "HC-DCSN": "73.3 72.1 72.7 71.8",
    "HC-DCS": "72.7 71.5 72.5 71.3",
    "HC-DCN": "65.6 67.8 64.3 66.8",
    "HC-DC": "63.3 65.4 63.0 65.4",
    "HC-DS": "51.2 57.2 50.9 57.1",
    "HC-D": "41.6 51.6 41.5 51.6",
    "HC-C": "30.6 45.1 28.9 45.3",
    "HC-S": "30.7 43.0 27.0 42.0",
    "HC-N": "30.5 38.6 30.7 38.2",
    "HC-R": "23.6 35.9 22.2 33.1",
    "Maxent": "65.3 70.2 64.2 68.0",
    "Random": "19.4 44.1 19.5 46.3",
    "Clst": "41.2 52.1 - -",
    "ClstBef": "56.5 67.9 - -",
}


def _predictions(name: str, examples: list[Example]) -> tuple[list[Prediction], list[Prediction]]:
    """Return a system's predictions on the training folds and on the test folds.

    As in the paper, the fixed baselines run on all records at once, and have no test folds.
    """
    if name.startswith("Clst"):
        model = train(Recipe(name.lower()), [])
        return [first_choice(model.clauses.rank(example.window), example) for example in examples], []
    recipe = Recipe("hillclimb", name.removeprefix("HC-")) if name.startswith("HC") else Recipe(name.lower(), "DCSNR")
    examples = [example for example in examples if SPLITS["test"](example.record.month)]
    seen: list[Prediction] = []
    unseen: list[Prediction] = []
    for model, held_out in fold_models(recipe, examples, 10):
        for example in examples:
            prediction = first_choice(model.clauses.rank(example.window), example)
            (unseen if example.record in held_out else seen).append(prediction)
    return seen, unseen


def reproduce(data: Path) -> None:
    records = read_labels([str(data / "newswire" / "antecedents.jsonl")]).records
    examples = make_examples(analyses_by_parser(records, parsers.load("spacy")), WindowOptions(given=True))
    rows = []
    full_model: list[Prediction] = []  # the test predictions of HC-DCSNR, which comes first
    for name, published in PAPER.items():
        seen, unseen = _predictions(name, examples)
        ours = [
            f"{100 * np.mean([getattr(prediction, metric) for prediction in predictions]):.1f}" if predictions else "-"
            for predictions in (seen, unseen)
            for metric in ("credit", "token_f1")
        ]
        margin = f"±{100 * interval([prediction.credit for prediction in unseen or seen])[1]:.1f}"
        p = f"{paired_p(unseen, full_model):.3f}" if full_model and unseen else "-"
        full_model = full_model or unseen
        pairs = zip(ours, published.split(), strict=True)
        rows.append([name, *(f"{figure} ({paper})" if figure != "-" else "-" for figure, paper in pairs), margin, p])
    header = ["system", "accuracy, train", "TokF, train", "accuracy, test", "TokF, test", "95% interval", "p"]
    note = f"\nThere are {len(full_model):,} test records.\n"
    publish("reproduction.md", "anand-hardt", markdown(header, rows) + note)
