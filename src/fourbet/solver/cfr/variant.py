"""The variants of CFR, as one update rule with three numbers (Brown and Sandholm 2019)."""

import contextlib
import math
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fourbet.errors import MalformedError


@dataclass(frozen=True)
class CFRVariant:
    """How CFR discounts its past. The defaults are those of discounted CFR.

    After iteration t, positive regrets are multiplied by t^alpha / (t^alpha + 1), and negative
    ones by t^beta / (t^beta + 1). An exponent of `inf` keeps them whole, and `-inf` sets them to
    zero. Iteration t has weight t^gamma in the average strategy.
    """

    alpha: float = 1.5
    beta: float = 0.0
    gamma: float = 2.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not isinstance(value, Real) or math.isnan(value):
                raise MalformedError(f"A CFR variant's {name} is a number, not {value!r}.")
        if not 0 <= self.gamma < math.inf:
            raise MalformedError(f"A CFR variant's gamma is a number from 0 up, not {self.gamma}.")

    def __str__(self) -> str:
        """The variant as `--variant` takes it."""
        names = [name for name, variant in VARIANTS.items() if variant == self]
        numbers = (repr(float(value)).removesuffix(".0") for value in vars(self).values())
        return names[0] if names else ",".join(numbers)

    def discounts(self, t: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The factors for positive and for negative regrets, after iteration `t`."""
        return _discount(t, self.alpha), _discount(t, self.beta)


VARIANTS = {
    "vanilla": CFRVariant(math.inf, math.inf, 0),
    "cfr+": CFRVariant(math.inf, -math.inf, 1),
    "linear": CFRVariant(1, 1, 1),
    "discounted": CFRVariant(),
}
# For sampled boards, whose noise a fast discount of negative regrets would keep alive.
SAMPLED_DEFAULT = CFRVariant(1, 1, 2)

VariantLike = CFRVariant | str


def as_variant(variant: VariantLike) -> CFRVariant:
    """The variant that an argument stands for: a CFRVariant, a name, or "alpha,beta,gamma"."""
    if isinstance(variant, CFRVariant):
        return variant
    numbers: list[float] = []
    if isinstance(variant, str):
        if named := VARIANTS.get(variant.strip().lower()):
            return named
        with contextlib.suppress(ValueError):
            numbers = [float(word) for word in variant.split(",")]
    if len(numbers) != 3:
        raise MalformedError(
            f"Unknown CFR variant {variant!r}. Choose from {', '.join(VARIANTS)}, "
            "or give alpha, beta and gamma, as in 1.5,0,2."
        )
    return CFRVariant(*numbers)


def _discount(t: ArrayLike, exponent: float) -> NDArray[np.float64]:
    if math.isinf(exponent):
        return np.full(np.shape(t), float(exponent > 0))
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.asarray(t, float) ** -exponent))
