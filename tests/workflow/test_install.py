"""The package as pip installs it, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from projects import ROOT


def pip(*arguments):
    command = [
        sys.executable,
        "-m",
        "pip",
        *map(str, arguments),
        "--quiet",
        "--no-deps",
        "--no-build-isolation",
    ]
    subprocess.run(command, check=True)


def wheel(folder):
    pip("wheel", ROOT, "--wheel-dir", folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_inits_runs_and_predicts(project, tmp_path_factory, monkeypatch, source):
    site = tmp_path_factory.mktemp("site")
    pip("install", source(tmp_path_factory.mktemp("dist")), "--target", site)
    monkeypatch.setenv("PYTHONPATH", str(site))
    # As when the package's folder cannot be written to: Numba must cache its kernels elsewhere.
    for module in site.glob("patrec/**/__init__.py"):
        shutil.rmtree(module.with_name("__pycache__"), ignore_errors=True)
        module.with_name("__pycache__").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(elsewhere := tmp_path_factory.mktemp("cache")))
    # Snakemake would take a folder of this name for a profile.
    project.write(
        "default/parts.csv", "x,kind\n" + "".join(f"{n}.5,{'ab'[n // 6]}\n" for n in range(12))
    )
    project.write("new.csv", "x\n0\n12\n")

    project.patrec("init", Path("default", "parts.csv"))
    output = project.run()
    answers = project.patrec("predict", "results/parts/model.patrec", "new.csv")

    assert os.fspath(site / "patrec" / "_workflow") in output
    assert [line.split(",")[1] for line in answers.splitlines()] == ["predicted", "a", "b"]
    assert sys.platform != "linux" or list(elsewhere.rglob("*.nbi"))
