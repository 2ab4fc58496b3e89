"""Gradients and HMC."""

from sampling_lab.lessons.hamiltonian import LESSON
from sampling_lab.ui.navigation import show_lesson

show_lesson(LESSON)
