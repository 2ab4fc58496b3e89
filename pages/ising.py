"""The Ising lattice."""

from sampling_lab.lessons.ising import LESSON
from sampling_lab.ui.navigation import show_lesson

show_lesson(LESSON)
