import json
import socket
import threading
from contextlib import suppress
from http.client import HTTPException
from itertools import count

import pytest

from support.reviewing import lines_of, reviewing, stored


def retitled(opened, title, **fields):
    first, *others = opened["draft"]["outline"]
    return opened["draft"] | {"outline": [first | {"title": title}, *others], "version": opened["version"]} | fields


def first_title(study):
    return stored(study.parent / "verified/d0.yaml")["outline"][0]["title"]


def test_only_its_own_page_is_answered(review):
    edit = json.dumps(retitled(review.get("document", doc="d0"), "Foreign"))
    for headers in [{"Host": "site.example"}, {"Origin": "http://site.example"}, {"Sec_Fetch_Site": "cross-site"}]:
        assert review.send("GET", "/api/study", **headers)[0] == 403
        assert review.send("PUT", "/api/structure?doc=d0", edit, **headers)[0] == 403
    assert review.send("PUT", "/api/structure?doc=d0", edit, Origin=None)[0] == 403
    assert review.send("PUT", "/api/structure?doc=d0", edit)[0] == 200


def test_it_listens_on_loopback_alone(review):
    # A listener on every address would hold this one too.
    socket.create_server(("127.0.0.2", review.port)).close()
    with pytest.raises(OSError, match="in use"):
        socket.create_server(("127.0.0.1", review.port))


def test_nothing_outside_the_study_is_served(review, study):
    paths = ["/study.yaml", "/static/../server.py", "/static/..%2Fserver.py", f"/api/document?doc={study}"]
    for path in [*paths, "/api/document?doc=../study", "/api/page?doc=d0&number=1"]:
        assert review.send("GET", path)[0] == 404


def test_an_outside_edit_is_never_overwritten_silently(review, study):
    review.put("structure", "d0", retitled(review.get("document", doc="d0"), "Mine"))
    opened, file = review.get("document", doc="d0"), study.parent / "verified/d0.yaml"
    file.write_text(file.read_text().replace("Mine", "Theirs") + "# Ask Ana.\n")
    status, conflict = review.put("structure", "d0", retitled(opened, "Mine again"))
    assert (status, first_title(study)) == (409, "Theirs")
    review.put("structure", "d0", retitled(opened, "Mine again", version=conflict["version"], overrule=True))
    assert first_title(study) == "Mine again"
    assert "# Ask Ana." in file.read_text()
    copies = {stored(path)["outline"][0]["title"] for path in file.parent.glob(".conflicts/*")}
    assert copies == {"Theirs", "Mine again"}


def test_questions_conflict_row_by_row_and_keep_their_other_fields(review, study):
    first, second, _ = (row | {"evidence": []} for row in review.get("document", doc="d0")["questions"])
    assert review.put("question", "d0", first | {"status": "accepted"})[0] == 200
    assert review.put("question", "d0", second | {"status": "rejected"})[0] == 200
    assert review.put("question", "d0", first | {"question": "Stale?"})[0] == 409
    rows = lines_of(study.with_name("questions.jsonl"))
    assert [row["labelled_by"] for row in rows] == ["people", *["model"] * 5]
    assert (rows[0]["parity"], rows[1]["rejected"]) == ("even", True)


def test_a_bad_edit_changes_nothing(review, study):
    opened = review.get("document", doc="d0")
    assert review.put("structure", "d0", retitled(opened, "x", outline=[{"level": 0, "title": "x"}]))[0] == 400
    assert review.send("PUT", "/api/structure?doc=d0", "{")[0] == 400
    assert not (study.parent / "verified/d0.yaml").exists()


def test_killing_the_server_loses_no_saved_edit(review, study):
    opened, confirmed = review.get("document", doc="d0"), 0
    with suppress(OSError, HTTPException):
        for number in count(1):
            opened["version"] = review.put("structure", "d0", retitled(opened, f"Edit {number}"))[1]["version"]
            if (confirmed := number) == 20:
                threading.Timer(0.02, review.process.kill).start()
    assert confirmed >= 20
    with reviewing(study) as again:
        title = again.get("document", doc="d0")["draft"]["outline"][0]["title"]
    assert title in {f"Edit {confirmed}", f"Edit {confirmed + 1}"}
