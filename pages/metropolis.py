"""Metropolis–Hastings."""

from sampling_lab.lessons.metropolis import LESSON
from sampling_lab.ui.navigation import show_lesson

show_lesson(LESSON)
