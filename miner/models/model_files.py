"""This module loads and stores models. A file has a format version, its features' names and its PMI counts."""

import json
from functools import cache
from importlib import resources
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from miner.antecedents.features.matrix import FEATURES
from miner.antecedents.features.span_matrix import SPAN_FEATURES
from miner.antecedents.pmi import PmiTable
from miner.detection.detector import CUES
from miner.errors import MinerError
from miner.forest import Forest
from miner.io import container
from miner.io.locations import Location
from miner.jit import Array
from miner.models import legacy
from miner.models.clauses import ClauseRanker
from miner.models.detector import Detector
from miner.models.encoder import Encoder
from miner.models.kinds import KINDS
from miner.models.model import ClauseFirstModel, Model, SupportWeights
from miner.models.rankers import BASELINES, baseline
from miner.models.readings import ReadingJudge
from miner.models.speller import Speller
from miner.models.words import WordSelector

FORMAT_VERSION = 3
DEFAULT = "best"
TRAINED = {name: kind.bundled for name, kind in KINDS.items() if kind.bundled}
BUNDLED = (*BASELINES, *TRAINED)
_FOLDER = resources.files("miner") / "bundled"
_OTHER_PARTS = "marker"  # the key in `parameters` of all but the clause ranker


class _ModelHeader(msgspec.Struct):
    format_version: int
    kind: str
    features: tuple[str, ...]
    parameters: dict[str, Any]
    pmi: dict[str, dict[str, int]]


@cache
def default_pmi() -> PmiTable:
    return PmiTable(pq.ParquetFile(pa.BufferReader((_FOLDER / "pmi.parquet").read_bytes())).read())


@cache
def bundled(name: str) -> Model:
    return load(name)


@cache
def default_detector() -> Forest:
    """Return the trees that tell overt WH-phrases from sluices in counting, whichever model scores the corpus."""
    return load("fast").detector.trees  # `bundled` would keep the model's other parts in memory


def clause_first(ranker: ClauseRanker) -> Model:
    """Complete a clause ranker with the other parts of `fast`."""
    fast = bundled("fast")
    return ClauseFirstModel(fast.detector, ranker, fast.words, fast.speller, fast.readings)


def files_of(name: str) -> list[Location]:
    """Return the user's file that a model's name stands for, or none for a bundled model."""
    return [] if name in BUNDLED else [Location.of(name)]


def load(name: str) -> Model:
    """Load a bundled model by its name, or a model file by its path."""
    if name in BASELINES:
        return clause_first(baseline(name, default_pmi()))
    if name in TRAINED:
        return loads((_FOLDER / TRAINED[name]).read_bytes(), name)
    if not Location.of(name).info().is_file:
        raise MinerError(f"There is no model {name!r}: give a file from `sluice-miner train`, or {', '.join(BUNDLED)}.")
    return loads(Location.of(name).read(), name)


def loads(content: bytes, name: str) -> Model:
    try:
        stored, arrays = container.unpack(content)
        if stored["format_version"] > FORMAT_VERSION:
            raise MinerError(f"The model {name} was written by a later sluice-miner: upgrade to use it.")
        header = msgspec.convert(stored, _ModelHeader)
        if header.kind not in KINDS:
            raise MinerError(f"The model {name} is of the unknown kind {header.kind!r}: upgrade to use it.")
        if unknown := set(header.features) - set(FEATURES):
            raise MinerError(f"The model {name} needs the unknown feature {min(unknown)!r}: train it again.")
        return _restored(header, arrays)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise MinerError(f"{name} is not a model file ({error!r}): write one with `sluice-miner train`.") from error


def _restored(header: _ModelHeader, arrays: dict[str, Array]) -> Model:
    kind, parts = KINDS[header.kind], header.parameters.pop(_OTHER_PARTS, None)
    fields = {"kind": header.kind, "pmi": PmiTable.from_counts(header.pmi), "feature_names": header.features}
    ranker_class = kind.imported(kind.ranker)
    if parts is None:
        return clause_first(legacy.ranker_class(ranker_class, arrays).restored(header.parameters, arrays, **fields))
    weights = parts["blend"]
    span_trees, correlate_trees = (Forest(SPAN_FEATURES, parts[name]) for name in ("words", "correlates"))
    if "speller" in parts:
        speller = Speller(parts["speller"], weights["question"])
        readings = ReadingJudge(Forest(SPAN_FEATURES, parts["readings"]), weights["reading"])
    else:
        speller, readings = bundled("fast").speller, bundled("fast").readings
    # An encoder of version 2 has no outputs for questions, so its model has no weights for them.
    encoder_class = Encoder if weights.get("question") else legacy.VersionTwoEncoder
    return Model(
        Detector(Forest(CUES, parts["detector"]), weights["probability"]),
        ranker_class.restored(header.parameters, {}, **fields),
        WordSelector(span_trees, correlate_trees, weights["words"], weights["correlate"], weights["confidence"]),
        speller,
        readings,
        encoder_class.of_arrays(arrays) if arrays else None,
        SupportWeights(*parts.get("support", Model.support)),
        parts.get("clause_exponent", 1.0),  # A model without one was calibrated with the clauses at full weight.
    )


def dumps(model: Model) -> bytes:
    ranker = model.clauses
    parameters = ranker.parameters() | ({} if isinstance(model, ClauseFirstModel) else {_OTHER_PARTS: _stored(model)})
    header = _ModelHeader(FORMAT_VERSION, ranker.kind, ranker.feature_names, parameters, ranker.pmi.counts())
    lines = ",\n".join(
        f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}"
        for key, value in msgspec.structs.asdict(header).items()
    )
    return container.pack(f"{{\n{lines}\n}}\n", (model.encoder or ranker).arrays())


def _stored(model: Model) -> dict[str, Any]:
    """Return all parts but the clause ranker and the encoder, as JSON."""
    detector, words = model.detector, model.words
    return {
        "detector": detector.trees.trees,
        "words": words.span_trees.trees,
        "correlates": words.correlate_trees.trees,
        "speller": model.speller.weights,
        "readings": model.readings.trees.trees,
        "blend": {
            "probability": detector.weights,
            "words": words.span_weights,
            "correlate": words.correlate_weights,
            "confidence": words.calibration,
            "question": model.speller.blend,
            "reading": model.readings.weights,
        },
        "support": model.support,
        "clause_exponent": model.clause_exponent,
    }
