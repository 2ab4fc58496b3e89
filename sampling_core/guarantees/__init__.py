"""How many samples an (ε, δ) guarantee takes, and a sample space that keeps that number small."""
