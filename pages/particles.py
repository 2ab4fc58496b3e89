"""Particle filters."""

from sampling_lab.lessons.particles import LESSON
from sampling_lab.ui.navigation import show_lesson

show_lesson(LESSON)
