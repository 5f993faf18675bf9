"""A team's own pipeline as a condition, through real studies and the real libraries."""

import json
import re

import pytest
from langchain_core.documents import Document
from langchain_text_splitters import RecursiveCharacterTextSplitter
from rank_bm25 import BM25Okapi

import structlift
from structlift.retrieval.tokens import TokenCounter, count_tokens
from support.command import structlift as command
from support.scripted_server import ScriptedServer
from support.studies import at, fact, filler, gauge_study, question, reader, rows_of

ASKED = [(doc, number) for doc in range(3) for number in range(4)]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def texts(folder):
    return {f"d{doc}": structlift.read(folder / f"docs/d{doc}.md").text for doc in range(3)}


def oracle(asked):
    return [fact(*map(int, re.search(r"gauge(\d)x(\d)", asked).groups()))]


def assert_all_found(rows, names, budget=128):
    for name in names:
        own = rows.loc[f"pipeline:{name}"]
        assert list(own.detail) == [""] * len(own), name
        assert (own.evidence_recall.min(), own.unplaced.max()) == (1, 0), name
        assert [count_tokens(context, None) for context in own.context] == list(own.context_tokens), name
        assert own.context_tokens.max() <= budget


@pytest.mark.parametrize("overlap", [0, 16])
def test_plain_is_what_the_two_libraries_give(run, tmp_path, overlap):
    rows = run(conditions=["plain"], overlap=overlap).loc["plain"]
    for doc, number in ASKED:
        text, row = texts(tmp_path)[f"d{doc}"], rows.loc[f"q{doc}-{number}"]
        characters = TokenCounter(text, None).characters
        chunks = RecursiveCharacterTextSplitter(
            chunk_size=characters(48), chunk_overlap=overlap and characters(overlap)
        ).split_text(text)
        index = BM25Okapi([re.findall(r"\w+", chunk.lower()) for chunk in chunks])
        scores = index.get_scores(re.findall(r"\w+", row.question.lower()))
        best = sorted(range(len(chunks)), key=lambda chunk: -scores[chunk])
        assert "\n\n".join(chunks[chunk] for chunk in best).startswith(row.context)
        assert 122 <= count_tokens(row.context, None) == row.context_tokens <= 128


def test_logged_contexts_are_shown_as_given_and_paid_for(run, tmp_path):
    stranger = "Nothing like this sentence is anywhere in the report."
    log = {
        "q0-0": [stranger, f"Heading\n{fact(0, 0).upper()}", stranger],
        "q0-1": [filler("0 0 a")] * 3 + [fact(0, 1)],
        "q0-2": [],
    }
    path = write_lines(tmp_path / "log.jsonl", [{"id": id, "contexts": contexts} for id, contexts in log.items()])
    rows = run(pipelines={"log": {"contexts": path}}).loc["pipeline:log"]
    first, repeated = rows.loc["q0-0"], rows.loc["q0-1"]
    assert (first.context, first.unplaced, first.evidence_recall) == ("\n\n".join(log["q0-0"]), 2, 1)
    assert (repeated.context_tokens, repeated.evidence_recall, repeated.blame) == (128, 0, "retriever")
    assert rows.evidence_recall.mean() == pytest.approx(1 / 12)


def test_a_question_absent_from_the_log_is_wrong_even_if_the_model_knows(run):
    with ScriptedServer(lambda prompt: reader(prompt + "".join(fact(*asked) for asked in ASKED))) as server:
        rows = run(pipelines={"log": {"contexts": {"q0-0": [fact(0, 0)]}}}, answerer=at(server))
    assert list(rows.loc["pipeline:log"].correct) == [True] + [False] * 11


def test_the_libraries_chunkers_live_and_as_they_save_their_chunks(run, tmp_path):
    chonkie, llama = pytest.importorskip("chonkie"), pytest.importorskip("llama_index.core")
    from langchain_core.load import dumpd
    from llama_index.core.node_parser import TokenTextSplitter
    from llama_index.core.storage.docstore import SimpleDocumentStore

    langchain = RecursiveCharacterTextSplitter(chunk_size=300, chunk_overlap=60)
    tokens = TokenTextSplitter(chunk_size=70, chunk_overlap=10, tokenizer=str.split)
    recursive, each = chonkie.RecursiveChunker(chunk_size=500), texts(tmp_path)
    documents = langchain.create_documents(list(each.values()), [{"source": f"/in/{id}.pdf"} for id in each])
    whole = [llama.Document(text=text, id_=id) for id, text in each.items()]
    (store := SimpleDocumentStore()).add_documents([*whole, *tokens.get_nodes_from_documents(whole)])
    store.persist(str(tmp_path / "docstore.json"))
    chonkie.JSONPorter().export([c for text in each.values() for c in recursive(text)], str(tmp_path / "chonkie.jsonl"))
    docling = [{"text": d.page_content, "meta": {"origin": {"filename": d.metadata["source"][4:]}}} for d in documents]
    pipelines = {
        "langchain": {"chunker": langchain},
        "llama": {"chunker": tokens},
        "chonkie": {"chunker": recursive},
        "function": {"chunker": lambda text: [f"Report\n{part}" for part in text.split("\n\n")]},
        "dumped": {"chunks": write_lines(tmp_path / "a.jsonl", map(dumpd, documents))},
        "modelled": {"chunks": write_lines(tmp_path / "b.json", [[d.model_dump() for d in documents]])},
        "docstore": {"chunks": tmp_path / "docstore.json"},
        "nameless": {"chunks": tmp_path / "chonkie.jsonl"},
        "docling": {"chunks": write_lines(tmp_path / "c.json", [{"root": docling}])},
    }
    rows = run(pipelines=pipelines, budget=200)
    assert_all_found(rows, set(pipelines) - {"function"}, 200)
    assert rows.loc["pipeline:function"].evidence_recall.min() == 1
    for saved, live in {
        "dumped": "langchain",
        "docling": "langchain",
        "docstore": "llama",
        "nameless": "chonkie",
    }.items():
        assert list(rows.loc[f"pipeline:{saved}"].context) == list(rows.loc[f"pipeline:{live}"].context)


def test_the_libraries_retrievers_and_rerankers(run, tmp_path):
    llama = pytest.importorskip("llama_index.core")
    from langchain_core.documents import BaseDocumentCompressor
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.vectorstores import InMemoryVectorStore
    from llama_index.core.postprocessor.types import BaseNodePostprocessor
    from llama_index.core.schema import TextNode

    class Keeping(BaseDocumentCompressor):
        def compress_documents(self, documents, query, callbacks=None):
            return [document for document in documents if document.page_content in oracle(query)]

    class KeepingNodes(BaseNodePostprocessor):
        def _postprocess_nodes(self, nodes, query_bundle=None):
            return [node for node in nodes if node.text in oracle(query_bundle.query_str)]

    facts = [fact(*asked) for asked in ASKED]
    store = InMemoryVectorStore.from_texts(facts, DeterministicFakeEmbedding(size=8))
    langchain = store.as_retriever(search_kwargs={"k": 12})
    nodes = llama.SummaryIndex([TextNode(text=text) for text in facts]).as_retriever()
    pipelines = {
        "langchain": {"retriever": langchain, "reranker": Keeping()},
        "llama": {"retriever": nodes, "reranker": KeepingNodes()},
        "mixed": {"retriever": nodes, "reranker": Keeping()},
        "crossed": {"retriever": langchain, "reranker": KeepingNodes()},
    }
    rows = run(pipelines=pipelines)
    assert_all_found(rows, pipelines)
    assert all(list(rows.loc[f"pipeline:{name}"].context) == facts for name in pipelines)


def test_functions_are_given_what_their_parameters_ask_for(run):
    async def later(query, k=3):
        return oracle(query)[:k]

    def holding(asked, texts):
        return [text for text in texts if oracle(asked)[0] in text]

    retrievers = {
        "bare": oracle,
        "async": later,
        "id": lambda asked, which: oracle(asked) if which == f"d{asked[17]}" else [],
        "swapped": lambda doc_id, question, *, top_k: oracle(question)[:top_k],
        "last": lambda doc_id, asked: oracle(asked),
        "text": lambda question, text: holding(question, text.split("\n\n")),
        "chunks": lambda question, chunks: holding(question, chunks),
        "scored": lambda question: [(Document(oracle(question)[0]), 0.5)],
    }
    rerankers = {
        "texts": holding,
        "scores": lambda texts, query: [oracle(query)[0] in text for text in texts],
        "pairs": lambda q, texts: [(text, float(oracle(q)[0] in text)) for text in texts[-4:] + texts[:-4]],
        "pointers": lambda q, texts: [{"index": texts.index(text), "score": 1.0} for text in holding(q, texts)],
    }
    pipelines = {name: {"retriever": code} for name, code in retrievers.items()}
    pipelines |= {name: {"reranker": code} for name, code in rerankers.items()}
    pipelines["own"] = {"chunker": str.splitlines, "retriever": lambda question, own: holding(question, own)}
    rows = run(pipelines=pipelines)
    assert_all_found(rows, pipelines)
    assert all(oracle(row.question)[0] in row.context[:400] for row in rows.loc["pipeline:scores"].itertuples())


@pytest.mark.parametrize(
    ("pipeline", "cause"),
    [
        ({"retriever": lambda question: None}, "expected a list of texts"),
        ({"retriever": lambda question: [{"body": "x"}]}, "neither a text nor"),
        ({"reranker": lambda question, texts: list(range(len(texts)))}, "positions or scores"),
        ({"reranker": lambda question, texts: [0.5]}, "1 numbers for"),
        ({"chunker": lambda text: exit(3)}, "SystemExit"),
    ],
)
def test_a_wrong_result_fails_the_rows(run, pipeline, cause):
    rows = run(pipelines={"odd": pipeline}).loc["pipeline:odd"]
    assert set(rows.status) == {"pipeline_failed"}
    assert cause in rows.detail.iloc[0]
    assert rows.evidence_recall.isna().all()


@pytest.mark.parametrize(
    ("pipeline", "cause"),
    [
        ({"retriever": "no_such_module:search"}, "there is no module 'no_such_module'"),
        ({"retriever": "json:lods"}, "Did you mean 'loads'"),
        ({"retriever": lambda question, doc, store: []}, "nothing is known to pass as `store`"),
        ({"chunker": str.split, "retriever": oracle}, "would ignore the pipeline's chunks"),
        ({"contexts": {"other": ["text"]}}, "no id here is that of a question"),
        ({"contexts": [{"id": "q0-0", "context": ["text"]}]}, "item 1: expected"),
        ({"chunks": ["Words of no document at all, and no name either."]}, 'give each a "doc"'),
    ],
)
def test_a_mistake_is_named_before_any_work(run, pipeline, cause):
    with pytest.raises(structlift.StructliftError, match=re.escape(cause)):
        run(pipelines={"odd": pipeline})


MODULE = """
import pathlib
pathlib.Path(__file__).with_name("ran").touch()

def search(question):
    print("searching")
    if "gauge0x1" in question:
        raise KeyError("no such vector")
    return ["{}"]
"""


def test_named_code_runs_only_when_allowed_and_an_exception_costs_its_row(tmp_path):
    study = gauge_study(tmp_path, pipelines={"live": {"retriever": "my_rag:search"}}, structures={})
    (tmp_path / "my_rag.py").write_text(MODULE.format(fact(0, 0)))
    with pytest.raises(structlift.StructliftError, match="--allow-code"):
        structlift.run(study, tmp_path / "out")
    assert not (tmp_path / "ran").exists()
    done = command("run", study, "--allow-code", "--json", "--out", tmp_path / "out")
    assert json.loads(done.stdout)["conditions"]["pipeline:live"]["failed"] == 1
    [failed] = [row for row in rows_of(tmp_path / "out") if row["status"] == "pipeline_failed"]
    assert 'File "my_rag.py", line 8, in search' in failed["detail"]
    assert failed["detail"].endswith("KeyError: 'no such vector'")


def test_each_study_gets_its_own_module_and_an_edit_changes_the_recipe(tmp_path):
    for name in ("first", "second"):
        study = gauge_study(tmp_path / name, pipelines={"live": {"retriever": "my_rag:search"}}, structures={})
        (tmp_path / name / "my_rag.py").write_text("from steps import search")
        (tmp_path / name / "steps.py").write_text(MODULE.format(name))
        assert structlift.run(study, tmp_path / name / "out", allow_code=True).rows.context[1] == name
    (tmp_path / name / "steps.py").write_text(MODULE.format("edited"))
    with pytest.raises(structlift.StructliftError, match="made otherwise"):
        structlift.run(study, tmp_path / name / "out", allow_code=True)


def test_in_a_collection_every_condition_names_documents_and_pays_for_it(run, tmp_path):
    pipelines = {
        "cut": {"chunker": str.splitlines},
        "live": {"retriever": lambda question, doc: [] if doc else [oracle(question)[0].lower(), fact(2, 0)]},
    }
    conditions = ["plain", "gold-evidence", "defaults"]
    rows = run(scope="collection", pipelines=pipelines, conditions=conditions, structures={"marks": tmp_path / "docs"})
    for (condition, id), row in rows.iterrows():
        before = row.context.lower().partition(oracle(row.question)[0].lower())[0]
        assert re.findall(r"^document: (\w+)", before, re.MULTILINE)[-1] == row.doc, (condition, id)
        assert count_tokens(row.context, None) <= row.context_tokens <= 128
        assert row.evidence_recall == 1


def test_a_name_or_title_finds_its_document_and_evidence_is_recalled_across_documents(run, tmp_path):
    rates = {"acme_2020": ("Rocket Works", 21), "bolt_2020": ("Fastener Group", 33), "core_2020": ("Apple Farms", 17)}
    (tmp_path / "firms").mkdir()
    for name, (title, rate) in rates.items():
        body = "\n\n".join(
            [*(filler(f"{name}{part}") for part in range(6)), f"The tax rate was {rate}%.", filler(name)]
        )
        (tmp_path / f"firms/{name}.md").write_text(f"# {title}\n\n{body}")
    quoted = [f"The tax rate was {rate}%." for _, rate in rates.values()]
    questions = [
        {"id": "name", "question": "What was the tax rate of Bolt?", "doc": "", "answer": "x", "evidence": quoted[1]},
        {
            "id": "title",
            "question": "What was the tax rate of Apple Farms?",
            "doc": "",
            "answer": "x",
            "evidence": quoted[2],
        },
        {"id": "both", "question": "Which tax rate was lower?", "doc": "", "answer": "x", "evidence": quoted[:2]},
    ]
    log = {"name": quoted[:1], "title": quoted[2:], "both": quoted[1:]}
    rows = run(
        documents=tmp_path / "firms",
        questions=write_lines(tmp_path / "asked.jsonl", questions),
        scope="collection",
        budget=40,
        passage_size=16,
        pipelines={"cut": {"chunker": str.splitlines}, "log": {"contexts": log}},
        conditions=["plain", "defaults"],
    )
    for condition in ("fixed", "plain", "pipeline:cut"):
        assert list(rows.loc[condition].evidence_recall[["name", "title"]]) == [1, 1], condition
    assert list(rows.loc["pipeline:log"].evidence_recall[["name", "title", "both"]]) == [0, 1, 0.5]


def test_a_text_said_to_be_from_another_document_earns_nothing(run):
    def retriever(asked):
        return [Document(oracle(asked)[0], metadata={"source": "d1.md"})]

    rows = run(pipelines={"live": {"retriever": retriever}}).loc["pipeline:live"]
    assert list(rows.evidence_recall) == [float(doc == 1) for doc, _ in ASKED]
    assert rows.unplaced[question(0, 0)["id"]] == 1


@pytest.mark.parametrize("scope", ["document", "collection"])
def test_documents_with_no_words_or_no_spaces(run, tmp_path, scope):
    sentence = "港口在二零二一年处理了四百万吨货物，比上一年增长了百分之七。"
    files = {"empty": "", "signs": "? ! ?", "chinese": f"年度报告\n\n{sentence}\n\n展望未来，风险仍然存在。"}
    (tmp_path / "odd").mkdir()
    for name, text in files.items():
        (tmp_path / f"odd/{name}.md").write_text(text, encoding="utf-8")
    asked = [
        {"id": id, "doc": id, "question": "港口处理了多少货物？", "answer": "x", "evidence": sentence} for id in files
    ]
    pipelines = {
        "cut": {"chunker": str.splitlines},
        "live": {"retriever": lambda question: ["", "标题\n" + sentence.replace("，", ",\n")]},
        "reranked": {"reranker": lambda question, texts: texts},
    }
    questions = write_lines(tmp_path / "asked.jsonl", asked)
    rows = run(
        documents=tmp_path / "odd",
        questions=questions,
        scope=scope,
        pipelines=pipelines,
        conditions=["plain", "defaults"],
    )
    assert rows.evidence_recall.to_dict() == {(condition, id): float(id == "chinese") for condition, id in rows.index}
