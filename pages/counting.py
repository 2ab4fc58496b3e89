"""Counting."""

from sampling_lab.lessons.counting import LESSON
from sampling_lab.ui.navigation import show_lesson

show_lesson(LESSON)
