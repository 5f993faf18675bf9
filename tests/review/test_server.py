import json
import queue
import socket
import threading
from contextlib import suppress
from http.client import HTTPException
from itertools import count
from urllib.parse import urlencode

import pytest

from structlift.authoring.review.launching import launch
from support.reviewing import lines_of, reviewing, stored


def retitled(opened, title, **fields):
    first, *others = opened["outline"]
    return opened | {"outline": [first | {"title": title}, *others]} | fields


def first_title(study):
    return stored(study.parent / "verified/d0.yaml")["outline"][0]["title"]


def test_only_its_own_page_is_answered(review):
    edit = json.dumps(retitled(review.get("saved", doc="d0"), "Foreign"))
    for headers in [{"Host": "site.example"}, {"Origin": "http://site.example"}, {"Sec_Fetch_Site": "cross-site"}]:
        assert review.send("GET", review.address("study"), **headers)[0] == 403
        assert review.send("PUT", review.address("structure", doc="d0"), edit, **headers)[0] == 403
    assert review.send("PUT", review.address("structure", doc="d0"), edit, Origin=None)[0] == 403
    assert review.send("PUT", review.address("structure", doc="d0"), edit)[0] == 200


def test_it_listens_on_loopback_alone(review):
    # A listener on every address would hold this one too.
    socket.create_server(("127.0.0.2", review.port)).close()
    with pytest.raises(OSError, match="in use"):
        socket.create_server(("127.0.0.1", review.port))


def test_nothing_outside_the_study_is_served(review, study):
    paths = [
        f"{path}?token={review.token}" for path in ("/study.yaml", "/static/../server.py", "/static/..%2Fserver.py")
    ]
    paths += [review.address("document", doc=doc) for doc in (study, "../study")]
    for path in [*paths, review.address("page", doc="d0", number=1)]:
        assert review.send("GET", path)[0] == 404


def test_nothing_of_the_study_is_served_without_the_token(review):
    edit = json.dumps(retitled(review.get("saved", doc="d0"), "Foreign"))
    for token in ("", review.token[:-1], "é"):
        assert review.send("GET", f"/?{urlencode({'token': token})}")[0] == 403
        for what in ("study", "document", "saved", "page", "words"):
            assert review.send("GET", review.address(what, doc="weir", number=1, token=token))[0] == 403
        assert review.send("PUT", review.address("structure", doc="d0", token=token), edit)[0] == 403


def test_the_browser_is_led_to_the_address_without_the_token_in_its_arguments(tmp_path, monkeypatch):
    opened = queue.Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    launch("http://127.0.0.1:1/?token=secret", tmp_path)
    assert opened.get(timeout=10) == (tmp_path / "review.html").as_uri()
    assert "url=http://127.0.0.1:1/?token=secret" in (tmp_path / "review.html").read_text()


def test_an_outside_edit_is_never_overwritten_silently(review, study):
    review.put("structure", "d0", retitled(review.get("saved", doc="d0"), "Mine"))
    opened, file = review.get("saved", doc="d0"), study.parent / "verified/d0.yaml"
    file.write_text(file.read_text().replace("Mine", "Theirs") + "# Ask Ana.\n")
    assert review.put("structure", "d0", retitled(opened, "Mine again"))[0] == 409
    assert first_title(study) == "Theirs"
    review.put("structure", "d0", retitled(review.get("saved", doc="d0", stamp=opened["stamp"]), "Mine again"))
    assert first_title(study) == "Mine again"
    assert "# Ask Ana." in file.read_text()


def test_questions_conflict_row_by_row_and_keep_their_other_fields(review, study):
    first, second, _ = (row | {"evidence": []} for row in review.get("saved", doc="d0")["questions"])
    assert review.put("question", "d0", first | {"status": "accepted"})[0] == 200
    assert review.put("question", "d0", second | {"status": "rejected"})[0] == 200
    assert review.put("question", "d0", first | {"question": "Stale?"})[0] == 409
    rows = lines_of(study.with_name("questions.jsonl"))
    assert [row["labelled_by"] for row in rows] == ["people", *["model"] * 5]
    assert (rows[0]["parity"], rows[1]["rejected"]) == ("even", True)


def test_a_question_that_names_no_document_is_counted(review, study):
    with study.with_name("questions.jsonl").open("a") as file:
        file.write('{"doc": "", "question": "Which gauge is highest?"}\n')
    assert sum(document["questions"][1] for document in review.get("study")["documents"]) == 7


def test_a_bad_edit_changes_nothing(review, study):
    opened = review.get("saved", doc="d0")
    assert review.put("structure", "d0", retitled(opened, "x", outline=[{"level": 0, "title": "x"}]))[0] == 400
    assert review.send("PUT", review.address("structure", doc="d0"), "{")[0] == 400
    assert not (study.parent / "verified/d0.yaml").exists()


def test_killing_the_server_loses_no_saved_edit(own_study):
    with reviewing(own_study) as review, suppress(OSError, HTTPException):
        opened, confirmed = review.get("saved", doc="d0"), 0
        for number in count(1):
            opened = review.put("structure", "d0", retitled(opened, f"Edit {number}"))[1]
            if (confirmed := number) == 20:
                threading.Timer(0.02, review.process.kill).start()
    assert confirmed >= 20
    assert first_title(own_study) in {f"Edit {confirmed}", f"Edit {confirmed + 1}"}
