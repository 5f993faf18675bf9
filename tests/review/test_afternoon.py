"""From folders of real parser output to a run on what a person verified."""

import shutil

from support.command import structlift_json
from support.drafting_model import drafts
from support.reviewing import answer, current, lines_of, press, retype, reviewing, saved, sign, stored, visit
from support.scripted_server import ScriptedServer
from support.studies import rows_of


def copy(data, folder, **files):
    for name, file in files.items():
        (folder / name).mkdir()
        shutil.copy(data / "parsers" / file, folder / name)


def test_init_draft_review_and_run(data, tmp_path, page):
    parsers = {"mineru": "mineru-middle/worldbank_middle.json", "unstructured": "unstructured/worldbank.json"}
    copy(data, tmp_path, pdfs="source-pdf/worldbank.pdf", **parsers)
    structlift_json("init", "pdfs", *parsers, cwd=tmp_path)
    study = tmp_path / "study.yaml"
    with ScriptedServer(drafts) as server:
        structlift_json("draft-questions", study, "--endpoint", server.url, "--model", server.model)

    with reviewing(study) as review:
        visit(page, review)
        assert page.locator("#page img").evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 1000
        press(page, "f", "f")
        page.locator("#rows .row").nth(2).click()
        press(page, "e")
        retype(page, "Zebra crossings")
        sign(page)
        press(page, "2")
        page.locator("#rows .row:has(.linked)").last.click()
        press(page, "v")
        (line := page.locator("#text >> text=CURRENCY EQUIVALENTS")).click()
        source = line.inner_text()
        press(page, "s")
        current(page).locator(".chip.source").wait_for()
        sign(page)
        press(page, "4", "e")
        retype(page, "What is said about zebra crossings?")
        press(page, "a", "x", "a")
        saved(page)
    assert page.errors == []

    structure = stored(tmp_path / "verified/worldbank.yaml")
    assert structure["labelled_by"] == {"outline": "people", "links": "people", "continuations": "parser"}
    assert [source] in [link.get("source") for link in structure["links"]]
    study.write_text(study.read_text().replace("# reference:", "reference:").replace("# verified_", "verified_"))
    result = structlift_json("run", study, "--answerer", "none", "--out", tmp_path / "run")
    accepted = [row["id"] for row in lines_of(tmp_path / "questions.jsonl") if row["labelled_by"] == "people"]
    contexts = {(row["id"], row["condition"]): str(row["context"]) for row in rows_of(tmp_path / "run")}
    assert {id for id, _ in contexts} == set(accepted)
    assert len(accepted) == 2
    assert "Zebra crossings" in contexts[accepted[0], "toc:verified"]
    assert "Zebra crossings" not in contexts[accepted[0], "toc:rules"]
    scores = result["structure_scores"]["rules"]
    assert scores["outline"] < 1
    assert scores["source"] < 1 == scores["caption"]


def test_an_edit_to_a_long_chinese_outline_redraws_one_row(data, tmp_path, page):
    copy(data, tmp_path, mineru="mineru-content-list/smic-annual-2024_content_list.json")
    structlift_json("init", "mineru", cwd=tmp_path)
    with reviewing(tmp_path / "study.yaml") as review:
        visit(page, review)
        press(page, "r")
        answer(page, "mineru (895)")
        page.locator("#rows .row:not(.suggested)").nth(500).click()
        page.evaluate("document.querySelectorAll('#rows .row').forEach((row) => (row.isOld = true))")
        press(page, "l")
        saved(page)
        assert page.evaluate("[...document.querySelectorAll('#rows .row')].filter((row) => !row.isOld).length") == 1
    levels = [heading["level"] for heading in stored(tmp_path / "verified/smic-annual-2024.yaml")["outline"]]
    assert levels == [1] * 500 + [2] + [1] * 394
