"""Shows that one exact instance meets a hypothesis, from the instance's own terms alone."""
