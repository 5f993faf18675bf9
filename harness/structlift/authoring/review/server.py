"""The review's web server. It answers only its own page, and takes a document's id, never a path."""

import asyncio
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from pydantic import ValidationError

from structlift import limits
from structlift.authoring.review.placing import Item
from structlift.authoring.review.questions import QuestionEdit, Questions
from structlift.authoring.review.structures import StructureEdit, Structures
from structlift.authoring.review.workspace import Conflict, Workspace
from structlift.errors import StructliftError
from structlift.readers.files import File
from structlift.readers.pdf import render_page
from structlift.readers.pdf.opening import opened

_HOST = "127.0.0.1"
_IMAGE_WIDTH = 1_500
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def serve(workspace: Workspace, port: int, ready: Callable[[str], None]) -> None:
    """Until interrupted. With port 0, any free one."""
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        raise StructliftError(f"Port {port} cannot be used ({error.strerror}). Choose another --port.") from None
    port = listener.getsockname()[1]
    app = _Review(workspace).application(port)
    web.run_app(
        app, sock=listener, access_log=None, shutdown_timeout=2, print=lambda _: ready(f"http://{_HOST}:{port}/")
    )


class _Review:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._structures, self._questions = workspace, Structures(workspace), Questions(workspace)
        self._assets = {file.name: file.read_bytes() for file in (files(__package__) / "static").iterdir()}
        # One thread, as a document's search index is built on first use and is not for sharing.
        self._worker = ThreadPoolExecutor(1)

    def application(self, port: int) -> web.Application:
        app = web.Application(middlewares=[_guard(port), _explain], client_max_size=limits.REVIEW_EDIT_BYTES)
        app.add_routes(
            [
                web.get("/", self._asset),
                web.get("/static/{name}", self._asset),
                web.get("/api/study", self._study),
                web.get("/api/document", self._document),
                web.get("/api/page", self._page),
                web.put("/api/structure", self._save_structure),
                web.put("/api/question", self._save_question),
            ]
        )
        app.on_response_prepare.append(_add_headers)
        return app

    async def _asset(self, request: web.Request) -> web.Response:
        if (name := request.match_info.get("name", "index.html")) not in self._assets:
            raise web.HTTPNotFound
        return web.Response(body=self._assets[name], content_type=_TYPES.get(Path(name).suffix), charset="utf-8")

    async def _study(self, request: web.Request) -> web.Response:
        def describe() -> Item:
            workspace, counts = self._workspace, self._questions.counts()
            documents = [
                {"id": id, "status": self._structures.status(id), "questions": counts.get(id, (0, 0))}
                # A run reads only the documents that have questions, so they are worth verifying first.
                for id in sorted(workspace.cases, key=lambda id: id not in counts)
            ]
            return {"documents": documents, "advice": workspace.advice()}

        return await self._answer(describe)

    async def _document(self, request: web.Request) -> web.Response:
        doc = self._doc(request)

        def describe() -> Item:
            questions = self._questions.of(doc, self._structures.document(doc))
            return self._structures.open(doc) | {"questions": questions, "pdfPages": self._page_count(doc)}

        return await self._answer(describe)

    async def _page(self, request: web.Request) -> web.Response:
        pdf, number = self._workspace.pdfs.get(self._doc(request)), request.query.get("number", "")
        if pdf is None or not number.isdecimal() or len(number) > 7:
            raise web.HTTPNotFound
        image = await asyncio.to_thread(render_page, pdf, int(number), _IMAGE_WIDTH)
        return web.Response(body=image, content_type="image/png")

    async def _save_structure(self, request: web.Request) -> web.Response:
        doc, edit = self._doc(request), StructureEdit.model_validate_json(await request.read())
        return await self._answer(lambda: {"version": self._structures.save(doc, edit)})

    async def _save_question(self, request: web.Request) -> web.Response:
        doc, edit = self._doc(request), QuestionEdit.model_validate_json(await request.read())
        return await self._answer(lambda: self._questions.save(doc, self._structures.document(doc), edit))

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

    async def _answer(self, work: Callable[[], Item]) -> web.Response:
        return _json(await asyncio.get_running_loop().run_in_executor(self._worker, work))


def _json(value: Item, status: int = 200) -> web.Response:
    body = orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
    return web.Response(body=body, status=status, content_type="application/json")


def _guard(port: int) -> Middleware:
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (_HOST, "localhost")}

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        """Another site may reach this port through a name of its own, or through the user's browser."""
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        is_read = request.method in {"GET", "HEAD"}
        is_own = origin == f"http://{host}" or (origin is None and is_read)
        is_embedded = request.headers.get("Sec-Fetch-Site", "none") not in {"same-origin", "none"}
        if host not in hosts or not is_own or (is_embedded and request.path != "/"):
            raise web.HTTPForbidden(text="This server answers only its own page.")
        return await handler(request)

    return guard


@web.middleware
async def _explain(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Conflict as conflict:
        return _json({"error": str(conflict), "version": conflict.version}, 409)
    except ValidationError as error:
        first = error.errors()[0]
        return _json({"error": f"{'.'.join(map(str, first['loc']))}: {first['msg']}"}, 400)
    except (StructliftError, OSError) as error:
        return _json({"error": str(error)}, 422)


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
