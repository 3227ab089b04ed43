"""As a client of make's jobserver, ninja runs one job a token and gives every token back."""

import contextlib
import os
import signal

import pytest
from harness.files import wait_until, write_all
from harness.program import finish
from harness.scenario import RULES, Scenario, each


class FakeJobserver:
    """A named pipe that holds tokens, as make 4.4 offers it."""

    def __init__(self, path):
        os.mkfifo(path)
        self.descriptor = os.open(path, os.O_RDWR | os.O_NONBLOCK)
        self.environment = {"MAKEFLAGS": f" -j3 --jobserver-auth=fifo:{path}"}

    def give(self, tokens):
        os.write(self.descriptor, tokens)

    def take_all(self):
        with contextlib.suppress(BlockingIOError):
            return bytes(sorted(os.read(self.descriptor, 100)))
        return b""


@pytest.fixture
def server(tmp_path):
    fake = FakeJobserver(tmp_path / "tokens")
    yield fake
    os.close(fake.descriptor)


def gated(folder, count, then="true"):
    """Edges that announce their start and then wait for the file `go`."""
    wait = "for n in $$(seq 6000); do test -e go && break; sleep 0.01; done"
    rule = f"rule r\n command = touch $out.started; {wait}; {then}\n"
    write_all(folder, {"build.ninja": rule + "".join(f"build o{n}: r\n" for n in range(count))})


def started(folder):
    return len(list(folder.glob("*.started")))


@pytest.mark.parametrize(("then", "code"), [("true", 0), ("exit 3", 3)])
def test_runs_one_job_more_than_it_has_tokens(any_ninja, server, tmp_path, then, code):
    gated(tmp_path, 9, then)
    server.give(b"+abcd")
    process = any_ninja.start(tmp_path, env=server.environment)
    wait_until(lambda: started(tmp_path) >= 6)
    during = started(tmp_path), server.take_all()
    (tmp_path / "go").touch()
    assert finish(process).code == code
    assert during == (6, b"")
    assert server.take_all() == b"+abcd"


def test_needs_no_token_for_one_job(any_ninja, server, tmp_path):
    gated(tmp_path, 3, "mkdir alone && sleep 0.02 && rmdir alone")
    (tmp_path / "go").touch()
    assert any_ninja.run(tmp_path, env=server.environment).code == 0
    assert (started(tmp_path), server.take_all()) == (3, b"")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["SIGINT", "SIGTERM"])
def test_interrupt_returns_the_tokens(any_ninja, server, tmp_path, number):
    gated(tmp_path, 5)
    server.give(b"ab")
    process = any_ninja.start(tmp_path, env=server.environment)
    wait_until(lambda: started(tmp_path) >= 3)
    process.send_signal(number)
    assert finish(process).code == 130
    assert server.take_all() == b"ab"


def test_jobs_flag_turns_the_client_off(any_ninja, server, tmp_path):
    gated(tmp_path, 3)
    server.give(b"a")
    process = any_ninja.start(tmp_path, "-j3", env=server.environment)
    wait_until(lambda: started(tmp_path) == 3)
    during = server.take_all()
    (tmp_path / "go").touch()
    assert (finish(process).code, during) == (0, b"a")


def test_wakes_when_a_token_comes_free(ukemi, server, tmp_path):
    """Stock 1.13.2 looks for tokens only when a job ends."""
    gated(tmp_path, 2)
    process = ukemi.start(tmp_path, env=server.environment)
    wait_until(lambda: started(tmp_path) == 1)
    server.give(b"a")
    wait_until(lambda: started(tmp_path) == 2 or process.poll() is not None)
    assert started(tmp_path) == 2
    (tmp_path / "go").touch()
    assert (finish(process).code, server.take_all()) == (0, b"a")


def makeflags(value, shows, flags=""):
    return Scenario(
        f"{value} {flags}",
        RULES + "build a: say\n text = $$MAKEFLAGS\nbuild b: make a\n",
        f"mkfifo tokens; MAKEFLAGS='{value}' ninja {flags}",
        shows=shows,
        upstream_only=True,
    )


FIFO = "--jobserver-auth=fifo:tokens"
DETECTED = "Jobserver mode detected"


@each(
    [
        makeflags("", "[2/2]"),
        makeflags("ks -j4", "[2/2]"),
        makeflags(FIFO, DETECTED),
        makeflags(f"ks -j4 {FIFO} -- A=b", DETECTED),
        makeflags(f"kn {FIFO}", "[2/2]"),
        makeflags(f"--jobserver-auth=3,4 {FIFO}", DETECTED),
        makeflags(f"{FIFO} --jobserver-auth=-1,-1", "[2/2]"),
        *(makeflags(FIFO, "exit 0", flags) for flags in ("-j2", "-n", "-v", "--quiet", "-t rules")),
        makeflags("--jobserver-auth=3,4", "warning"),
        makeflags("--jobserver-auth=3,4", "exit 0", "--quiet"),
        makeflags("--jobserver-fds=3,4", "warning"),
        makeflags("--jobserver-fds=x", "warning"),
        makeflags("--jobserver-auth=semaphore", "warning"),
        makeflags("--jobserver-auth=fifo:", "[2/2]"),
        makeflags("--jobserver-auth=fifo:gone", "Could not initialize jobserver"),
        makeflags("--jobserver-auth=fifo:build.ninja", "Could not initialize jobserver"),
    ]
)
def test_makeflags(compare, scenario):
    compare(scenario)
