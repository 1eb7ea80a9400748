"""Writing a torch module as a compact ONNX file."""

import logging
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from inkrec.files import write_atomically

_LEAST_HALVED = 1024  # smaller tensors include constants that need their precision


def write_onnx(path: Path, module: nn.Module, inputs: Mapping[str, tuple[Tensor, Mapping[int, str]]]) -> None:
    """`inputs` gives for each argument a sample and the names of its variable axes."""
    axes = {name: torch.export.Dim(name) for _, variable in inputs.values() for name in variable.values()}
    # The exporter warns of torchvision and of its own deprecations, which a user can do nothing about.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.eval(),
            tuple(sample for sample, _ in inputs.values()),
            input_names=list(inputs),
            dynamic_shapes=[{axis: axes[name] for axis, name in variable.items()} for _, variable in inputs.values()],
            verbose=False,
        )
    model = program.model_proto
    _drop_provenance(model.graph)
    _store_as_float16(model.graph)
    write_atomically(path, model.SerializeToString())


def _drop_provenance(graph: onnx.GraphProto) -> None:
    """The exporter notes stack traces, which hold the paths of the machine that trained."""
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")


def _store_as_float16(graph: onnx.GraphProto) -> None:
    """Halve the file. The runtime folds the casts when it loads the model, and computes in float32."""
    for tensor in graph.initializer:
        weights = onnx.numpy_helper.to_array(tensor)
        if weights.dtype == np.float32 and weights.size >= _LEAST_HALVED:
            name = tensor.name
            tensor.CopyFrom(onnx.numpy_helper.from_array(weights.astype(np.float16), f"{name}.half"))
            graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
