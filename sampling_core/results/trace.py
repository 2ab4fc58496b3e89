"""The calls that all traces share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar

from numpy.typing import NDArray

from sampling_core.checks import whole_number
from sampling_core.errors import InputError
from sampling_core.estimates import Estimate, labelled
from sampling_core.type_aliases import Floats

if TYPE_CHECKING:
    from sampling_core.results.summary import Summary


@dataclass(frozen=True)
class Variable:
    """One quantity that a run has sampled."""

    name: str
    draws: NDArray[Any]
    """(chains, draws): numbers, or places among the `states`. Independent draws are one row."""
    states: Sequence[str] = ()
    log_weights: Floats | None = None


class Trace(ABC):
    """The record of a run. Each has `samples`, `estimate(f)`, `summary()` and `to_arviz()`."""

    takes_burn_in: ClassVar[bool] = False

    running: Callable[..., Estimate[Any]]
    """The estimate after each draw."""

    def estimate(self, f: Any, **options: Any) -> Estimate[Any]:
        """E[f], for a formula or a function. If it cannot be trusted, it has no error bar."""
        estimate: Estimate[Any] = self.running(f, **options).last
        return estimate

    @property
    @abstractmethod
    def variables(self) -> list[Variable]: ...

    def summary(self, *, burn_in: int = 0) -> "Summary":
        """A table with a row for each variable, or for each state of a discrete one."""
        from sampling_core.results.summary import summarised  # It brings in pandas.

        options = {"burn_in": burn_in} if burn_in else {}
        return summarised(self.after(burn_in), lambda each: self.marginal(each, **options))

    def to_arviz(self, *, burn_in: int = 0) -> Any:
        """The samples as ArviZ's `posterior` group. Weighted samples are resampled first."""
        from sampling_core.results.to_arviz import to_arviz

        return to_arviz(self.after(burn_in))

    def marginal(self, variable: Variable, **options: int) -> Estimate[Any]:
        """A variable's mean, or the probability of each of its states."""
        if not variable.states:
            return self.estimate(variable.name, **options)
        places = enumerate(variable.states)
        return labelled({name: self.estimate(lambda z, i=i: z == i) for i, name in places})

    def after(self, burn_in: int) -> list[Variable]:
        """The variables, without the first draws of each chain."""
        variables = self.variables
        if burn_in and not self.takes_burn_in:
            raise InputError("This sampler takes no burn_in: its samples can be used as they are.")
        most = max((each.draws.shape[1] - 1 for each in variables), default=0)
        first = whole_number(burn_in, "The burn-in", 0, max(most, 0))
        return [replace(each, draws=each.draws[:, first:]) for each in variables]

    def __repr__(self) -> str:
        variables = self.variables
        chains, draws = variables[0].draws.shape if variables else (1, 0)
        kind = (
            "samples" if not variables or variables[0].log_weights is None else "weighted samples"
        )
        names = ", ".join(each.name for each in variables[:6]) + ", …" * (len(variables) > 6)
        size = f"{chains:,} chains of " * (chains > 1) + f"{draws:,} {kind}"
        return f"<{type(self).__name__}: {size} of {names}. Call summary() for the estimates.>"


def numbered(states: int) -> list[str]:
    return [str(state) for state in range(states)]


def coordinates(
    points: NDArray[Any], names: Sequence[str], log_weights: Floats | None = None
) -> list[Variable]:
    """`points` has the shape (chains, draws, coordinates)."""
    return [Variable(name, points[..., i], (), log_weights) for i, name in enumerate(names)]
