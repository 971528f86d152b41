"""Ballots in tables. `reading` has the three steps: `propose` a `Layout`, `challenge` it, read `ballots`.

Beneath them, `sheets` gives the rows of any table, `header` its headings and `cells` its body.
"""
