"""On a console the status is one line that is written over."""

from windows.harness.console import on_console
from windows.harness.wine import finish
from windows.ninja.project import edge

COLUMNS = 40


def screen_after(project, program, **options):
    """Wine's console accepts stock's escape sequences, and then shows them."""
    path = [project.tool.path.parent]
    line = "tool call ninja screen rows"
    with on_console(program, project.folder, line, COLUMNS, path=path, **options) as process:
        assert finish(process).code == 0
    rows = (project / "rows").read_text().replace("\x1b[K", "").splitlines()
    return [row.rstrip() for row in rows if row.strip()]


def test_status_is_overwritten_and_output_stays(any_ninja, project):
    project.write(
        edge("tool", "a: run", " description = A\n"),
        edge("tool say remark", "b: run a", " description = B\n"),
        edge("tool", "c: run b", " description = C\n"),
        edge("tool", "d: run c", " description = D\n"),
    )
    assert screen_after(project, any_ninja) == ["[2/4] B", "remark", "[4/4] D"]


def test_a_long_status_is_cut_short_of_the_last_column(ukemi, project):
    project.write(edge("tool", keys=f" description = {'x' * 60}z\n"))
    assert screen_after(project, ukemi) == [f"[1/1] {'x' * 12}...{'x' * 17}z"]
