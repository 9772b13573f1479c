"""Early stopping, with a checkpoint after each epoch."""

import json
from typing import Any

import numpy as np
import torch

from miner.errors import MinerError
from miner.io.locations import Location
from miner.models import container
from miner.taggers.tagger import Tagger

PATIENCE = 5  # epochs without a better validation score


class Progress:
    """Validation scores and the best weights so far, kept in step with the checkpoint."""

    def __init__(self, tagger: Tagger, optimizer: Any, checkpoint: Location | None, identity: str) -> None:
        self.network, self.optimizer, self.checkpoint, self.identity = tagger.network, optimizer, checkpoint, identity
        self.scores: list[float] = []
        self.best: dict[str, torch.Tensor] = {}
        if checkpoint and checkpoint.exists():
            self._resume(checkpoint)

    def has_stalled(self) -> bool:
        return bool(self.scores) and len(self.scores) - 1 - int(np.argmax(self.scores)) >= PATIENCE

    def add(self, score: float) -> None:
        if score > max(self.scores, default=-1):
            self.best = {name: tensor.clone() for name, tensor in self.network.state_dict().items()}
        self.scores.append(score)
        if self.checkpoint:
            groups = {"best": self.best, "last": self.network.state_dict(), **self.optimizer.state_dict()["state"]}
            arrays = {f"{group}/{name}": t.numpy() for group, own in groups.items() for name, t in own.items()}
            self.checkpoint.write(
                container.pack(json.dumps({"identity": self.identity, "scores": self.scores}), arrays)
            )

    def _resume(self, checkpoint: Location) -> None:
        try:
            header, arrays = container.unpack(checkpoint.read())
        except ValueError:
            header, arrays = {}, {}
        if header.get("identity") != self.identity:
            raise MinerError(
                f"{checkpoint} is from training with other data or settings: delete it, or change --output."
            )
        groups: dict[str, dict[str, torch.Tensor]] = {}
        for key, array in arrays.items():
            group, _, name = key.partition("/")
            groups.setdefault(group, {})[name] = torch.tensor(array)
        self.scores, self.best = header["scores"], groups.pop("best")
        self.network.load_state_dict(groups.pop("last"))
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": {int(n): s for n, s in groups.items()}})
