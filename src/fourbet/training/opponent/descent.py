"""Fit a Network by AdamW on the log-loss. A raise that is not legal takes no probability."""

import itertools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.opponents.net import Floats, Network, logistic, probabilities

BATCH = 256
MIN_STEPS = 300  # so that a small file is still learned from
MOMENTUM, SMOOTHING = 0.9, 0.99


class Design(NamedTuple):
    hidden: tuple[int, ...]
    epochs: int
    rate: float  # at the start, falling to zero
    decay: float  # of the weights, for each unit of rate
    sigmoid: bool = False


def fit(
    design: Design,
    inputs: Floats,
    actions: NDArray[np.int64],
    can_raise: NDArray[np.int64],
    random: np.random.Generator,
    progress: Callable[[float], None] = lambda _: None,
) -> Network:
    # The floor keeps an input that hardly varied in training from swamping the rest later.
    mean, spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 0.05)
    network = _untrained(design, inputs.shape[1], random)
    parameters = [*network.weights, *network.biases]
    moments = [(np.zeros_like(array), np.zeros_like(array)) for array in parameters]
    batches = math.ceil(len(inputs) / BATCH)
    epochs = max(design.epochs, math.ceil(MIN_STEPS / batches))
    step = 0
    for epoch in range(epochs):
        for rows in np.array_split(random.permutation(len(inputs)), batches):
            batch = (inputs[rows] - mean) / spread
            slopes = gradients(network, batch, actions[rows], can_raise[rows])
            rate = design.rate * (1 - step / (epochs * batches))
            step += 1
            for weights in network.weights:
                weights *= 1 - rate * design.decay
            for array, slope, moment in zip(parameters, slopes, moments, strict=True):
                array -= rate * _adam(slope, *moment, step)
        progress((epoch + 1) / epochs)
    # The scaling moves into the first layer, so that the network takes raw inputs.
    network.weights[0][:] /= spread[:, None]
    network.biases[0][:] -= mean @ network.weights[0]
    return network


def gradients(
    network: Network, inputs: Floats, actions: NDArray[np.int64], can_raise: NDArray[np.int64]
) -> list[Floats]:
    """The mean log-loss's slope in each layer's weights, then in each layer's biases."""
    layers = network.activations(inputs)
    error = probabilities(network.scores(layers[-1]), can_raise)
    error[np.arange(len(error)), actions] -= 1
    error /= len(error)
    if network.sigmoid:
        error *= 1 - logistic(layers[-1] @ network.weights[-1] + network.biases[-1])
    weights, biases = [], []
    for layer, forward in zip(reversed(layers), reversed(network.weights), strict=True):
        weights.append(layer.T @ error)
        biases.append(error.sum(axis=0))
        if layer is not inputs:
            error = error @ forward.T * (layer * (1 - layer) if network.sigmoid else layer > 0)
    return [*reversed(weights), *reversed(biases)]


def _untrained(design: Design, inputs: int, random: np.random.Generator) -> Network:
    shapes = list(itertools.pairwise((inputs, *design.hidden, 3)))
    return Network(
        [random.standard_normal(shape, np.float32) / math.sqrt(shape[0]) for shape in shapes],
        [np.zeros(shape[1], np.float32) for shape in shapes],
        design.sigmoid,
    )


def _adam(slope: Floats, mean: Floats, square: Floats, step: int) -> Floats:
    mean += (1 - MOMENTUM) * (slope - mean)
    square += (1 - SMOOTHING) * (slope * slope - square)
    unbias = math.sqrt(1 - SMOOTHING**step) / (1 - MOMENTUM**step)
    change: Floats = unbias * mean / (np.sqrt(square) + 1e-8)
    return change
