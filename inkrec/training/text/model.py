"""The text network: a strided convolutional front, bidirectional LSTMs and a CTC output (Graves and others)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from inkrec.domains.text.frames import BLANK, CHARACTERS, FRAME_SIZE

WIDTH = 256
MISLABELLED = 1.5  # a line whose loss a character is this far above its batch's median teaches nothing


class LineModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.half_frame = nn.Linear(FRAME_SIZE // 2, WIDTH // 2)
        self.frame = nn.Linear(WIDTH, WIDTH)
        self.layers = nn.Sequential(_Convolution(), _Convolution(), _Recurrence(), _Convolution(), _Recurrence())
        self.norm = nn.LayerNorm(WIDTH)
        self.character_head = nn.Linear(WIDTH, len(CHARACTERS) + 1)
        self.turned_head = nn.Linear(WIDTH, 1)

    def forward(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        """For (time, lines, FRAME_SIZE): log probabilities of the classes, and log odds that the ink is not upright."""
        halves = self.half_frame(frames.unflatten(2, (2, -1))).relu()
        states = self.norm(self.layers(self.frame(halves.flatten(2))))
        return self.character_head(states).float().log_softmax(2), self.turned_head(states).float()[..., 0]

    def losses(self, frames: Tensor, lengths: Tensor, classes: Tensor, counts: Tensor) -> dict[str, Tensor]:
        """`classes` holds the labels end to end, `counts` long. A line with no label is one that was turned."""
        with torch.autocast("cpu", torch.bfloat16):
            scores, odds = self(frames)
        turned = counts == 0
        costs = functional.ctc_loss(scores, classes, lengths, counts, BLANK, reduction="none", zero_infinity=True)
        rates = costs.detach() / (counts + 3)
        trusted = ~turned & (rates < rates.median() + MISLABELLED)
        written = torch.arange(len(frames))[:, None] < lengths
        mean_odds = (odds * written).sum(0) / lengths
        return {
            "characters": (costs * trusted).sum() / (counts.sum() + 1),
            "turned": 0.3 * functional.binary_cross_entropy_with_logits(mean_odds, turned.float()),
        }


class _Convolution(nn.Module):
    """A residual convolution over three frames, as a matrix product so that Muon can train it."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.mix = nn.Linear(3 * WIDTH, 3 * WIDTH // 4)
        self.out = nn.Linear(3 * WIDTH // 4, WIDTH)

    def forward(self, states: Tensor) -> Tensor:
        here = self.norm(states)
        edge = torch.zeros_like(here[:1])
        window = torch.cat([torch.cat([edge, here[:-1]]), here, torch.cat([here[1:], edge])], 2)
        return states + self.out(self.mix(window).relu())


class _Recurrence(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.lstm = nn.LSTM(WIDTH, WIDTH // 2, bidirectional=True)

    def forward(self, states: Tensor) -> Tensor:
        inputs = self.norm(states)
        return states + 2 * (self._as_onnx(inputs) if torch.onnx.is_in_onnx_export() else self.lstm(inputs)[0])

    def _as_onnx(self, inputs: Tensor) -> Tensor:
        """ONNX's own operator: the exporter's translation of `nn.LSTM` works only at the sample's length."""

        def stacked(name: str) -> Tensor:
            both = torch.stack([getattr(self.lstm, f"{name}_l0{way}") for way in ("", "_reverse")])
            entry, forget, cell, output = both.chunk(4, 1)
            return torch.cat([entry, output, forget, cell], 1)

        outputs = torch.onnx.ops.symbolic(
            "LSTM",
            (
                inputs,
                stacked("weight_ih"),
                stacked("weight_hh"),
                torch.cat([stacked("bias_ih"), stacked("bias_hh")], 1),
            ),
            {"direction": "bidirectional", "hidden_size": WIDTH // 2},
            dtype=inputs.dtype,
            shape=(inputs.shape[0], 2, inputs.shape[1], WIDTH // 2),
        )
        return outputs.transpose(1, 2).flatten(2)
