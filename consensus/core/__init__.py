"""What every layer stands on: kernels, the solver, deadlines, ties, names, notes, errors and limits."""
