"""Three models of what a selection does in the long run. They take parameters, not people."""
