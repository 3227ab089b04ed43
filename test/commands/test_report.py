"""`ukemi report`: the page, also in a real browser, and the Chrome trace."""

import itertools
import json
import os
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

from mends import machine

OLD, TRACED = "journal-format-1.json", "journal-format-1-traced.json"
MARKUP = "</pre></title><img src=x onerror=document.write(1)><script>document.write(2)</script>"
NAME = "a'\"><img src=x>&amp;"
OWN_TAGS = """html head body meta title style header footer section article h1 h2 h3 p span div dl
dt dd i b svg polygon table tbody tr th td pre ins del details summary code"""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.pieces = [], []
        self.feed(html)
        self.text = "".join(text for _, text in self.pieces)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_endtag(self, tag):
        self.lasttag = None

    def handle_data(self, data):
        self.pieces.append((self.lasttag, data))

    def inside(self, tag):
        return [text for name, text in self.pieces if name == tag]

    def bars(self):
        return [given for _, given in self.elements if given.get("class", "").startswith("run ")]


@pytest.fixture
def page(ukemi, tmp_path):
    def write(*arguments):
        done = ukemi("report", *arguments)
        assert done.returncode == 0 and "wrote ukemi-report.html" in done.stdout, done.stderr
        return Page((tmp_path / "ukemi-report.html").read_bytes().decode())

    return write


@pytest.fixture
def hostile_build(bin_dir, tmp_path):
    """Markup and invalid UTF-8 in a folder's name, a file's, a command and its output."""
    folder = tmp_path / "<b>&caf\udce9"
    folder.mkdir()
    (folder / "bad.cpp").write_bytes(b"#error caf\xe9 " + MARKUP.encode() + b"\n")
    (folder / "build.ninja").write_bytes(
        b"rule cuda_compile\n  command = c++ '-DX=<i>' -c $in -o $out\n"
        b"build " + NAME.replace(" ", "$ ").encode() + b"\xff.o: cuda_compile bad.cpp\n"
    )
    assert subprocess.run([bin_dir / "ninja"], cwd=folder, capture_output=True).returncode == 1


def assert_all_is_text(page):
    assert {tag for tag, _ in page.elements} <= set(OWN_TAGS.split())
    assert not any({"src", "href", "onerror"} & given.keys() for _, given in page.elements)
    assert MARKUP in page.text and "caf\ufffd" in page.text and "'-DX=<i>'" in page.text
    assert page.inside("title") == ["<b>&caf\ufffd - Ukemi"]
    assert page.bars()[0]["title"].startswith(f"{NAME}\ufffd.o\nfailed after")


def test_markup_stays_text(hostile_build, page):
    assert_all_is_text(page())


@pytest.mark.slow
def test_markup_stays_text_in_a_browser(hostile_build, page, tmp_path):
    browser = shutil.which("chromium") or pytest.skip("chromium is not installed")
    page()
    command = [browser, "--headless", "--disable-gpu", "--disable-background-networking"]
    command += ["--no-sandbox"] * (os.geteuid() == 0) + [f"--user-data-dir={tmp_path}/profile"]
    command += ["--dump-dom", (tmp_path / "ukemi-report.html").as_uri()]
    assert_all_is_text(Page(subprocess.check_output(command, text=True, timeout=300)))


def test_page_has_every_part(page, stored_journal):
    trace = stored_journal(TRACED)["trace"]
    shown = page(".")
    assert shown.inside("h2")[:5] == [
        "Jobs",
        "Memory",
        "What would make it faster",
        "Critical path",
        "Mends",
    ]
    assert len(shown.bars()) == len(trace["runs"])
    assert f"from {trace['budget_source']}" in shown.text
    critical = [run["output"] for run in trace["runs"] if run["critical"]]
    assert shown.inside("td")[::4] == list(dict.fromkeys(critical))


def test_steps_are_bars_of_their_own_and_one_row_of_the_path(page, stored_journal):
    run = {"output": "k.o", "start_ms": 0, "end_ms": 9000, "peak_bytes": 0, "end": "succeeded"}
    runs = [run | {"step": f"ptxas sm_{gpu}", "critical": True} for gpu in (80, 90)]
    stored_journal(TRACED, runs=runs, run_count=2)
    shown = page(".")
    assert [bar["style"].split(";")[0] for bar in shown.bars()] == ["--lane:0", "--lane:1"]
    assert shown.inside("td")[::4] == ["k.o"] and "k.o: ptxas sm_90" in shown.text


def test_each_mend_shows_its_own_change_also_after_a_later_build(bin_dir, page, tmp_path):
    (tmp_path / "k.cu").write_text("__global__ void k() {}\n")
    targets = "-gencode=arch=compute_70,code=sm_70 -O1 -gencode=arch=compute_90,code=sm_90"
    (tmp_path / "build.ninja").write_text(
        f"rule cuda_compile\n  command = {machine.toolkit('13.0')}/bin/nvcc {targets} "
        "-fopenmp -c $in -o $out\nrule other\n  command = touch $out\n"
        "build k.o: cuda_compile k.cu\nbuild later: other\n"
    )
    for target in ("k.o", "later"):
        variables = os.environ | {"UKEMI_GPUS": "9.0"}
        subprocess.run([bin_dir / "ninja", target], cwd=tmp_path, env=variables, check=True)
        shown = page()
        assert shown.inside("del").count("-gencode=arch=compute_70,code=sm_70") == 1
        assert sum("-Xcompiler" in word for word in shown.inside("ins")) == 1
        assert "-O1" not in shown.inside("del") + shown.inside("ins")


def test_journal_without_a_trace_has_a_page_but_no_chrome_trace(ukemi, page, stored_journal):
    stored = stored_journal(OLD)
    text = page(".").text
    assert "holds no times" in text and stored["mends"][0]["problem"] in text
    refused = ukemi("report", ".", "--trace")
    assert refused.returncode == 2 and "holds no times" in refused.stderr


def test_chrome_trace(ukemi, stored_journal, tmp_path):
    trace = stored_journal(TRACED)["trace"]
    assert ukemi("report", "--trace", ".").returncode == 0
    events = json.loads((tmp_path / "ukemi-trace.json").read_bytes())["traceEvents"]
    slices = [event for event in events if event["ph"] == "X"]
    assert [(one["args"]["output"], one["ts"], one["ts"] + one["dur"]) for one in slices] == [
        (run["output"], run["start_ms"] * 1000, run["end_ms"] * 1000) for run in trace["runs"]
    ]
    # A viewer drops slices that overlap on one thread.
    for one, later in itertools.combinations(slices, 2):
        assert one["tid"] != later["tid"] or one["ts"] + one["dur"] <= later["ts"]
    memory = [event["args"]["bytes"] for event in events if event["name"] == "memory"]
    assert memory == [reading["bytes"] for reading in trace["readings"]] != []


def test_page_that_cannot_be_printed_is_an_error(bin_dir, stored_journal, tmp_path):
    stored_journal(TRACED)
    with open("/dev/full", "w") as full:
        command = [bin_dir / "ukemi", "report", tmp_path, "-o", "-"]
        assert subprocess.run(command, stdout=full, stderr=subprocess.DEVNULL).returncode == 2


def test_output_goes_where_it_is_told(ukemi, stored_journal, tmp_path):
    stored_journal(TRACED)
    assert ukemi("report", "-o", "my page.html", ".").returncode == 0
    assert ukemi("report", ".", "-o", "-").stdout == (tmp_path / "my page.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["elsewhere"], "no build is on record in elsewhere"),
        ([".", "-o"], "usage"),
        (["--pdf"], "usage"),
        ([".", "-o", "missing/page.html"], "cannot write missing/page.html: No such file"),
        ([".", "-o", "/dev/full"], "No space left"),
    ],
)
def test_bad_input_is_named(ukemi, stored_journal, arguments, words):
    stored_journal(TRACED)
    done = ukemi("report", *arguments)
    assert done.returncode == 2 and words in done.stderr
