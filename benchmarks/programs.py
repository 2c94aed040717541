"""What is raced, made ready in a temporary folder: this checkout, an old commit and the C loops."""

import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from targets import NotMeasured

HERE = Path(__file__).resolve().parent
OLD_COMMIT = "41ee469"
_PACKAGE = ("src", "engine", "analysis", "scenarios")
_scratch = TemporaryDirectory(prefix="fairfight-benchmark-")


def new_folder() -> Path:
    return Path(mkdtemp(dir=_scratch.name))


def fresh_copy() -> Path:
    """This checkout's package as it is just after an editable install, with no bytecode."""
    tree, bytecode = new_folder(), shutil.ignore_patterns("__pycache__")
    for name in (*_PACKAGE, "docs"):
        shutil.copytree(HERE.parent / name, tree / name, symlinks=True, ignore=bytecode)
    return tree


@cache
def now() -> Path:
    return _with_bytecode(fresh_copy())


@cache
def old() -> Path:
    archive = ["git", "-C", str(HERE.parent), "archive", OLD_COMMIT, *_PACKAGE]
    try:
        packed = subprocess.run(archive, check=True, capture_output=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise NotMeasured(
            f"git cannot find commit {OLD_COMMIT} here. Run this in a clone with the whole "
            "history; `git fetch --unshallow` completes a shallow one."
        ) from None
    subprocess.run(["tar", "-x", "-C", tree := new_folder()], input=packed, check=True)
    return _with_bytecode(tree)


def _with_bytecode(tree: Path) -> Path:
    folders = [tree / "src" / "fairfight" / name for name in ("", *_PACKAGE[1:])]
    subprocess.run([sys.executable, "-m", "compileall", "-q", *folders], check=True)
    return tree


@cache
def compiled(name: str) -> Path:
    """The program of one of the C files here."""
    if not shutil.which("cc"):
        raise NotMeasured("It needs a C compiler, as `cc`.")
    program, source = new_folder() / name, HERE / f"{name}.c"
    subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
    return program


def bundled(tree: Path) -> list[str]:
    """The names of a tree's bundled scenarios."""
    files = tree.glob("scenarios/*/*.yaml")
    return sorted(f.stem for f in files if "\nsides:" in f.read_text("utf-8"))
