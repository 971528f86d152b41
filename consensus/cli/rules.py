import json

import click

from consensus.cli.options import as_json
from consensus.core.version import __version__
from consensus.report.layout import page, table
from consensus.request import Entry
from consensus.run.catalog import SECTIONS, guarantees
from consensus.run.functions import options_of


@click.command()
@as_json
def rules(as_json: bool) -> None:
    """List the rules and axioms."""
    if as_json:
        listing = {key: [_as_dict(entry) for entry in entries.values()] for key, _, entries in SECTIONS}
        click.echo(json.dumps({**listing, "version": __version__}))
        return
    paragraphs: list[list[str]] = []
    for _, heading, entries in SECTIONS:
        rows = [row for entry in entries.values() for row in _rows(entry)]
        paragraphs += [[f"{heading}:"], table(rows, "<<")]
    click.echo(page(*paragraphs))


def _as_dict(entry: Entry) -> dict[str, object]:
    return {
        "name": entry.name,
        "aliases": entry.aliases,
        "ballots": entry.ballots,
        "summary": entry.summary,
        "guarantees": guarantees(entry),
        "cost": entry.cost,
        "options": options_of(entry),
        "example": entry.example,
    }


def _rows(entry: Entry) -> list[list[str]]:
    facts = [f"For {entry.needs.holds}."]
    if entry.promises:
        facts.append(
            f"{'Implies' if entry.gives == 'verdict' else 'Satisfies'} {', '.join(guarantees(entry))}."
        )
    facts.append(f"Cost: {entry.cost}.")
    rows = [
        [", ".join([entry.name, *entry.aliases]), f"{entry.title}: {entry.summary}."],
        ["", " ".join(facts)],
    ]
    if entry.example:
        rows.append(["", f"Set its {entry.settings[0].replace('_', ' ')} like this: {entry.example}"])
    return rows
