"""An index as a LlamaIndex retriever."""

from structlift.errors import StructliftError
from structlift.retrieval.index import Index, Passage

try:
    from llama_index.core.retrievers import BaseRetriever
    from llama_index.core.schema import NodeWithScore, QueryBundle, TextNode
except ImportError:
    raise StructliftError("The LlamaIndex retriever needs LlamaIndex: pip install llama-index-core") from None


class StructliftRetriever(BaseRetriever):  # type: ignore[misc, unused-ignore]
    """Nodes come in reading order and have no scores. Their metadata stays out of the prompt, as it was measured."""

    def __init__(self, index: Index, budget: int | None = None, doc: str | None = None) -> None:
        super().__init__()
        self._index, self._budget, self._doc = index, budget, doc

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        passages = self._index.search(query_bundle.query_str, self._budget, doc=self._doc).passages
        return [NodeWithScore(node=_node(passage)) for passage in passages]


def _node(passage: Passage) -> TextNode:
    keys = list(passage.metadata)
    return TextNode(
        text=passage.shown,
        metadata=passage.metadata,
        excluded_llm_metadata_keys=keys,
        excluded_embed_metadata_keys=keys,
    )
