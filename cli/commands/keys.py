"""`likeness keys`."""

import typer

from likeness.cli.options import AsJson
from likeness.cli.output import say_json, say_table

app = typer.Typer()


@app.command()
def keys(as_json: AsJson = False) -> None:
    """List the app's keys, with the ids by which the config file remaps them."""
    from likeness.core.base.settings import load_settings
    from likeness.tui.key_table import key_rows

    rows = key_rows(load_settings().keys)
    if as_json:
        say_json({"keys": rows})
    else:
        say_table((row.place, " ".join(row.keys), row.id, row.action) for row in rows)
