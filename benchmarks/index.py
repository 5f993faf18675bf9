"""`Index` and `structlift chunks` beside the usual pipelines, and the memory of a study of 10,000 pages."""

import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import bm25s
import yaml
from langchain_text_splitters import RecursiveCharacterTextSplitter
from llama_index.core import Document
from llama_index.core.node_parser import TokenTextSplitter
from rank_bm25 import BM25Okapi

from benchmarks.commands import time_command
from benchmarks.common import best_seconds, print_table
from benchmarks.made_up import Size, write_study
from structlift import Index

SIZES = (Size(1, 100, 100), Size(100, 100, 1))
SPLITTER = RecursiveCharacterTextSplitter(chunk_size=900, chunk_overlap=0)  # About 128 tokens of the made-up words.
Ask = Callable[[str], object]


def split(folder: Path) -> list[str]:
    return [chunk for path in sorted(folder.iterdir()) for chunk in SPLITTER.split_text(path.read_text())]


def with_rank_bm25(folder: Path) -> Ask:
    chunks = split(folder)
    index = BM25Okapi([chunk.lower().split() for chunk in chunks])
    return lambda question: index.get_top_n(question.lower().split(), chunks, 8)


def with_bm25s(folder: Path) -> Ask:
    chunks, index = split(folder), bm25s.BM25()
    index.index(bm25s.tokenize(chunks, show_progress=False), show_progress=False)
    return lambda question: index.retrieve(
        bm25s.tokenize(question, show_progress=False), chunks, 8, show_progress=False
    )


def searching(folder: Path, questions: list[str]) -> list[list[object]]:
    Index(folder).save(saved := folder.with_name("saved"))
    tools: dict[str, Callable[[], Ask]] = {
        "`Index.load`": lambda: Index.load(saved).search,
        "LangChain and rank-bm25": lambda: with_rank_bm25(folder),
        "LangChain and bm25s": lambda: with_bm25s(folder),
    }
    rows: list[list[object]] = []
    for name, make in tools.items():
        started = time.process_time()
        (ask := make())(questions[0])
        ready = time.process_time() - started
        seconds = best_seconds(lambda ask=ask: list(map(ask, questions)), clock=time.process_time)
        rows.append([name, ready, 1000 * seconds / len(questions)])
    return rows


def chunking(folder: Path) -> list[object]:
    def llama_index() -> object:
        documents = [Document(text=path.read_text()) for path in sorted(folder.iterdir())]
        return TokenTextSplitter(chunk_size=128, chunk_overlap=0, tokenizer=str.split).get_nodes_from_documents(
            documents
        )

    command = time_command("structlift", "chunks", folder, "--out", folder.with_name("chunks.jsonl"))
    return [command.cpu, *(best_seconds(work, 1, time.process_time) for work in (llama_index, lambda: split(folder)))]


def collection(study: Path) -> list[object]:
    settings = yaml.safe_load(study.read_text()) | {
        "scope": "collection",
        "conditions": ["plain", "toc+relations:rules"],
    }
    study.write_text(yaml.dump(settings))
    timing = time_command("structlift", "run", study, "--answerer", "none", "--out", study.with_name("out"))
    return [sum(path.stat().st_size for path in study.with_name("documents").iterdir()) / 2**20, timing.megabytes]


def main() -> None:
    searched, chunked, studied = [], [], []
    with tempfile.TemporaryDirectory() as name:
        studies = {f"{s.documents * s.pages:,}": write_study(Path(name, str(s.documents)), s) for s in SIZES}
        # The commands come first, since a child's peak memory starts at its parent's.
        for pages, study in studies.items():
            studied.append([pages, *collection(study)])
        for pages, study in studies.items():
            chunked.append([pages, *chunking(study.with_name("documents"))])
            lines = study.with_name("questions.jsonl").read_text().splitlines()
            rows = searching(study.with_name("documents"), [json.loads(line)["question"] for line in lines])
            searched += ([pages, *row] for row in rows)
    print_table("Searching", ["Pages", "Tool", "CPU seconds to the first result", "CPU ms a question"], searched)
    header = ["Pages", "`structlift chunks`", "LlamaIndex's TokenTextSplitter", "LangChain's splitter"]
    print_table("Chunking, in CPU seconds; only the command includes its start-up", header, chunked)
    print_table("A study with `scope: collection`", ["Pages", "MB of text", "Peak MB"], studied)


if __name__ == "__main__":
    main()
