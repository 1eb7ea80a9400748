"""The training loop: Muon on the hidden matrices and AdamW on the rest, seeded and resumable."""

import io
from collections.abc import Callable, Sequence

import numpy as np
import torch
from rich.progress import MofNCompleteColumn, Progress
from torch import Tensor, nn

from inkrec.files import write_atomically
from inkrec.ink import InkError
from inkrec.training.job import Job

CHECKPOINT_FILE = "checkpoint.pt"
CHECKPOINT_STEPS = 250
WARMUP_STEPS = 150
DECAY_SHARE = 0.6  # of the run; until then the rate is level, so a run can be resumed with more steps


def optimize(
    job: Job,
    network: nn.Module,
    next_batch: Callable[[np.random.Generator], Sequence[Tensor]],
    losses: Callable[..., dict[str, Tensor]],
    default_steps: int,
    rate: float = 2e-3,
    averaged: float = 0.0,
) -> None:
    """Minimize the sum of `losses(*batch)`. Each step has its own seed, so a resumed run repeats an unbroken one.

    The network ends as the mean of its checkpoints over the last `averaged` share of the run.
    """
    steps = job.steps or default_steps
    optimizers = _optimizers(network, rate)
    mean = torch.optim.swa_utils.AveragedModel(network)
    stateful, origin = [network, mean, *optimizers], job.fingerprint()
    job.out.mkdir(parents=True, exist_ok=True)
    checkpoint = job.out / CHECKPOINT_FILE
    done = 0
    if checkpoint.exists():
        try:
            done, states, saved_origin = torch.load(checkpoint, weights_only=True)
            for part, state in zip(stateful, states, strict=True):
                part.load_state_dict(state)
        except Exception as error:
            raise InkError(f"{checkpoint}: not a checkpoint of this model; train into another folder") from error
        if saved_origin != origin:
            raise InkError(f"{checkpoint}: from a run with other data or another seed; train into another folder")
    if job.compile:
        losses = torch.compile(losses, dynamic=False)

    averages: dict[str, float] = {}
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn()) as progress:
        bar = progress.add_task("training", total=steps, completed=done)
        for step in range(done + 1, steps + 1):
            parts = losses(*next_batch(np.random.default_rng([job.seed, step])))
            torch.stack(list(parts.values())).sum().backward()
            nn.utils.clip_grad_norm_(network.parameters(), 2.0, error_if_nonfinite=True, foreach=True)
            for optimizer in optimizers:
                for group in optimizer.param_groups:
                    group["lr"] = rate * min(1, step / WARMUP_STEPS, (steps + 1 - step) / (DECAY_SHARE * steps))
                optimizer.step()
                optimizer.zero_grad()
            averages = {
                name: 0.99 * averages.get(name, loss.item()) + 0.01 * loss.item() for name, loss in parts.items()
            }
            progress.update(bar, completed=step)
            if step % CHECKPOINT_STEPS == 0 or step == steps:
                if averaged and step > (1 - averaged) * steps:
                    mean.update_parameters(network)
                saved = io.BytesIO()
                torch.save((step, [part.state_dict() for part in stateful], origin), saved)
                write_atomically(checkpoint, saved.getvalue())
                progress.print(f"step {step}:", *(f"{name} {loss:.3f}" for name, loss in averages.items()))
    if mean.n_averaged:
        network.load_state_dict(mean.module.state_dict())


def _optimizers(network: nn.Module, rate: float) -> list[torch.optim.Optimizer]:
    hidden: list[Tensor] = []
    others: list[Tensor] = []
    for name, parameter in network.named_parameters():
        is_hidden = parameter.ndim == 2 and min(parameter.shape) >= 16 and "_head" not in name
        (hidden if is_hidden else others).append(parameter)
    return [
        torch.optim.Muon(hidden, lr=rate, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, lr=rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
    ]
