"""The ways through the course: Start, the list of experiments, Find and the summary."""
