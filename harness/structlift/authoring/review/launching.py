"""Opening the page in a browser without showing its secret to other users."""

import html
import threading
import webbrowser
from pathlib import Path


def launch(url: str, private_folder: Path) -> None:
    """Anyone can list a process's arguments, so the browser is given a file that leads to the address."""
    page, address = private_folder / "review.html", html.escape(url)
    page.write_text(
        f'<!doctype html><meta http-equiv="refresh" content="0;url={address}"><a href="{address}">Review</a>',
        encoding="utf-8",
    )
    # A terminal browser holds the call until it is closed.
    threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
