"""A position that drifts and a sensor that blurs, both Gaussian. Kalman's filter is exact here."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from sampling_core.checks import MAX_NUMBERS, check_number, whole_number
from sampling_core.errors import InputError
from sampling_core.particles.observations import as_numbers
from sampling_core.randomness import streams
from sampling_core.type_aliases import Floats, Seed


@dataclass(frozen=True)
class Kalman:
    """The position's distribution after each observation."""

    mean: Floats
    sd: Floats
    log_ratios: Floats

    @property
    def log_likelihood(self) -> float:
        return float(self.log_ratios.sum())


@dataclass(frozen=True)
class LinearGaussian:
    """A position x with Gaussian motion and Gaussian sensor noise.

    x starts as N(0, start_sd²), and moves to `persistence` × x + N(0, move_sd²) at each step. The
    sensor reads x + N(0, sensor_sd²).
    """

    move_sd: float = 1
    sensor_sd: float = 1
    persistence: float = 1
    start_sd: float = 1

    def __post_init__(self) -> None:
        check_number(self.move_sd, "move_sd", 0, 1e50)
        check_number(self.start_sd, "start_sd", 0, 1e50)
        check_number(self.sensor_sd, "sensor_sd", 1e-50, 1e50)
        check_number(self.persistence, "The persistence", -1, 1)

    def start(self, n: int, rng: Generator) -> Floats:
        return rng.normal(0, self.start_sd, n)

    def move(self, particles: Floats, step: int, rng: Generator) -> Floats:
        return self.persistence * particles + rng.normal(0, self.move_sd, len(particles))

    def weigh(self, particles: Floats, observation: float | None) -> Floats:
        """The log likelihood of the observation, for each particle."""
        if observation is None:
            return np.zeros(len(particles))
        return np.asarray(_log_normal(particles - observation, self.sensor_sd**2))

    def checked(self, observations: ArrayLike) -> list[float | None]:
        if (abs(seen := as_numbers(observations)) > 1e50).any():
            raise InputError("The observations must be finite numbers, each under 1e50.")
        return [None if math.isnan(each) else each for each in seen.tolist()]

    def simulate(self, steps: int, *, rng: Seed = None) -> tuple[Floats, Floats]:
        """Simulate the true positions, and the sensor's reading at each one."""
        for_path, for_sensor = streams(rng, 2)
        path = [self.start(1, for_path)]
        for step in range(1, whole_number(steps, "The number of steps", 1, MAX_NUMBERS // 50)):
            path.append(self.move(path[-1], step, for_path))
        truth = np.concatenate(path)
        return truth, truth + for_sensor.normal(0, self.sensor_sd, len(truth))

    def kalman(self, observations: ArrayLike) -> Kalman:
        """The Kalman filter, which gives the exact distribution of the position at each time."""
        mean, variance, noise, rows = 0.0, self.start_sd**2, self.sensor_sd**2, []
        for observation in self.checked(observations):
            log_ratio: Floats | float = 0
            if observation is not None:  # update with the observation
                surprise, spread = observation - mean, variance + noise
                mean, variance = mean + surprise * variance / spread, variance * noise / spread
                log_ratio = _log_normal(surprise, spread)
            rows.append((mean, math.sqrt(variance), log_ratio))
            mean *= self.persistence  # predict the next position
            variance = self.persistence**2 * variance + self.move_sd**2
        return Kalman(*np.array(rows).T)


def _log_normal(gap: Floats | float, variance: float) -> Floats | float:
    return gap * gap * (-0.5 / variance) - math.log(2 * math.pi * variance) / 2
