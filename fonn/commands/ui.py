"""`fonn ui`: the local page."""

from __future__ import annotations

import threading
import webbrowser
from contextlib import suppress

import click

from fonn.ui.server import Server


@click.command("ui")
@click.option("--port", type=click.IntRange(0, 65_535), default=0, metavar="N", help="By default, any free one.")
@click.option("--no-open", is_flag=True, help="Only print the address.")
def command(port: int, no_open: bool) -> None:
    """Open a page to browse the archive and try fonn on any text.

    It listens on this machine only, until you press Ctrl+C.
    """
    try:
        server = Server(port)
    except OSError as error:
        raise click.ClickException(f"port {port} cannot be used: {error.strerror}; leave out --port") from None
    with server, suppress(KeyboardInterrupt):
        click.echo(server.address)
        click.echo("Whoever has this address can read and remove your outputs. Press Ctrl+C to stop.", err=True)
        if not no_open:
            # A text-mode browser does not return until it is closed.
            threading.Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
        server.serve_forever()
