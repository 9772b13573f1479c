"""The speller is the part of a model that takes the guesses in spelling a sluice out, such as its modal and subject."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from miner.jit import Array
from miner.models.encoder import EncoderOutput
from miner.questions.draft import Decision, Draft, Option
from miner.questions.edits import edits
from miner.questions.question import Question, spell_out
from miner.questions.source import Source
from miner.questions.writing import written

ALONE = ""  # the cue that every decision has
Weights = dict[str, dict[str, float]]  # by decision and trait, and then by cue


def traits_of(decision: Decision, option: Option) -> Iterator[str]:
    return (f"{decision.name}: {trait}" for trait in option.traits)


@dataclass(frozen=True, eq=False)
class Speller:
    """A linear model scores the options. An encoder adds its opinion of the words that each one keeps and adds."""

    weights: Weights
    blend: list[float]  # one for each column of `evidence`; a model without such an encoder has none

    def question(self, source: Source, encoded: EncoderOutput | None) -> Question:
        def choose(decision: Decision) -> Draft:
            if encoded and self.blend:
                return decision.options[np.argmax(self.evidence(source, encoded, decision) @ self.blend)].draft
            return decision.options[np.argmax(self.scores(decision))].draft

        return spell_out(source, choose)

    def scores(self, decision: Decision) -> list[float]:
        cues, scores = [ALONE, *decision.cues], []
        for option in decision.options:
            by_cue = filter(None, map(self.weights.get, traits_of(decision, option)))
            scores.append(sum(weights.get(cue, 0.0) for weights in by_cue for cue in cues))
        return scores

    def evidence(self, source: Source, encoded: EncoderOutput, decision: Decision) -> Array:
        """Return a row for each option: its linear score, and the encoder's log odds of its kept and added words."""
        window, kept_log_odds = source.window, encoded.kept_log_odds(source.pieces)
        remnant, antecedent = " ".join(window.words([window.remnant])), window.words(source.pieces)
        changes = (edits(remnant, antecedent, written(source, option.draft)) for option in decision.options)
        opinions = [(kept_log_odds @ kept, encoded.added @ added) for kept, added in changes]
        return np.column_stack([self.scores(decision), opinions])
