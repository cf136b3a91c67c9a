"""The encoder with its outputs: classes of words, two dependency trees and two pointers."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from transformers import AutoModel

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
SCHEMES = ("ud", "spacy")
SHAPES = 8
FARTHEST = 24
WIDTH = 384
# Of twelve. The top ones were tuned for the meaning of whole sentences, and cost a third of the time.
LAYERS = 8


class Pointer(nn.Module):
    """Scores every word as the target of every word, by their meaning and their distance."""

    def __init__(self, size: int = 160) -> None:
        super().__init__()
        self.source = nn.Sequential(nn.Linear(WIDTH, size), nn.LeakyReLU(0.1), nn.Linear(size, size))
        self.target = nn.Sequential(nn.Linear(WIDTH, size), nn.LeakyReLU(0.1))
        self.distance = nn.Linear(WIDTH, 2 * FARTHEST + 1)
        self.scale = size**-0.5

    def forward(self, words: Tensor, distances: Tensor) -> Tensor:
        by_meaning = self.source(words) @ self.target(words).transpose(1, 2) * self.scale
        return by_meaning + self.distance(words).gather(2, distances)


class Network(nn.Module):
    """All sentences of a batch have the same number of words. The first word is the root."""

    def __init__(self, sizes: Mapping[str, int]) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            ENCODER,
            num_hidden_layers=LAYERS,
            add_pooling_layer=False,
            attn_implementation="eager",
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        # The encoder sees neither capitals nor spaces, so each word's shape is added to its pieces.
        self.shapes = nn.Embedding(SHAPES, WIDTH)
        nn.init.zeros_(self.shapes.weight)
        self.mixture = nn.Parameter(torch.tensor([-1.0, -0.5, 0.0, 1.0]))
        self.context = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.norm = nn.LayerNorm(WIDTH)
        self.dropout = nn.Dropout(0.2)
        self.classes = nn.ModuleDict(
            {name: nn.Linear(WIDTH, size) for name, size in sizes.items() if name not in SCHEMES}
        )
        self.pointers = nn.ModuleDict({name: Pointer() for name in (*SCHEMES, "antecedent", "end")})
        self.relations = nn.ModuleDict(
            {
                name: nn.Sequential(nn.Linear(2 * WIDTH, 256), nn.LeakyReLU(0.1), nn.Linear(256, sizes[name]))
                for name in SCHEMES
            }
        )

    def forward(
        self, pieces: Tensor, shapes: Tensor, firsts: Tensor, heads: Mapping[str, Tensor] | None = None
    ) -> dict[str, Tensor]:
        """`firsts` is each word's first piece. Relations are scored for `heads`, or for the likeliest."""
        words = self._words(pieces, shapes, firsts)
        places = torch.ones_like(firsts).cumsum(1)
        distances = (places[:, None, :] - places[:, :, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST
        scores = {name: layer(words) for name, layer in self.classes.items()}
        scores |= {f"{name}_pointer": pointer(words, distances) for name, pointer in self.pointers.items()}
        for name, layer in self.relations.items():
            chosen = heads[name] if heads else scores[f"{name}_pointer"].argmax(2)
            scores[name] = layer(torch.cat([words, _rows(words, chosen)], dim=2))
        return scores

    def _words(self, pieces: Tensor, shapes: Tensor, firsts: Tensor) -> Tensor:
        embeddings = self.encoder.embeddings
        positions = torch.ones_like(pieces).cumsum(1) - 1
        hidden = embeddings.LayerNorm(
            embeddings.word_embeddings(pieces)
            + embeddings.position_embeddings(positions)
            + embeddings.token_type_embeddings.weight[0]
            + self.shapes(shapes)
        )
        padding = (pieces == 0)[:, None, None, :] * -1e4
        layers = []
        for layer in self.encoder.encoder.layer:
            hidden = layer(hidden, padding)
            layers.append(hidden)
        shares = self.mixture.softmax(0)
        mixed = sum(shares[number] * layer for number, layer in enumerate(layers[1::2]))
        words = self.dropout(_rows(mixed, firsts))
        return self.dropout(self.norm(words + self.context(words)[0]))


def _rows(table: Tensor, indices: Tensor) -> Tensor:
    return table.gather(1, indices[:, :, None].expand(-1, -1, WIDTH))
