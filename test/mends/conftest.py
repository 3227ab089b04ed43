"""Stages fixtures for the tests of mends."""

import pytest

from mends.cases import Setup
from mends.project import Project


@pytest.fixture
def stage(tmp_path_factory, bin_dir, stock_ninja):
    """Makes a Project of a Setup, or of its keys."""

    def make(setup=None, **keys):
        # A neutral name, so that no word of a test's name can pass for a word of Ukemi's.
        root = tmp_path_factory.mktemp("case")
        return Project(setup or Setup(**keys), root, bin_dir, stock_ninja)

    return make
