"""The encoder as PyTorch has it, and its export to int8 ONNX."""

import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from miner.errors import MinerError
from miner.extras import require

PRETRAINED = "deepset/tinyroberta-squad2"
_PAIRING = 32  # the size of the vectors by which a first word suits a last
_ROUNDING = 0.35  # of a piece's vector, in standard deviations; it then compresses to under four bits a number


class Logits(NamedTuple):
    sluice: Tensor  # [views]
    none: Tensor  # [views]; a rival to the spans
    spans: Tensor  # [views, first token, last token]
    gaps: Tensor  # [views, tokens]; that a token between the first and the last is left out
    correlates: Tensor  # [views, tokens]
    inside: Tensor  # [views, tokens]; that a token is in the antecedent, which serves only in training


class Network(nn.Module):
    def __init__(self, body: Any) -> None:
        super().__init__()
        vectors = body.embeddings.word_embeddings.weight.detach()
        self.centre = vectors.mean(0)
        self.steps = _ROUNDING * (vectors - self.centre).std(1, keepdim=True)
        self.rounded = ((vectors - self.centre) / self.steps).round().to(torch.int8)
        places = body.embeddings.position_embeddings.weight[body.config.pad_token_id + 1 :]
        self.places = nn.Parameter((places + body.embeddings.token_type_embeddings.weight[0]).detach()[:160])
        self.norm, self.layers = body.embeddings.LayerNorm, body.encoder
        self.of_mark = nn.Linear(body.config.hidden_size, 2)
        self.of_token = nn.Linear(body.config.hidden_size, 5 + 2 * _PAIRING)

    def forward(self, pieces: Tensor, marks: Tensor, firsts: Tensor, mask: Tensor | None = None) -> Logits:
        vectors = self.rounded[pieces].float() * self.steps[pieces] + self.centre + self.places[: pieces.shape[1]]
        states = self.layers(self.norm(vectors), mask).last_hidden_state
        sluice, none = self.of_mark(states).float().gather(1, marks[:, None, None].expand(-1, 1, 2))[:, 0].unbind(1)
        tokens = self.of_token(states).float().gather(1, firsts[:, :, None].expand(-1, -1, self.of_token.out_features))
        starts, ends, gaps, correlates, inside = tokens[..., :5].unbind(2)
        opening, closing = tokens[..., 5:].chunk(2, 2)
        pairs = (opening @ closing.transpose(1, 2)).float() / _PAIRING**0.5
        return Logits(sluice, none, starts[:, :, None] + ends[:, None] + pairs, gaps, correlates, inside)


def pretrained() -> tuple[Any, Any]:
    """The encoder and its tokenizer, from Hugging Face. Dropout is off: on a CPU it costs more than it gives."""
    transformers = require("transformers", "neural")
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    options = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0, "attn_implementation": "eager"}
    try:
        body = transformers.AutoModel.from_pretrained(PRETRAINED, add_pooling_layer=False, **options)
        tokenizer = transformers.AutoTokenizer.from_pretrained(PRETRAINED).backend_tokenizer
    except OSError as error:
        raise MinerError(f"Cannot get {PRETRAINED} from huggingface.co: check the network.") from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return body, tokenizer


def exported(network: Network) -> bytes:
    quantization = require("onnxruntime.quantization", "neural")
    sample = torch.ones(1, 8, dtype=torch.long), torch.tensor([2]), torch.tensor([[1, 2, 5]])
    axes = {"pieces": {1: "pieces"}, "marks": {}, "firsts": {1: "tokens"}}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        full, small = Path(folder, "full.onnx"), Path(folder, "small.onnx")
        names = {"input_names": list(axes), "output_names": list(Logits._fields)}
        torch.onnx.export(network.eval(), sample, full, dynamic_axes=axes, dynamo=False, **names)
        logging.disable(logging.WARNING)
        # Seven bits, because processors without VNNI overflow on eight.
        quantization.quantize_dynamic(full, small, ["MatMul"], per_channel=True, reduce_range=True)
        logging.disable(logging.NOTSET)
        return small.read_bytes()
