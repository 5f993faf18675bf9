"""`structlift review`: verify structures and questions in the browser."""

from pathlib import Path
from typing import Annotated

import typer

from structlift.cli.common import say


def review(
    study: Annotated[
        Path, typer.Argument(metavar="STUDY", help="The study file, or `demo` for the sample.", show_default=False)
    ],
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")] = False,
    pdfs: Annotated[
        list[Path] | None, typer.Option(metavar="FOLDER", help="PDFs to show that the study does not name.")
    ] = None,
) -> None:
    """Correct and sign off a study's outlines, links and questions on a local web page."""
    import threading
    import webbrowser

    from structlift.authoring.review.server import serve
    from structlift.authoring.review.workspace import Workspace
    from structlift.bundled import bundled

    is_demo = str(study) == "demo" and not study.is_file()
    workspace = Workspace(bundled("configs", "demo.yaml") if is_demo else study, pdfs or ())

    def ready(url: str) -> None:
        say("\n".join([*workspace.advice(), "Press Ctrl+C to stop."]))
        print(url, flush=True)
        if not no_browser:
            # A terminal browser holds the call until it is closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    serve(workspace, port, ready)
