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
    """Correct and sign off a study's structures and questions on a local web page."""
    from tempfile import TemporaryDirectory

    from structlift.authoring.review.launching import launch
    from structlift.authoring.review.server import serve
    from structlift.authoring.review.workspace import Workspace
    from structlift.bundled import bundled

    is_demo = str(study) == "demo" and not study.is_file()
    workspace = Workspace(bundled("configs", "demo.yaml") if is_demo else study, pdfs or ())

    with TemporaryDirectory(prefix="structlift-") as private_folder:

        def ready(url: str) -> None:
            say("\n".join([*workspace.advice(), "Whoever has this address can read the documents. Ctrl+C stops."]))
            print(url, flush=True)
            if not no_browser:
                launch(url, Path(private_folder))

        serve(workspace, port, ready)
