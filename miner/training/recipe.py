"""A `Recipe` holds every choice that affects training."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from miner.antecedents.features.matrix import GROUPS
from miner.antecedents.pmi import PmiTable
from miner.io import container
from miner.io.locations import Location
from miner.models import model_files
from miner.training.labels.analyses import Analysis
from miner.training.labels.windows import RunningText


@dataclass(frozen=True)
class Recipe:
    kind: str
    groups: str = "".join(GROUPS)
    per_type: bool = False
    seed: int = 0
    pmi: PmiTable = field(default_factory=model_files.default_pmi)
    # For neural models
    epochs: int | None = None
    auxiliary: tuple[str, ...] = ()
    vectors: str | None = None
    checkpoint: Location | None = None
    # For the detector, the word selector and the encoder of `fast` and `best`
    running: RunningText | None = None
    reviewed: Sequence[Analysis] = ()  # hits with a verdict


def is_checkpoint(file: Location) -> bool:
    """Return whether training wrote this file. Every trainer's checkpoint names the identity of its data."""
    try:
        header, _ = container.unpack(file.read())
    except ValueError:
        return False
    return isinstance(header, dict) and "identity" in header
