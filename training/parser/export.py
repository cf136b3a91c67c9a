"""Write the checkpoint in WORK as an eight-bit ONNX model, with its tokenizer and labels.

Run: python -m training.parser.export WORK FOLDER
"""

import json
import sys
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from training.parser.network import Network
from training.parser.train import load_tokenizer

INPUTS = {"pieces": {1: "pieces"}, "shapes": {1: "pieces"}, "firsts": {1: "words"}}


def main(work: Path, folder: Path) -> None:
    saved = torch.load(work / "checkpoint.pt")
    network = Network({name: len(values) for name, values in saved["labels"].items()}).eval()
    network.load_state_dict(saved["network"])
    sample = (torch.tensor([[101, 2009, 2573, 102]]), torch.tensor([[0, 3, 1, 0]]), torch.tensor([[0, 1, 2]]))
    outputs = {name: {1: "words", 2: f"{name}_choices"} for name in network(*sample)}
    torch.onnx.export(
        network,
        sample,
        work / "full.onnx",
        input_names=list(INPUTS),
        output_names=list(outputs),
        dynamic_axes=INPUTS | outputs,
        dynamo=False,
    )
    folder.mkdir(parents=True, exist_ok=True)
    # Seven bits of each weight, since eight overflow on processors that have AVX2 but no VNNI.
    quantize_dynamic(
        work / "full.onnx",
        folder / "model.onnx",
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
    )
    load_tokenizer().save(str(folder / "tokenizer.json"), pretty=False)
    (folder / "labels.json").write_text(json.dumps(saved["labels"]) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
