"""Installed outside the checkout, the package has all its parts. Nothing is downloaded."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from helpers.command_line import ROOT

import fairfight

pytestmark = pytest.mark.slow

PARTS = ["engine", "analysis", "scenarios", "docs", "src"]


def run(*words, cwd):
    env = os.environ | {"PYTHONPATH": ""}  # it may lead to the checkout
    words = list(map(str, words))
    done = subprocess.run(words, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """A copy of the working tree, so that building leaves nothing in it."""
    copy = tmp_path / "source"
    made = shutil.ignore_patterns("__pycache__", "*.egg-info")
    for part in PARTS:
        shutil.copytree(ROOT / part, copy / part, symlinks=True, ignore=made)
    for file in [ROOT / "pyproject.toml", ROOT / "README.md", *ROOT.glob("LICEN[CS]E*")]:
        shutil.copy(file, copy)
    return copy


def installed(requirement, folder):
    """The command in a new environment that borrows this one's libraries, not its fairfight."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    # A folder named in a .pth file does not have its own .pth files, such as ours, read.
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    python = Path(paths["scripts"], "python")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(python, "-m", "pip", "install", *offline, "--no-compile", requirement, cwd=folder)
    where = run(python, "-c", "import fairfight.engine as e; print(e.__file__)", cwd=folder)
    assert Path(where.strip()).is_relative_to(folder)
    return Path(paths["scripts"], "fairfight")


def assert_reports(script, folder, ruleset):
    listed = json.loads(run(script, "list", "--json", cwd=folder))["scenarios"]
    assert [entry["file"] for entry in listed] == list(fairfight.bundled())
    name = next(entry["file"] for entry in listed if entry["ruleset"] == ruleset)
    quick = ["--trials", 1000, "--set", "studies={audit: no}"]
    run(script, "report", name, *quick, cwd=folder)
    assert f'href="{name}.html"' in (folder / "fairfight-report/index.html").read_text("utf-8")
    assert "data:image/png" in (folder / f"fairfight-report/{name}.html").read_text("utf-8")
    assert f"ruleset: {ruleset}" in run(script, "new", ruleset, cwd=folder)


def files_in(folder):
    return {file.relative_to(folder) for file in folder.rglob("*.*") if file.suffix != ".pyc"}


def test_a_wheel_built_from_the_sdist(source, tmp_path):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", cwd=source)
    shutil.rmtree(source)
    [wheel] = (tmp_path / "dist").glob("*.whl")
    assert_reports(installed(wheel, tmp_path / "env"), tmp_path, "grouping")
    assert list((tmp_path / "env").rglob("fairfight/py.typed"))
    [workbench] = (tmp_path / "env").rglob("fairfight/workbench")
    assert files_in(workbench) == files_in(ROOT / "src/fairfight/workbench")  # styles and scripts
    [manual] = (tmp_path / "env").rglob("fairfight/docs")
    assert files_in(manual) == files_in(ROOT / "docs")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_git_url(source, tmp_path):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in ["init", "add .", "commit --no-gpg-sign --no-verify -m all"]:
        run(*git, *words.split(), cwd=source)
    assert_reports(installed(f"git+{source.as_uri()}", tmp_path / "env"), tmp_path, "tides")
