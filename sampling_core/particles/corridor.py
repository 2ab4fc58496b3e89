"""A robot in a ring of cells, which can only tell a door from a wall."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sampling_core.checks import check_number, whole_number
from sampling_core.errors import InputError
from sampling_core.particles.hidden_markov import HiddenMarkovModel
from sampling_core.randomness import streams
from sampling_core.type_aliases import Ints, Seed

MOVES = {0: 0.03, 1: 0.94, 2: 0.03}
"""The wheels slip: the chance of going so many cells in a step."""


@dataclass(frozen=True)
class Journey:
    cells: Ints
    observations: Ints
    """1 where the sensor reports a door."""


class Corridor(HiddenMarkovModel):
    """A robot in a circular corridor, with a sensor that reports a door or a wall.

    The sensor is correct with probability `accuracy`. At each step, the model assumes that with
    probability `scatter` the robot is moved to a uniformly random cell.
    """

    def __init__(
        self, length: int, door_cells: Sequence[int], *, accuracy: float = 0.9, scatter: float = 0
    ) -> None:
        length = whole_number(length, "The corridor's length", 3, 500)
        check_number(accuracy, "The sensor's accuracy", 0.5, 1)
        check_number(scatter, "The probability of a random jump (scatter)", 0, 1)
        if not np.iterable(door_cells):
            raise InputError("The doors' cells must be a list, such as [3, 4, 9].")
        doors = [whole_number(cell, "A door's cell", 0, length - 1) for cell in door_cells]
        self.is_door, self.accuracy, self.scatter = np.isin(range(length), doors), accuracy, scatter
        moves = sum(p * np.roll(np.eye(length), by, axis=1) for by, p in MOVES.items())
        sees_door = np.where(self.is_door, accuracy, 1 - accuracy)
        super().__init__(
            np.full(length, 1 / length),
            (1 - scatter) * moves + scatter / length,
            np.column_stack([1 - sees_door, sees_door]),
        )

    def drive(
        self, start: int, steps: int, *, kidnap: tuple[int, int] | None = None, rng: Seed = None
    ) -> Journey:
        """`kidnap` is a step, from 0, and the cell where the robot then finds itself."""
        for_wheels, for_sensor = streams(rng, 2)
        steps = whole_number(steps, "The number of steps", 1, 1_000_000)
        moves = for_wheels.choice(list(MOVES), steps - 1, p=list(MOVES.values()))
        cells = np.r_[whole_number(start, "The start", 0, len(self) - 1), moves].cumsum()
        if kidnap is not None:
            if np.shape(kidnap) != (2,):
                raise InputError("A kidnapping is a pair: (step, cell).")
            step = whole_number(kidnap[0], "The step of the kidnapping", 0, steps - 1)
            cells[step:] += whole_number(kidnap[1], "Its cell", 0, len(self) - 1) - cells[step]
        cells %= len(self)
        is_right = for_sensor.random(steps) < self.accuracy
        return Journey(cells, (self.is_door[cells] == is_right).astype(int))
