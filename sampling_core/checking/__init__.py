"""Do someone's samples follow their target? docs/checking.md has the method."""
