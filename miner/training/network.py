"""This module defines the encoder's network in PyTorch, and exports it to int8 ONNX."""

import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from miner.errors import MinerError
from miner.extras import require
from miner.questions.edits import ADDED_WORDS

PRETRAINED = "deepset/tinyroberta-squad2"
_MAX_PIECES = 160  # position embeddings that are kept
_MARK_LOGITS = 3  # sluice, none, reprise
_TOKEN_LOGITS = 6  # start, end, gap, correlate, kept, inside
_PAIR_SIZE = 32  # of the vectors whose dot product scores a span's first token with its last
_QUANTIZATION_STEP = 0.35  # in standard deviations of an embedding, which then compresses to under four bits a number


class Logits(NamedTuple):
    sluice: Tensor  # [views]
    none: Tensor  # [views]; that there is no antecedent, which competes with the spans
    reprise: Tensor  # [views]
    added: Tensor  # [views, ADDED_WORDS]; that the question adds the word
    spans: Tensor  # [views, first token, last token]
    gaps: Tensor  # [views, tokens]; that a token between the first and the last is left out
    correlates: Tensor  # [views, tokens]
    kept: Tensor  # [views, tokens]; that the question keeps a token of the antecedent
    inside: Tensor  # [views, tokens]; that a token is in the antecedent, which serves only in training


class EncoderNetwork(nn.Module):
    """This is a transformer with frozen, quantized embeddings, a head on the WH-word and a head on each token."""

    def __init__(self, transformer: Any) -> None:
        super().__init__()
        vectors = transformer.embeddings.word_embeddings.weight.detach()
        self.centre = vectors.mean(0)
        self.steps = _QUANTIZATION_STEP * (vectors - self.centre).std(1, keepdim=True)
        self.rounded = ((vectors - self.centre) / self.steps).round().to(torch.int8)
        positions = transformer.embeddings.position_embeddings.weight[transformer.config.pad_token_id + 1 :]
        token_type = transformer.embeddings.token_type_embeddings.weight[0]
        self.places = (positions + token_type).detach()[:_MAX_PIECES]
        self.norm, self.layers = transformer.embeddings.LayerNorm, transformer.encoder
        for frozen in (self.norm, self.layers.layer[0]):  # They change least, and training them takes an eighth longer.
            frozen.requires_grad_(False)
        self.of_mark = nn.Linear(transformer.config.hidden_size, _MARK_LOGITS + len(ADDED_WORDS))
        self.of_token = nn.Linear(transformer.config.hidden_size, _TOKEN_LOGITS + 2 * _PAIR_SIZE)

    def forward(self, pieces: Tensor, marks: Tensor, firsts: Tensor, mask: Tensor | None = None) -> Logits:
        """Score a batch of word pieces. `marks` indexes each WH-word's piece, and `firsts` each token's first."""
        vectors = self.rounded[pieces].float() * self.steps[pieces] + self.centre + self.places[: pieces.shape[1]]
        states = self.layers(self.norm(vectors), mask).last_hidden_state
        mark = self.of_mark(states).float().gather(1, marks[:, None, None].expand(-1, 1, self.of_mark.out_features))
        (sluice, none, reprise), added = mark[:, 0, :_MARK_LOGITS].unbind(1), mark[:, 0, _MARK_LOGITS:]
        tokens = self.of_token(states).float().gather(1, firsts[:, :, None].expand(-1, -1, self.of_token.out_features))
        starts, ends, gaps, correlates, kept, inside = tokens[..., :_TOKEN_LOGITS].unbind(2)
        as_first, as_last = tokens[..., _TOKEN_LOGITS:].chunk(2, 2)
        pairs = (as_first @ as_last.transpose(1, 2)).float() / _PAIR_SIZE**0.5
        spans = starts[:, :, None] + ends[:, None] + pairs
        return Logits(sluice, none, reprise, added, spans, gaps, correlates, kept, inside)


def pretrained() -> tuple[Any, Any]:
    """Load the transformer and its tokenizer from Hugging Face, without dropout, which is not worth its CPU time."""
    transformers = require("transformers", "neural")
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    options = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0, "attn_implementation": "eager"}
    try:
        transformer = transformers.AutoModel.from_pretrained(PRETRAINED, add_pooling_layer=False, **options)
        tokenizer = transformers.AutoTokenizer.from_pretrained(PRETRAINED).backend_tokenizer
    except OSError as error:
        raise MinerError(f"Cannot get {PRETRAINED} from huggingface.co: check the network.") from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return transformer, tokenizer


def to_onnx(network: EncoderNetwork) -> bytes:
    quantization = require("onnxruntime.quantization", "neural")
    sample = torch.ones(1, 8, dtype=torch.long), torch.tensor([2]), torch.tensor([[1, 2, 5]])
    axes = {"pieces": {1: "pieces"}, "marks": {}, "firsts": {1: "tokens"}}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        full, quantized = Path(folder, "full.onnx"), Path(folder, "small.onnx")
        names = {"input_names": list(axes), "output_names": list(Logits._fields)}
        torch.onnx.export(network.eval(), sample, full, dynamic_axes=axes, dynamo=False, **names)
        logging.disable(logging.WARNING)
        # `reduce_range` keeps seven bits, because processors without VNNI overflow on eight.
        quantization.quantize_dynamic(full, quantized, ["MatMul"], per_channel=True, reduce_range=True)
        logging.disable(logging.NOTSET)
        return quantized.read_bytes()
