from typing import Annotated

from typer import Option

from .output import Output


def serve(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="The port; 0 picks a free one.")] = 8000,
    host: Annotated[str, Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    open_browser: Annotated[bool, Option("--open", help="Open the page in a browser.")] = False,
    budget: Annotated[float, Option(min=0.1, metavar="SECONDS", help="The time for one analysis.")] = 10,
) -> None:
    """Analyse and play in the browser.

    \b
    Examples:
      msa serve --open
      msa serve --port 9000
    """
    import webbrowser

    from msanalysis.web.server import Server

    with Output() as out:
        server = Server(host, port, budget)
        if not server.is_loopback:
            out.note(f"warning: {host} is open to other machines, and has no login; use a trusted network")

        def ready() -> None:
            print(f"Serving on {server.address} (Ctrl-C stops it)", flush=True)
            if open_browser:
                webbrowser.open(server.address)

        server.run(ready)
