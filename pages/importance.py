"""Importance sampling."""

from sampling_lab.lessons.importance import LESSON
from sampling_lab.ui.navigation import show_lesson

show_lesson(LESSON)
