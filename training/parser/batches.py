"""From examples to the network's inputs and targets."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
from torch import Tensor

from scriptloom.engine.clauses.encoder.inputs import Inputs, inputs_of
from training.parser.examples import Example, is_word
from training.parser.network import SCHEMES

UNKNOWN = -100
MASK = 103
RAREST = {"lemma": 4}
WORDS_AT_ONCE = 230

Labels = dict[str, list[str]]


@dataclass(frozen=True)
class Batch:
    examples: Sequence[Example]
    pieces: Tensor
    shapes: Tensor
    firsts: Tensor
    targets: dict[str, Tensor]
    """For each of the network's outputs and each word, the right choice or `UNKNOWN`."""


def labels_of(examples: Sequence[Example]) -> Labels:
    counts = defaultdict(Counter)
    for example in examples:
        for name, values in example.classes.items():
            counts[name].update(values)
    return {
        name: sorted(value for value, count in counter.items() if count >= RAREST.get(name, 1))
        for name, counter in sorted(counts.items())
    }


def groups(examples: Sequence[Example], chance: random.Random) -> list[list[Example]]:
    """Shuffled groups of sentences with the same number of words, so that no word is padding."""
    by_length = defaultdict(list)
    for example in chance.sample(examples, len(examples)):
        by_length[len(example.words)].append(example)
    found = []
    for length, alike in by_length.items():
        size = max(WORDS_AT_ONCE // (length + 2), 1)
        found += [alike[start : start + size] for start in range(0, len(alike), size)]
    return chance.sample(found, len(found))


def make_batch(examples: Sequence[Example], tokenizer: Tokenizer, labels: Labels) -> Batch:
    pieces, shapes, firsts = zip(*(_inputs(example, tokenizer) for example in examples), strict=True)
    targets = [dict(_targets(example, labels)) for example in examples]
    stacked = {name: torch.tensor([[UNKNOWN, *each[name]] for each in targets]) for name in targets[0]}
    return Batch(examples, _padded(pieces), _padded(shapes), torch.tensor(firsts), stacked)


def _padded(rows: Sequence[list[int]]) -> Tensor:
    return torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)


def _inputs(example: Example, tokenizer: Tokenizer) -> Inputs:
    pieces = [tokenizer.encode(word, add_special_tokens=False).ids for word in example.words]
    return inputs_of(example.words, example.spaced, pieces)


def _targets(example: Example, labels: Labels) -> Iterator[tuple[str, list[int]]]:
    unknown = [UNKNOWN] * len(example.words)
    for name, known in labels.items():
        numbers = {value: number for number, value in enumerate(known)}
        yield name, [numbers.get(value, UNKNOWN) for value in example.classes.get(name, ())] or unknown
    for scheme in SCHEMES:
        yield f"{scheme}_pointer", example.heads.get(scheme, unknown)
    antecedents, ends = _phrase_pointers(example) if "ud" in example.heads else (unknown, unknown)
    yield "antecedent_pointer", antecedents
    yield "end_pointer", ends


def _phrase_pointers(example: Example) -> tuple[list[int], list[int]]:
    """Relative pronouns are few, so every word learns the same two things about the phrase that it opens.

    A word before its head opens the head's phrase, and any other word its own. It points at what that
    phrase hangs from and at the phrase's last word. Pronouns have targets of their own.
    """
    heads = [0, *example.heads["ud"]]
    lasts = list(range(len(heads)))
    for number, word in enumerate(example.words, 1):
        above = number
        while above and is_word(word):
            lasts[above] = max(lasts[above], number)
            above = heads[above]
    antecedents, ends = [], []
    for number, word in enumerate(example.words, 1):
        top = max(number, heads[number])
        known = is_word(word) and number not in example.pronouns
        antecedents.append(heads[top] if known else UNKNOWN)
        ends.append(lasts[top] if known else UNKNOWN)
    return antecedents, ends
