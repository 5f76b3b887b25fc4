"""Gates for a pull request."""
