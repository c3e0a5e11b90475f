"""The opponent net: a small feed-forward network, and its file."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fourbet.opponents.profile import Context
from fourbet.storage import Format

# The version also stands for the inputs in `watch`, and their order.
OPPONENT_NET = Format("opponent net", 1)
SHIPPED = Path(__file__).parents[1] / "weights" / "opponent.safetensors"

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Network:
    """Rectified layers and a softmax; or, if `sigmoid`, sigmoid layers scaled to sum to one."""

    weights: Sequence[Floats]
    biases: Sequence[Floats]
    sigmoid: bool = False

    def activations(self, inputs: Floats) -> list[Floats]:
        """The inputs, then each hidden layer."""
        layers = [inputs]
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            sums = layers[-1] @ weights + biases
            layers.append(logistic(sums) if self.sigmoid else np.maximum(sums, 0))
        return layers

    def scores(self, hidden: Floats) -> Floats:
        """Log-probabilities up to a constant, from the last hidden layer."""
        sums: Floats = hidden @ self.weights[-1] + self.biases[-1]
        return np.log(logistic(sums)) if self.sigmoid else sums

    def predict(self, inputs: Floats, can_raise: ArrayLike) -> Floats:
        return probabilities(self.scores(self.activations(inputs)[-1]), can_raise)


class Correction:
    """One player's own output layer, added to the net's, and trained on each action they take."""

    RATE = 0.02
    FADE = 0.999

    def __init__(self, network: Network) -> None:
        self._weights = np.zeros_like(network.weights[-1])

    def predict(self, hidden: Floats, scores: Floats, can_raise: ArrayLike) -> Floats:
        return probabilities(scores + hidden @ self._weights, can_raise)

    def learn(self, hidden: Floats, predicted: Floats, action: int) -> None:
        error = -predicted
        error[action] += 1
        self._weights *= self.FADE
        self._weights += hidden[:, None] * (error * (self.RATE / (1e-3 + hidden @ hidden)))


@dataclass(frozen=True)
class OpponentNet:
    network: Network
    usual: Floats  # how often players fold, call and raise, by the fields of Context

    def save(self, path: Path, notes: Mapping[str, Any]) -> None:
        arrays = {"usual": self.usual}
        for layer, weights in enumerate(self.network.weights):
            arrays |= {f"weights{layer}": weights, f"biases{layer}": self.network.biases[layer]}
        OPPONENT_NET.save_arrays(path, {**notes, "layers": len(self.network.weights)}, arrays)

    @staticmethod
    def load(path: Path) -> "OpponentNet":
        notes, arrays = OPPONENT_NET.load_arrays(path)
        layers = range(notes["layers"])
        weights = [arrays[f"weights{layer}"] for layer in layers]
        biases = [arrays[f"biases{layer}"] for layer in layers]
        return OpponentNet(Network(weights, biases), arrays["usual"])


@functools.cache
def shipped_net() -> OpponentNet:
    return OpponentNet.load(SHIPPED)


def surprise(usual: Floats, spot: Context, action: int) -> list[float]:
    """For each action, 1 if it was the one taken, less its usual share in that spot."""
    return [(index == action) - share for index, share in enumerate(usual[spot].tolist())]


def probabilities(scores: Floats, can_raise: ArrayLike) -> Floats:
    odds: Floats = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -30))
    odds[..., 2] *= np.asarray(can_raise, np.float32)
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def logistic(sums: Floats) -> Floats:
    squashed: Floats = 1 / (1 + np.exp(np.clip(-sums, -30, 30)))
    return squashed
