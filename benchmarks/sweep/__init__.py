"""Time every command, rule and view on every shape of input, against the cost of reading that input.

The peers and the formats have jobs of their own; this finds the paths that no one has tuned.
"""
