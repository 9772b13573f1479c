"""Every choice that affects training."""

from dataclasses import dataclass, field

from miner.files import Location
from miner.models import store
from miner.pmi import PmiTable
from miner.sluices.features import GROUPS


@dataclass(frozen=True)
class Recipe:
    kind: str
    groups: str = "".join(GROUPS)
    per_type: bool = False
    seed: int = 0
    pmi: PmiTable = field(default_factory=store.default_pmi)
    # For neural models
    epochs: int | None = None
    auxiliary: tuple[str, ...] = ()
    vectors: str | None = None
    checkpoint: Location | None = None
