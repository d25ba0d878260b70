"""Fine-tuning the encoder to class every word, and writing it as 8-bit ONNX."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from guard.reader.pieces import Vocabulary
from guard.result import CATEGORIES
from rules.reader.training.grammar import Example

BASE = "sentence-transformers/all-MiniLM-L6-v2"
BATCH = 32
_IGNORED = -100

Row = tuple[list[int], list[int], list[int]]
"""A sentence's ids, capitals and classes. Class 0 is no label; the categories follow."""


class Network(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            BASE, add_pooling_layer=False, hidden_dropout_prob=0, attention_probs_dropout_prob=0
        )
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, 1 + len(CATEGORIES))
        embeddings = self.encoder.embeddings
        # Frozen, so that a word which training never shows stays beside its neighbours.
        embeddings.word_embeddings.requires_grad_(False)
        # The second segment's embedding is put to a new use: it marks a capital.
        embeddings.token_type_embeddings.weight.data[1] = embeddings.token_type_embeddings.weight[0]

    def forward(
        self, ids: torch.Tensor, capitals: torch.Tensor, mask: torch.Tensor | None = None
    ) -> torch.Tensor:
        states = self.encoder(input_ids=ids, token_type_ids=capitals, attention_mask=mask)
        return self.head(states.last_hidden_state).log_softmax(-1)

    def losses(self, rows: Sequence[Row]) -> torch.Tensor:
        """One for each sentence. Its worst word counts again, since one word raises a flag."""
        ids, capitals, classes = (
            pad_sequence([torch.tensor(row[column]) for row in rows], True, padding)
            for column, padding in enumerate((0, 0, _IGNORED))
        )
        logs = self(ids, capitals, ids != 0)
        by_word = torch.nn.functional.nll_loss(logs.transpose(1, 2), classes, reduction="none")
        is_label = classes > 0
        missed = (by_word * is_label).sum(1) / is_label.sum(1).clamp(min=1)
        false = by_word * (classes == 0)
        return missed + 0.1 * false.sum(1) + false.amax(1) * ~is_label.any(1)


def encode(example: Example, vocabulary: Vocabulary) -> Row:
    pieces = vocabulary.split(example.text)
    classes = [0] * len(pieces)
    for start, end, category in example.spans:
        for index, piece in enumerate(pieces):
            if piece.start < end and start < piece.end:
                classes[index] = 1 + CATEGORIES.index(category) if category else _IGNORED
    return *vocabulary.inputs(pieces), [_IGNORED, *classes, _IGNORED]


def batches(rows: Sequence[Row], random: Random) -> list[list[Row]]:
    """Of like length, so that little is padding."""
    ordered = sorted(rows, key=lambda row: len(row[0]) + 4 * random.random())
    result = [ordered[at : at + BATCH] for at in range(0, len(ordered), BATCH)]
    random.shuffle(result)
    return result


def hardest(network: Network, rows: Sequence[Row], count: int, random: Random) -> list[Row]:
    with torch.inference_mode():
        scored = [
            pair
            for batch in batches(rows, random)
            for pair in zip(network.losses(batch).tolist(), batch, strict=True)
        ]
    return [row for _, row in sorted(scored, reverse=True)[:count]]


def export(network: Network, path: Path) -> None:
    ids = torch.tensor([[101, 1037, 2158, 102]])
    with tempfile.TemporaryDirectory() as folder:
        full = Path(folder, "full.onnx")
        torch.onnx.export(
            network.eval(),
            (ids, torch.zeros_like(ids)),
            full,
            input_names=["ids", "capitals"],
            output_names=["logs"],
            dynamic_axes={name: {1: "pieces"} for name in ("ids", "capitals", "logs")},
            dynamo=False,
        )
        # Seven bits, because processors without VNNI overflow on eight.
        quantize_dynamic(
            full, path, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
        )
