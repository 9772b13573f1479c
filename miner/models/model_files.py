"""Model files. Each has a format version, the feature list and the PMI counts that the model was trained with."""

import json
from functools import cache
from importlib import resources
from typing import Any, cast

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from miner.antecedents.features.matrix import FEATURES
from miner.antecedents.pmi import PmiTable
from miner.errors import MinerError
from miner.io.locations import Location
from miner.models import container
from miner.models.base import Model
from miner.models.baselines import BASELINES, baseline
from miner.models.kinds import KINDS
from miner.models.marker import Marker
from miner.models.marking import Marking

FORMAT_VERSION = 2
DEFAULT = "best"
TRAINED = {name: kind.bundled for name, kind in KINDS.items() if kind.bundled}
BUNDLED = (*BASELINES, *TRAINED)
_FOLDER = resources.files("miner") / "bundled"


class _Header(msgspec.Struct):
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


def bundled_marker(name: str = "fast") -> Marker:
    return cast(Marking, bundled(name)).marker


def marker_of(model: Model) -> Marker:
    """A model that only ranks clauses borrows `fast`'s."""
    return model.marker if isinstance(model, Marking) else bundled_marker()


def files_of(name: str) -> list[Location]:
    """Return the user's file that a model's name stands for, or none for a bundled model."""
    return [] if name in BUNDLED else [Location.of(name)]


def load(name: str) -> Model:
    """A bundled model by name, or a model file by path."""
    if name in BASELINES:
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
        header = msgspec.convert(stored, _Header)
        if header.kind not in KINDS:
            raise MinerError(f"The model {name} is of the unknown kind {header.kind!r}: upgrade to use it.")
        if unknown := set(header.features) - set(FEATURES):
            raise MinerError(f"The model {name} needs the unknown feature {min(unknown)!r}: train it again.")
        kind, pmi = KINDS[header.kind], PmiTable.from_counts(header.pmi)
        model_class = kind.imported(kind.model)
        return model_class.restored(header.parameters, arrays, kind=header.kind, pmi=pmi, feature_names=header.features)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise MinerError(f"{name} is not a model file ({error!r}): write one with `sluice-miner train`.") from error


def dumps(model: Model) -> bytes:
    header = _Header(FORMAT_VERSION, model.kind, model.feature_names, model.parameters(), model.pmi.counts())
    lines = ",\n".join(
        f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}"
        for key, value in msgspec.structs.asdict(header).items()
    )
    return container.pack(f"{{\n{lines}\n}}\n", model.arrays())
