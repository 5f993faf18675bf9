"""A review server in a process of its own, and ways to use it as a script or a person does."""

import http.client
import json
import subprocess
from contextlib import contextmanager
from urllib.parse import parse_qs, urlencode, urlsplit

import yaml

from support.command import COMMAND


class Review:
    def __init__(self, process, url):
        self.process, self.url, self.port = process, url, urlsplit(url).port
        self.origin, (self.token,) = f"http://127.0.0.1:{self.port}", parse_qs(urlsplit(url).query)["token"]

    def send(self, method, path, body=None, **headers):
        """The status and body. The path goes out as it is spelt, and a header of None is left out."""
        given = {"Origin": self.origin} | {name.replace("_", "-"): value for name, value in headers.items()}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path, body, {name: value for name, value in given.items() if value})
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def address(self, what, **query):
        return f"/api/{what}?{urlencode({'token': self.token} | query)}"

    def get(self, what, **query):
        status, body = self.send("GET", self.address(what, **query))
        assert status == 200, body
        return json.loads(body)

    def put(self, what, doc, edit):
        status, body = self.send("PUT", self.address(what, doc=doc), json.dumps(edit))
        return status, json.loads(body)


@contextmanager
def reviewing(study, *options, **process):
    command = [*COMMAND, "review", str(study), "--no-browser", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **process) as child:
        try:
            url = child.stdout.readline().strip()
            assert url, child.stderr.read()
            yield Review(child, url)
        finally:
            child.kill()


def visit(page, review, doc=None):
    page.goto(review.url + (f"#{urlencode({'doc': doc})}" if doc else ""))
    page.wait_for_selector("body[aria-busy=false] #rows .group")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def retype(page, text):
    """Replace the first field of the open dialog."""
    page.keyboard.press("Control+a")
    page.keyboard.type(text)
    page.keyboard.press("Enter")
    page.wait_for_selector(f"#rows >> text={text}")


def row(page, text):
    return page.locator("#rows .row", has_text=text)


def line(page, text):
    return page.locator("#text .line", has_text=text)


def act(page, label):
    """Click an action in the legend."""
    page.locator(f"#legend button:text-is('{label}')").click()


def answer(page, label):
    page.locator("dialog").get_by_role("button", name=label, exact=True).click()


def sign(page):
    """Sign the open tab's part off, after paging through any rows that have not been on the screen."""
    page.click("#sign")
    while "unseen" in page.inner_text("dialog h2"):
        answer(page, "Show them")
        page.click("#sign")
    page.click("dialog [value=yes]")
    page.wait_for_selector("#sign.signed")


def saved(page):
    page.wait_for_selector("#saving.saved")


def current(page):
    return page.locator("#rows [aria-selected=true]")


def stored(path):
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def lines_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
