"""Step 3: the ballots, by the layout alone. `rows` says which rows count, and a module reads each form."""
