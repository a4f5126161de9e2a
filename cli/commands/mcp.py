"""`likeness mcp`."""

from typing import Annotated

import typer

from likeness.cli.options import ApiBase, MaxCalls, MaxCost, ModelName, Slug
from likeness.cli.output import has_terminal, note
from likeness.cli.wiki_opening import WikiPath, chosen_subject

app = typer.Typer()


@app.command()
def mcp(
    slug: Slug = None,
    path: WikiPath = None,
    proposals: Annotated[bool, typer.Option("--allow-proposals", help="Let the agent propose cited claims.")] = False,
    model: ModelName = None,
    api_base: ApiBase = None,
    max_cost: MaxCost = None,
    max_calls: MaxCalls = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Let `ask` call a model on another machine.")] = False,
) -> None:
    """Serve a wiki to your own agent, by MCP over stdio. It is read-only unless you allow proposals."""
    from likeness.cli.model_use import using_model
    from likeness.core.agents.server import Server
    from likeness.core.agents.view import Served
    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.wikis import check_shareable, home_of

    subject, settings = chosen_subject(slug, path), load_settings(model=model, api_base=api_base)
    check_shareable(subject)
    with using_model(home_of(subject), model, api_base, max_cost=max_cost, max_calls=max_calls) as chosen:
        llm = None if chosen is None or chosen.is_delegated else chosen  # The caller is that agent already.
        if llm and yes:
            llm.allow()
        if has_terminal():
            note("Waiting for an MCP client on stdin. Have your agent start this command; Ctrl+D ends it.")
        Server(Served(subject, settings, llm), writable=proposals, may_send=bool(llm) and yes).run()
