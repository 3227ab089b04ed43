"""Jobs are measured with all their processes, and the budget decides how many run."""

import json
import time

from harness.files import wait_until
from windows.harness.wine import finish
from windows.ninja.project import edge

SAMPLED = 0.7  # Seconds in which Ukemi measures again and starts what fits.


def full(project):
    return len(list(project.folder.glob("*.full")))


def held_at_once(project, program, least, budget):
    """Builds from nothing, and counts the jobs that get their memory before any may end."""
    for path in [*project.folder.glob("*.full"), *project.folder.glob("go")]:
        path.unlink()
    build = project.start(program, "-j8", env={"UKEMI_MEMORY": budget})
    wait_until(lambda: full(project) >= least or build.poll() is not None)
    time.sleep(SAMPLED)
    count = full(project)
    project.release("go")
    assert finish(build).code == 0
    return count


def test_remembered_peaks_decide_how_many_run(ukemi, project):
    project.write(
        *(edge(f"tool hold 60 write {o}.full await go", f"{o}.full: run") for o in "abcd")
    )
    assert held_at_once(project, ukemi, 4, "100G") == 4
    assert held_at_once(project, ukemi, 2, "190M") == 2


def test_a_jobs_processes_are_added_up(ukemi, ukemi_exe, project):
    project.write(edge('tool hold 50 call "tool hold 50 write o.full await go"', "o.full: run"))
    held_at_once(project, ukemi, 1, "100G")
    trace = json.loads(project.build(ukemi_exe, "why", ".", "--json"))["trace"]
    assert 100 << 20 < trace["peak_bytes"] < 150 << 20
