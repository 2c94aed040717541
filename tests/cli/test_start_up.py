"""What a command leaves unimported, since imports are most of a short one's time."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

NEVER_FOR_TEXT = [
    *("PIL", "jinja2", "matplotlib", "pandas", "python_calamine", "distributed"),
    *("scipy.optimize", "scipy.stats"),
    *("fairfight.analysis.report", "fairfight.analysis.questions.audit"),
]


def imported(*words):
    code = (
        "import sys; from fairfight.cli import main; status = main(); "
        "print(*sys.modules, file=sys.stderr); sys.exit(status)"
    )
    done = subprocess.run([sys.executable, "-c", code, *words], capture_output=True, check=True)
    return set(done.stderr.decode().split())


def test_help_imports_nothing_that_plays_a_battle():
    modules = imported("--help")
    assert "typer" in modules
    assert not modules & {"numpy", "scipy", "yaml", "joblib", "fairfight.analysis", *NEVER_FOR_TEXT}


def test_a_run_imports_only_its_own_ruleset():
    modules = imported("run", "squads_mob")
    assert "fairfight.engine.rulesets.squads" in modules
    others = [f"fairfight.engine.{name}" for name in ("rulesets.grouping", "rulesets.tides")]
    assert not modules & {"joblib", "lark", "fairfight.engine.language", *others, *NEVER_FOR_TEXT}
