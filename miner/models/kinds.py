"""The kinds of model. Their modules are imported only when they are used, since some need PyTorch."""

from typing import Any, NamedTuple

from miner.extras import require


class Kind(NamedTuple):
    model: str  # the subclass of Model, as "module:name"
    trainer: str  # a function from a Recipe and examples to such a model
    bundled: str | None = None  # its file in miner/bundled
    extra: str = "train"  # what to install if an import fails
    has_groups: bool = False  # whether it takes --without and --per-type

    def imported(self, reference: str) -> Any:
        module, _, name = reference.partition(":")
        return getattr(require(module, self.extra), name)


_LINEAR, _BASELINE = "miner.models.linear:Linear", "miner.training.linear:train_baseline"
_MARKING = "miner.models.marking:Marking", "miner.training.marking:train_marking"
_TAGGER = Kind("miner.taggers.tagger:Tagger", "miner.taggers.training:train_tagger", extra="neural")
KINDS = {
    "random": Kind("miner.models.baselines:Random", _BASELINE),
    "clst": Kind(_LINEAR, _BASELINE),
    "clstbef": Kind(_LINEAR, _BASELINE),
    "maxent": Kind(_LINEAR, "miner.training.linear:train_maxent", "maxent.json", has_groups=True),
    "hillclimb": Kind(_LINEAR, "miner.training.linear:train_hillclimb", "hillclimb.json", has_groups=True),
    "fast": Kind(*_MARKING, "fast.json"),
    "best": Kind(*_MARKING, "best.safetensors"),
    "lstm": _TAGGER,
    "cascade": _TAGGER,
    "stack": _TAGGER,
}
