"""Calling a chunker, retriever or reranker, be it a plain function or a library's own object."""

import inspect
from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

from structlift.errors import StructliftError
from structlift.pipelines.chunks import Chunk, ShapeError, chunks_of, field_of, items_of
from structlift.pipelines.importing import awaited

# What a retriever or reranker may ask for, by the names that its parameters may have.
_NAMES = {
    "question": "question query q query_str",
    "doc": "doc doc_id document_id doc_name name id",
    "text": "text document_text doc_text full_text",
    "chunks": "chunks texts passages contexts candidates docs documents nodes results hits",
    "count": "k top_k top_n n limit",
    "budget": "budget",
}
_MEANINGS = {name: meaning for meaning, names in _NAMES.items() for name in names.split()}
# With fewer, small whole scores would often pass for positions.
_FEWEST_TELLING_POSITIONS = 5


class Function:
    """Fills a function's parameters by their names, and those with other names from `usual`, in order."""

    def __init__(self, function: Any, usual: Sequence[str], offered: Sequence[str]) -> None:
        self._function = function
        try:
            parameters = list(inspect.signature(function).parameters.values())
        except ValueError:  # Compiled functions may have no signature.
            parameters = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in usual[:1]]
        except TypeError:
            raise StructliftError(
                f"a {type(function).__name__} is neither a function nor a known kind of object"
            ) from None
        named = {p.name: _MEANINGS[p.name] for p in parameters if _MEANINGS.get(p.name) in offered}
        if parameters and usual[0] not in named.values():
            unnamed = (p for p in parameters if p.name not in named and _is_required(p))
            named[next(unnamed, parameters[0]).name] = usual[0]
        others = (meaning for meaning in usual if meaning not in named.values())
        self._positional: list[str] = []
        self._keywords: dict[str, str] = {}
        for parameter in parameters:
            meaning = named.get(parameter.name)
            if parameter.kind is parameter.VAR_POSITIONAL:
                self._positional += [meaning] if meaning else []
            elif _is_required(parameter):
                if (meaning := meaning or next(others, None)) is None:
                    names = ", ".join(f"`{_NAMES[meaning].split()[0]}`" for meaning in offered)
                    raise StructliftError(f"nothing is known to pass as `{parameter.name}`; it may take {names}")
                if parameter.kind is parameter.KEYWORD_ONLY:
                    self._keywords[parameter.name] = meaning
                else:
                    self._positional.append(meaning)
            elif meaning and meaning != "count" and parameter.kind is not parameter.VAR_KEYWORD:
                self._keywords[parameter.name] = meaning  # A count with a default is the pipeline's own choice.
        self.takes = {*self._positional, *self._keywords.values()}

    def __call__(self, **given: Any) -> Any:
        keywords = {name: given[meaning] for name, meaning in self._keywords.items()}
        return awaited(self._function(*(given[meaning] for meaning in self._positional), **keywords))


def as_chunker(code: Any) -> Function:
    def llama_index(text: str) -> Any:
        from llama_index.core import Document

        return code.get_nodes_from_documents([Document(text=text)])

    if hasattr(code, "get_nodes_from_documents"):
        return Function(llama_index, ["text"], ["text"])
    if method := field_of(code, "split_text", "chunk"):
        return Function(lambda text: method(text), ["text"], ["text"])
    return Function(code, ["text", "doc"], ["text", "doc"])


def as_retriever(code: Any, has_chunks: bool) -> Function:
    if method := field_of(code, "retrieve", "invoke", "similarity_search"):
        needs_more = sum(map(_is_required, inspect.signature(method).parameters.values())) > 1
        code = method if needs_more else lambda question: method(question)
    elif not callable(code):
        code = field_of(code, "search") or code
    retriever = Function(code, ["question", "chunks" if has_chunks else "doc"], list(_NAMES))
    if has_chunks and "chunks" not in retriever.takes:
        raise StructliftError("it would ignore the pipeline's chunks; write it as search(question, chunks)")
    return retriever


def as_reranker(code: Any) -> Callable[[str, Sequence[Chunk]], list[Chunk]]:
    function = Function(_reranking(code), ["question", "chunks"], ["question", "chunks", "count"])
    if "chunks" not in function.takes:
        raise StructliftError("it takes no texts; write it as rerank(question, texts)")

    def rerank(question: str, candidates: Sequence[Chunk]) -> list[Chunk]:
        originals = [chunk.text if chunk.original is None else chunk.original for chunk in candidates]
        return _reordered(candidates, items_of(function(question=question, chunks=originals, count=len(originals))))

    return rerank


def _is_required(parameter: inspect.Parameter) -> bool:
    is_variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    return parameter.default is parameter.empty and not is_variadic


def _reranking(code: Any) -> Any:
    def langchain(question: str, chunks: list[Any]) -> Any:
        from langchain_core.documents import Document

        documents = [c.original if isinstance(c.original, Document) else Document(c.text) for c in chunks_of(chunks)]
        return code.compress_documents(documents, question)

    def llama_index(question: str, chunks: list[Any]) -> Any:
        from llama_index.core.schema import NodeWithScore, TextNode

        nodes = [
            c.original if isinstance(c.original, NodeWithScore) else NodeWithScore(node=TextNode(text=c.text))
            for c in chunks_of(chunks)
        ]
        return code.postprocess_nodes(nodes, query_str=question)

    def cross_encoder(question: str, chunks: list[Any]) -> Any:
        return code.predict([(question, chunk.text) for chunk in chunks_of(chunks)])

    adapters = {"compress_documents": langchain, "postprocess_nodes": llama_index, "predict": cross_encoder}
    return next(
        (adapter for method, adapter in adapters.items() if hasattr(code, method)), field_of(code, "rerank") or code
    )


def _reordered(candidates: Sequence[Chunk], results: list[Any]) -> list[Chunk]:
    """A reranker gives texts, best first, or a score for each candidate, or results that point at candidates."""
    if results and all(hasattr(result, "__float__") for result in results):
        return _by_score(candidates, results)
    positions = [field_of(result, "index", "corpus_id") for result in results]
    if all(isinstance(position, Integral) for position in positions) and not any(map(_has_text, results)):
        return [candidates[position] for position in positions]
    scores = [result[1] for result in results if _is_scored_text(result)]
    # Rising scores may be distances, so an order that the reranker made is kept.
    if len(scores) == len(results) and scores not in (sorted(scores), sorted(scores, reverse=True)):
        results = sorted(results, key=lambda result: -result[1])
    unused: dict[str, list[Chunk]] = {}
    for candidate in reversed(candidates):
        unused.setdefault(candidate.text, []).append(candidate)
    return [unused[chunk.text].pop() if unused.get(chunk.text) else chunk for chunk in chunks_of(results)]


def _is_scored_text(result: Any) -> bool:
    return isinstance(result, tuple | list) and len(result) == 2 and hasattr(result[1], "__float__")


def _has_text(result: Any) -> bool:
    return field_of(result, "text", "page_content") is not None


def _by_score(candidates: Sequence[Chunk], scores: list[Any]) -> list[Chunk]:
    count = len(candidates)
    if len(scores) != count:
        raise ShapeError(
            f"the reranker gave {len(scores)} numbers for {count} texts; return a score for each, or texts"
        )
    is_whole = all(isinstance(score, Integral) for score in scores)
    if is_whole and count >= _FEWEST_TELLING_POSITIONS and sorted(scores) == list(range(count)):
        raise ShapeError("the reranker's whole numbers could be positions or scores; return texts, or scores as floats")
    if any(score != score for score in scores):
        raise ShapeError("one of the reranker's scores is NaN")
    return [candidates[number] for number in sorted(range(count), key=lambda number: -float(scores[number]))]
