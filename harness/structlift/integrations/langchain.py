"""An index as a LangChain retriever."""

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from structlift.retrieval.index import Index


class StructliftRetriever(BaseRetriever):
    """The documents, joined by blank lines as LangChain's chains join them, are the context that was measured."""

    index: Index
    budget: int | None = None
    doc: str | None = None

    def _get_relevant_documents(self, query: str, *, run_manager: CallbackManagerForRetrieverRun) -> list[Document]:
        passages = self.index.search(query, self.budget, doc=self.doc).passages
        return [Document(passage.shown, metadata=passage.metadata) for passage in passages]
