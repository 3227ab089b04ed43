"""The unit tests, as built for Windows."""


def test_unit_tests_pass(wine, bin_dir, tmp_path):
    outcome = wine.run(tmp_path, [bin_dir / "../test/unit_tests.exe"], env={"TMP": tmp_path})
    assert outcome.code == 0, outcome.stdout + outcome.stderr
    assert "All tests passed" in outcome.stdout
