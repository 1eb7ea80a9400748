"""Opening an ONNX model."""

from pathlib import Path

import onnxruntime

from inkrec.ink import InkError


def open_session(path: Path) -> onnxruntime.InferenceSession:
    """On one thread: the graphs are too small to gain from more, and callers have their own use for the cores."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    # A file holds no files, so a graph can name no other file for its weights.
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(path))
    model = path.read_bytes()
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # the runtime's errors share no narrower base
        raise InkError(f"{path}: not an ONNX model that this version can run") from error
