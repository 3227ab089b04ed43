"""On Windows make's jobserver is a named semaphore. tool.exe is a fake make that holds one."""

import pytest
from harness.files import wait_until
from harness.scenario import each
from windows.harness.wine import finish
from windows.ninja.project import edge, runs

NAME = "gmake_semaphore_1234"
FLAGS = {"MAKEFLAGS": f" -j3 --jobserver-auth={NAME}"}


def serve(project, *verbs):
    server = project.start(project.tool, "semaphore", NAME, *verbs, "await", "end", "take")
    project.pid("serving")
    return server


def tokens_left(project, server):
    project.release("end")
    return int(finish(server).stdout)


def gated(project, count, then=""):
    line = "tool write {0}.started await go " + then
    project.write(*(edge(line.format(n), f"o{n}: run") for n in range(count)))


def started(project):
    return len(list(project.folder.glob("*.started")))


@pytest.mark.parametrize("code", [0, 3])
def test_runs_one_job_more_than_it_has_tokens(any_ninja, project, code):
    gated(project, 7, f"exit {code}")
    server = serve(project, "give", 4, "pid", "serving")
    build = project.start(any_ninja, env=FLAGS)
    wait_until(lambda: started(project) >= 5)
    during = project.call("semaphore", NAME, "take"), started(project)
    project.release("go")
    assert (finish(build).code, tokens_left(project, server), during) == (code, 4, ("0", 5))


def test_wakes_when_a_token_comes_free(ukemi, project):
    gated(project, 2)
    server = serve(project, "pid", "serving", "await", "0.started", "give", 1)
    build = project.start(ukemi, env=FLAGS)
    wait_until(lambda: started(project) == 2 or build.poll() is not None)
    project.release("go")
    assert (finish(build).code, tokens_left(project, server)) == (0, 1)


@each(
    [
        runs(value, "tool env MAKEFLAGS", f"MAKEFLAGS='{value}' ninja", shows=shows)
        for value, shows in [
            ("--jobserver-auth=gone", "Could not initialize jobserver"),
            ("--jobserver-auth=fifo:f", "FIFO mode is not supported on Windows"),
            ("--jobserver-auth=3,4", "Pipe mode is not supported on Windows"),
            ("n --jobserver-auth=gone", "exit 0"),
        ]
    ]
)
def test_makeflags(compare, scenario):
    compare(scenario)
