"""Opening a network with onnxruntime."""

import os
from pathlib import Path
from typing import Any


def open_session(model: Path, *, threads: int = 0) -> Any:
    """With 0 `threads`, onnxruntime uses every core."""
    # onnxruntime would otherwise report its use to its makers. It reads this on import.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # By default onnxruntime's idle threads busy-wait, which takes cores from the work that follows.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
