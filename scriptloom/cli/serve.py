"""`scriptloom serve`."""

from typing import Annotated

import typer

Host = Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 opens the site to the network.")]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]


def serve(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Run the site and its background work. State lives in SCRIPTLOOM_HOME."""
    from scriptloom.cli.site.serving import run_site

    run_site(host, port)
