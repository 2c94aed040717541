"""The contents of the files and pastes that the page hands to the browser."""

import io
import zipfile
from collections.abc import Mapping

import fairfight
from fairfight.analysis.answers.answer import Answer, Format
from fairfight.analysis.answers.exports import table_files
from fairfight.analysis.render.pastes import LIMIT as DISCORD_LIMIT
from fairfight.analysis.search.cache import Progress
from fairfight.analysis.search.study import Options
from fairfight.engine.base.errors import InputError
from fairfight.engine.scenario.scenario import Scenario
from fairfight.workbench.playing import seed_for


def picture(answer: Answer) -> bytes:
    """The answer's main chart as a PNG."""
    from fairfight.analysis.render.plots import png

    if (chart := answer.main_chart()) is None:
        raise InputError("This answer has no chart.")
    return png(chart)


def tables(answer: Answer) -> dict[str, bytes]:
    """A CSV file for each table, by name."""
    return table_files(answer.tables, "csv")


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()


def rendered(answer: Answer, format: Format) -> str:
    return answer.render(format)


def report(scenario: Scenario, progress: Progress) -> bytes:
    """The page that `fairfight report` writes."""
    from fairfight.analysis.report.page import Page

    return Page(scenario, Options(progress=progress)).web_page()


def card(scenario: Scenario, progress: Progress) -> str:
    """The rule card, as a page."""
    return fairfight.card(scenario, seed=seed_for(scenario), progress=progress).render("html")


def scenario_pastes(text: str) -> dict[str, str]:
    """A scenario's text as it is, and as code for each place that can keep its spaces so."""
    pastes, code = {"Plain text": text}, text.rstrip("\n")
    if "```" not in text and len(fenced := f"```yaml\n{code}\n```") <= DISCORD_LIMIT:
        pastes["For Discord"] = fenced
    if "[/code]" not in text.lower():
        pastes["For a forum"] = f"[code]\n{code}\n[/code]"
    return pastes
