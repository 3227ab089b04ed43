"""`-t browse` serves the graph as linked pages, which these tests fetch on loopback."""

import html
import http.client
import re
import socket
from urllib.parse import quote, urljoin

import pytest
from harness.files import wait_until, write_all
from harness.program import end
from harness.scenario import RULES

MANIFEST = f"""{RULES}
build part$ <i>.o: cat source.c | header.h || stamp.txt
build program: cat part$ <i>.o
build all: phony program
"""
LOOPBACK = "127.0.0.1"


def listens(port):
    with socket.socket() as client:
        return client.connect_ex((LOOPBACK, port)) == 0


@pytest.fixture
def serve(ukemi, tmp_path):
    """Starts the tool with further arguments, and returns its port."""
    processes = []

    def start(*arguments):
        write_all(tmp_path, {"build.ninja": MANIFEST})
        with socket.create_server((LOOPBACK, 0)) as free:
            port = free.getsockname()[1]
        options = ["--no-browser", "--hostname", LOOPBACK, "--port", str(port), *arguments]
        processes.append(ukemi.start(tmp_path, "-t", "browse", *options))
        wait_until(lambda: processes[-1].poll() is not None or listens(port))
        assert processes[-1].poll() is None, processes[-1].communicate()
        return port

    yield start
    for process in processes:
        end(process)
        process.communicate()


def fetch(port, address):
    connection = http.client.HTTPConnection(LOOPBACK, port, timeout=60)
    try:
        connection.request("GET", quote(address, safe="/?=&%+"))
        response = connection.getresponse()
        page = response.read().decode()
    finally:
        connection.close()
    moved = response.getheader("Location")
    return fetch(port, urljoin(address, moved)) if moved else page


def links(page):
    """The address of each link by its text."""
    found = re.findall(r'<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>', page)
    return {html.unescape(text): urljoin("/", html.unescape(href)) for href, text in found}


def test_links_lead_from_all_down_to_the_sources(serve):
    port = serve()
    page = fetch(port, "/")
    for name in ("program", "part <i>.o"):
        page = fetch(port, links(page)[name])
    assert {"source.c", "header.h", "stamp.txt", "program"} <= set(links(page))
    assert "cat" in page
    assert "<i>.o" not in page, "names must be escaped"


def test_starts_at_the_given_target(serve):
    assert "part <i>.o" in links(fetch(serve("source.c"), "/"))


def test_unknown_target_is_named_and_the_server_goes_on(serve):
    port = serve()
    assert "unknown target" in fetch(port, "/?nothing-like-it")
    assert "program" in links(fetch(port, "/?all"))


def test_help_lists_the_options(any_ninja, tmp_path):
    write_all(tmp_path, {"build.ninja": MANIFEST})
    outcome = any_ninja.run(tmp_path, "-t", "browse", "--help")
    assert outcome.code == 0
    assert all(option in outcome.stdout for option in ("--port", "--hostname", "--no-browser"))
