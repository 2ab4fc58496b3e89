"""Markov chains."""

from sampling_lab.lessons.markov import LESSON
from sampling_lab.ui.navigation import show_lesson

show_lesson(LESSON)
