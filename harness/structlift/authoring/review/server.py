"""The review's web server. It answers only its own page, and takes a document's id, never a path."""

import asyncio
import secrets
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from structlift import limits
from structlift.authoring.review.edits import StructureEdit
from structlift.authoring.review.guard import HOST, add_headers, guard
from structlift.authoring.review.placing import Item
from structlift.authoring.review.questions import QuestionEdit, Questions
from structlift.authoring.review.structures import Structures
from structlift.authoring.review.words import match_words
from structlift.authoring.review.workspace import Conflict, Workspace
from structlift.errors import StructliftError
from structlift.readers.files import File
from structlift.readers.pdf import page_words, render_page
from structlift.readers.pdf.opening import opened

_IMAGE_WIDTH = 1_500
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def serve(workspace: Workspace, port: int, ready: Callable[[str], None]) -> None:
    """Until interrupted. With port 0, any free one."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise StructliftError(f"Port {port} cannot be used ({error.strerror}). Choose another --port.") from None
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    app, url = _Review(workspace).application(port, token), f"http://{HOST}:{port}/?token={token}"
    web.run_app(app, sock=listener, access_log=None, shutdown_timeout=2, print=lambda _: ready(url))


class _Review:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._structures, self._questions = workspace, Structures(workspace), Questions(workspace)
        self._assets = {file.name: file.read_bytes() for file in (files(__package__) / "static").iterdir()}
        # One thread, as a document's search index is built on first use and is not for sharing.
        self._worker = ThreadPoolExecutor(1)

    def application(self, port: int, token: str) -> web.Application:
        app = web.Application(middlewares=[guard(port, token), _explain], client_max_size=limits.REVIEW_EDIT_BYTES)
        app.add_routes(
            [
                web.get("/", self._asset),
                web.get("/static/{name}", self._asset),
                web.get("/api/study", self._study),
                web.get("/api/document", self._document),
                web.get("/api/saved", self._changes),
                web.get("/api/page", self._page),
                web.get("/api/words", self._words),
                web.put("/api/structure", self._save_structure),
                web.put("/api/question", self._save_question),
            ]
        )
        app.on_response_prepare.append(add_headers)
        return app

    async def _asset(self, request: web.Request) -> web.Response:
        if (name := request.match_info.get("name", "index.html")) not in self._assets:
            raise web.HTTPNotFound
        return web.Response(body=self._assets[name], content_type=_TYPES.get(Path(name).suffix), charset="utf-8")

    async def _study(self, request: web.Request) -> web.Response:
        def describe() -> Item:
            workspace, counts = self._workspace, self._questions.counts()
            documents = [
                {"id": id, "signed": self._structures.signed(id), "questions": counts.get(id, (0, 0))}
                # A run reads only the documents that have questions, so they are worth verifying first.
                for id in sorted(workspace.cases, key=lambda id: id not in counts)
            ]
            return {"documents": documents, "advice": workspace.advice()}

        return await self._answer(describe)

    async def _document(self, request: web.Request) -> web.Response:
        doc = self._doc(request)

        def describe() -> Item:
            sources = self._structures.sources(doc)
            return {
                "doc": doc,
                "lines": sources.placer.lines,
                "sources": sources.placed,
                "disputes": sources.disputes(),
                "file": str(self._workspace.file_of(doc)),
                "pdfPages": self._page_count(doc),
                "saved": self._saved(doc),
            }

        return await self._answer(describe)

    async def _changes(self, request: web.Request) -> web.Response:
        """Nothing, if the files are as they were at `stamp`."""
        doc, stamp = self._doc(request), request.query.get("stamp")
        return await self._answer(lambda: None if stamp == self._stamp(doc) else self._saved(doc))

    async def _page(self, request: web.Request) -> web.Response:
        image = await asyncio.to_thread(render_page, *self._pdf_page(request), _IMAGE_WIDTH)
        return web.Response(body=image, content_type="image/png")

    async def _words(self, request: web.Request) -> web.Response:
        doc, (pdf, number) = self._doc(request), self._pdf_page(request)
        words = await asyncio.to_thread(page_words, pdf, number)
        return await self._answer(lambda: match_words(words, self._structures.sources(doc).placer.lines, number))

    async def _save_structure(self, request: web.Request) -> web.Response:
        doc, edit = self._doc(request), StructureEdit.model_validate_json(await request.read())
        return await self._save(doc, lambda: self._structures.save(doc, edit))

    async def _save_question(self, request: web.Request) -> web.Response:
        doc, edit = self._doc(request), QuestionEdit.model_validate_json(await request.read())
        return await self._save(doc, lambda: self._questions.save(doc, self._structures.sources(doc).document, edit))

    async def _save(self, doc: str, write: Callable[[], None]) -> web.Response:
        """The reply is read back from the files, so that the page shows what a run would use."""

        def save() -> Item:
            write()
            return self._saved(doc)

        return await self._answer(save)

    def _saved(self, doc: str) -> Item:
        stamp, placer = self._stamp(doc), self._structures.sources(doc).placer
        return self._structures.draft(doc) | {"questions": self._questions.of(doc, placer), "stamp": stamp}

    def _stamp(self, doc: str) -> str:
        return self._structures.version(doc) + self._questions.version()

    def _pdf_page(self, request: web.Request) -> tuple[Path, int]:
        pdf, number = self._workspace.pdfs.get(self._doc(request)), request.query.get("number", "")
        if pdf is None or not number.isdecimal() or len(number) > 7:
            raise web.HTTPNotFound
        return pdf, int(number)

    def _doc(self, request: web.Request) -> str:
        if (doc := request.query.get("doc", "")) not in self._workspace.cases:
            raise web.HTTPNotFound(text="The study has no such document.")
        return doc

    def _page_count(self, doc: str) -> int:
        """Without a PDF that opens, the text can still be reviewed."""
        try:
            with opened(File(self._workspace.pdfs[doc])) as pdf:
                return len(pdf)
        except (KeyError, StructliftError):
            return 0

    async def _answer(self, work: Callable[[], Item | None]) -> web.Response:
        return _json(await asyncio.get_running_loop().run_in_executor(self._worker, work))


def _json(value: Item | None, status: int = 200) -> web.Response:
    body = orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
    return web.Response(body=body, status=status, content_type="application/json")


@web.middleware
async def _explain(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Conflict as conflict:
        return _json({"error": str(conflict)}, 409)
    except ValidationError as error:
        first = error.errors()[0]
        return _json({"error": f"{'.'.join(map(str, first['loc']))}: {first['msg']}"}, 400)
    except (StructliftError, OSError) as error:
        return _json({"error": str(error)}, 422)
