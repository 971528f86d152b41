import json

import click

from consensus.cli.options import as_json
from consensus.core.version import __version__
from consensus.report.layout import page, table
from consensus.run.catalog import AXIOMS, COMMITTEE_RULES, RANKING_RULES, SHORTLIST_RULES

_SECTIONS = {
    "ranking": ("Ranking rules (with `elect`, each takes its top k):", RANKING_RULES),
    "committee": ("Committee rules:", COMMITTEE_RULES),
    "shortlist": ("Shortlist rules:", SHORTLIST_RULES),
    "axioms": ("Axioms:", AXIOMS),
}
_KEYS = ("name", "aliases", "ballots", "summary", "guarantees", "cost", "options", "example")


@click.command()
@as_json
def rules(as_json: bool) -> None:
    """List the rules and axioms."""
    if as_json:
        listing = {
            section: [{key: getattr(entry, key) for key in _KEYS} for entry in entries.values()]
            for section, (_, entries) in _SECTIONS.items()
        }
        click.echo(json.dumps({**listing, "version": __version__}))
        return
    paragraphs = []
    for heading, entries in _SECTIONS.values():
        rows = []
        for entry in entries.values():
            given = "scored lists" if entries is SHORTLIST_RULES else f"{entry.ballots} ballots"
            verb = "Implies" if entries is AXIOMS else "Satisfies"
            promise = f" {verb} {', '.join(entry.guarantees)}." if entry.guarantees else ""
            rows.append([", ".join([entry.name, *entry.aliases]), f"{entry.title}: {entry.summary}."])
            rows.append(["", f"For {given}.{promise} Cost: {entry.cost}."])
            rows += [["", f"Set its {entry.parameter} like this: {entry.example}"]] * bool(entry.example)
        paragraphs += [[heading], table(rows, "<<")]
    click.echo(page(*paragraphs))
