"""This registry lists the kinds of model. It names their code by strings, since some of that needs PyTorch."""

from typing import Any, NamedTuple

from miner.extras import require


class ModelKind(NamedTuple):
    ranker: str  # the subclass of ClauseRanker, as "module:name"
    trainer: str  # the function that trains such a ranker, from a Recipe and examples
    bundled: str | None = None  # its file in miner/bundled
    extra: str = "train"  # what to install if an import fails
    has_groups: bool = False  # whether it takes --without and --per-type
    is_clause_first: bool = True  # whether it has only a ranker, and so loads as a ClauseFirstModel

    def imported(self, reference: str) -> Any:
        module, _, name = reference.partition(":")
        return getattr(require(module, self.extra), name)


_LINEAR, _BASELINE = "miner.models.rankers:LinearRanker", "miner.training.linear:train_baseline"
_BOOSTED = "miner.models.rankers:BoostedRanker", "miner.training.boosting:train_boosted"
_TAGGER = ModelKind("miner.taggers.tagger:Tagger", "miner.taggers.training:train_tagger", extra="neural")
KINDS = {
    "random": ModelKind("miner.models.rankers:RandomRanker", _BASELINE),
    "clst": ModelKind(_LINEAR, _BASELINE),
    "clstbef": ModelKind(_LINEAR, _BASELINE),
    "maxent": ModelKind(_LINEAR, "miner.training.linear:train_maxent", "maxent.json", has_groups=True),
    "hillclimb": ModelKind(_LINEAR, "miner.training.linear:train_hillclimb", "hillclimb.json", has_groups=True),
    "fast": ModelKind(*_BOOSTED, "fast.json", is_clause_first=False),
    "best": ModelKind(*_BOOSTED, "best.safetensors", is_clause_first=False),
    "lstm": _TAGGER,
    "cascade": _TAGGER,
    "stack": _TAGGER,
}
