"""A count that anyone can repeat: a folder of anonymous inputs, the result and a page."""
