import os
from pathlib import Path

import pytest

# Tests run side by side, so a library's own threads would only compete with them.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def _own_user_cache(tmp_path_factory):
    os.environ["PATREC_CACHE"] = str(tmp_path_factory.mktemp("user-cache"))


@pytest.fixture(scope="session")
def public_data():
    if "PATREC_DATA" not in os.environ:
        pytest.skip("PATREC_DATA does not name the folder of public data sets")
    return Path(os.environ["PATREC_DATA"]).resolve()


@pytest.fixture
def project(tmp_path):
    from projects import Project

    return Project(tmp_path)


@pytest.fixture
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
