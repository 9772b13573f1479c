"""Model files. Each has a format version, the feature list and the PMI counts that the model was trained with."""

import json
from functools import cache
from importlib import resources
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from miner.errors import MinerError
from miner.extras import require
from miner.files import Location
from miner.jit import Array
from miner.models import container, taggers
from miner.models.base import Model
from miner.models.boosted import Boosted, Joined
from miner.models.encoder import Encoder
from miner.models.linear import ANY_TYPE, BASELINES, Linear, Random
from miner.pmi import PmiTable

FORMAT_VERSION = 1
DEFAULT = "fast"
TRAINED = {"maxent": "maxent.json", "hillclimb": "hillclimb.json", "fast": "fast.json", "best": "best.safetensors"}
BUNDLED = ("random", *BASELINES, *TRAINED)
_FOLDER = resources.files("miner") / "bundled"


@cache
def default_pmi() -> PmiTable:
    return PmiTable(pq.ParquetFile(pa.BufferReader((_FOLDER / "pmi.parquet").read_bytes())).read())


def baseline(kind: str, pmi: PmiTable, seed: int = 0) -> Model:
    return Random(kind, pmi, seed) if kind == "random" else Linear(kind, pmi, {ANY_TYPE: BASELINES[kind]})


def load(name: str) -> Model:
    """A bundled model by name, or a model file by path."""
    if name == "random" or name in BASELINES:
        return baseline(name, default_pmi())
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
        model = _build(stored["kind"], PmiTable.from_counts(stored["pmi"]), stored["parameters"], arrays)
        if unknown := set(stored["features"]) - set(model.feature_names):
            raise MinerError(f"The model {name} needs the unknown feature {min(unknown)!r}: train it again.")
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise MinerError(f"{name} is not a model file ({error!r}): write one with `sluice-miner train`.") from error
    return model


def _build(kind: str, pmi: PmiTable, parameters: dict[str, Any], arrays: dict[str, Array]) -> Model:
    if kind in taggers.KINDS:
        require("torch", "neural")
        from miner.models.taggers.tagger import Tagger

        return Tagger.restored(kind, pmi, parameters, arrays)
    if kind == "fast":
        return Boosted(kind, pmi, **parameters)
    if kind == "best":
        return Joined(kind, pmi, **parameters, encoder=Encoder.of_arrays(arrays))
    return Random(kind, pmi, **parameters) if kind == "random" else Linear(kind, pmi, **parameters)


def dumps(model: Model) -> bytes:
    stored = {
        "format_version": FORMAT_VERSION,
        "kind": model.kind,
        "features": model.feature_names,
        "parameters": model.parameters(),
        "pmi": model.pmi.counts(),
    }
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in stored.items())
    return container.pack(f"{{\n{lines}\n}}\n", model.arrays())
