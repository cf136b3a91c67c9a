"""Fine-tune the encoder. It saves a checkpoint in WORK as it goes, and resumes from it.

Run: python -m training.parser.train SHARED WORK
"""

import pickle
import random
import sys
import time
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import cross_entropy

from benchmarks.clauses.unlabelled_text import is_held_out
from training.parser.batches import MASK, UNKNOWN, Batch, groups, labels_of, make_batch
from training.parser.examples import Example
from training.parser.network import ENCODER, SCHEMES, Network
from training.parser.treebank import read_treebank

EPOCHS = 3
GROUPS_A_STEP = 2
ENCODER_RATE, HEAD_RATE = 1.6e-4, 1.2e-3
WARM_UP = 0.04
MASKED = 0.05
SHORT = 12
PRONOUN_WEIGHT = 6.0
WEIGHTS = {"tag": 0.5, "lemma": 0.3, "entity": 0.5, "antecedent_pointer": 0.4, "end_pointer": 0.6}
SAVE_EVERY = 150


def epoch_examples(treebank: list[Example], taught: list[Example], chance: random.Random) -> list[Example]:
    """Short sentences are never split, so few are shown. Sentences with a labelled clause come twice."""
    kept = [each for each in treebank if each.pronouns or len(each.words) > SHORT or chance.random() < 0.2]
    return [*kept, *(each for each in treebank if each.pronouns), *taught]


def loss_of(network: Network, batch: Batch) -> Tensor:
    masked = (torch.rand(batch.pieces.shape) < MASKED) & (batch.pieces > MASK)
    heads = {scheme: batch.targets[f"{scheme}_pointer"].clamp(min=0) for scheme in SCHEMES}
    scores = network(batch.pieces.masked_fill(masked, MASK), batch.shapes, batch.firsts, heads)
    loss = sum(
        WEIGHTS.get(name, 1.0)
        * cross_entropy(scores[name].flatten(0, 1), target.flatten(), ignore_index=UNKNOWN, reduction="sum")
        for name, target in batch.targets.items()
    )
    for row, example in enumerate(batch.examples):
        for pronoun, right in example.pronouns.items():
            for name, words in (("antecedent_pointer", right.antecedents), ("end_pointer", right.ends)):
                chances = scores[name][row, pronoun].log_softmax(0)
                loss = loss - PRONOUN_WEIGHT * chances[sorted(words)].logsumexp(0)
    return loss / 400


def load_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_pretrained(ENCODER)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def main(shared: Path, work: Path) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    chance = random.Random(0)
    treebank = read_treebank(shared, "train")
    stored = pickle.loads((work / "taught.pickle").read_bytes())
    taught = [each for text, each in stored["taught"].items() if not is_held_out(text)] + stored["written"]
    labels, tokenizer = labels_of([*treebank, *taught]), load_tokenizer()
    plan = [
        group for _ in range(EPOCHS) for group in groups(epoch_examples(treebank, taught, chance), chance)
    ]
    steps = len(plan) // GROUPS_A_STEP

    network = Network({name: len(values) for name, values in labels.items()}).train()
    tuned = {name: each for name, each in network.named_parameters() if each.requires_grad}
    rates = {
        ENCODER_RATE: [each for name, each in tuned.items() if name.startswith("encoder.")],
        HEAD_RATE: [each for name, each in tuned.items() if not name.startswith("encoder.")],
    }
    optimizer = torch.optim.AdamW(
        [{"params": each, "lr": rate} for rate, each in rates.items()], betas=(0.9, 0.98), fused=True
    )
    checkpoint, done = work / "checkpoint.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["step"]

    recent = []
    for step in range(done + 1, steps + 1):
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * min(step / steps / WARM_UP, (1 - step / steps) / (1 - WARM_UP))
        for examples in plan[(step - 1) * GROUPS_A_STEP : step * GROUPS_A_STEP]:
            loss = loss_of(network, make_batch(examples, tokenizer, labels))
            loss.backward()
            recent.append(loss.item())
        torch.nn.utils.clip_grad_norm_(tuned.values(), 5.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % 25 == 0:
            mean, recent = sum(recent) / len(recent), []
            print(f"step {step} of {steps}: loss {mean:.3f}, {time.process_time():.0f} s", flush=True)
        if step % SAVE_EVERY == 0 or step == steps:
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
            torch.save(state | {"step": step, "labels": labels}, work / "saving.pt")
            (work / "saving.pt").replace(checkpoint)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
