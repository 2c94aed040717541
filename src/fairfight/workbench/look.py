"""The styles and the logo that every page has, and the choice of light or dark."""

import json
from functools import cache
from importlib.resources import files

from nicegui import ui

ACCENT = "#2b7a6b"
ICON = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
<rect x="1" y="1" width="30" height="30" rx="7" fill="{ACCENT}"/><g fill="#fff">
<circle cx="9.5" cy="9.5" r="3"/><circle cx="16" cy="16" r="3"/><circle cx="22.5" cy="22.5" r="3"/>
</g></svg>"""

_COOKIE = "fairfight-theme"
_THEMES = {"Light": False, "Dark": True, "Automatic": None}
_ARROWS_IN_MENUS = """addEventListener("keydown", (event) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const menu = event.target.closest?.(".q-menu");
  const items = [...(menu?.querySelectorAll("[tabindex='0']") ?? [])];
  if (!by || !items.length) return;
  const at = items.indexOf(event.target);
  items.at(at < 0 && by < 0 ? -1 : (at + by) % items.length).focus();
  event.preventDefault();
});"""


def dress() -> None:
    """Give the page that is being built the workbench's styles."""
    ui.colors(primary=ACCENT, negative="#b3261e")
    ui.add_head_html(f"<style>{_styles()}</style><script>{_ARROWS_IN_MENUS}</script>")


def logo() -> None:
    """A link to the gallery."""
    with ui.link(target="/").classes("logo").props('aria-label="fairfight: all scenarios"'):
        ui.html(ICON, sanitize=False)
        ui.label("fairfight")


def icon_button(icon: str, label: str) -> ui.button:
    """A button that shows only a picture, and says what it does to a pointer or a screen reader."""
    button = ui.button(icon=icon, color=None).props("flat round dense").tooltip(label)
    button.props["aria-label"] = label
    return button


def focus(element: ui.element, inner: str = "") -> None:
    """Give the keyboard to an element, or to what a selector finds in it, once that is drawn."""
    found = f"getHtmlElement({element.id})"
    found += f"?.querySelector({json.dumps(inner)})" if inner else ""
    element.client.run_javascript(f"setTimeout(() => {found}?.focus(), 50)")


def theme_menu() -> None:
    """Light, dark, or as the system has it. The browser remembers the choice."""
    dark = ui.dark_mode(_THEMES.get(ui.context.client.request.cookies.get(_COOKIE, "")))

    def choose(theme: str) -> None:
        dark.value = _THEMES[theme]
        ui.run_javascript(f"document.cookie = '{_COOKIE}={theme}; path=/; max-age=31536000'")

    with icon_button("contrast", "Light or dark"), ui.menu():
        for theme in _THEMES:
            ui.menu_item(theme, lambda theme=theme: choose(theme))


@cache
def _styles() -> str:
    sheets = sorted((files("fairfight.workbench") / "styles").iterdir(), key=lambda f: f.name)
    return "\n".join(sheet.read_text("utf-8") for sheet in sheets)
