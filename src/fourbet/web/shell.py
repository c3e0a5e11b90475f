"""The frame that every page shares."""

import html
from pathlib import Path
from string import Template

from fastapi.responses import HTMLResponse

_PAGES = Path(__file__).parent / "pages"
NAVIGATION = {
    "Table": "/",
    "Review": "/review",
    "Drills": "/drills",
    "Odds": "/odds",
    "Strategy": "/strategy",
    "Solve": "/solve",
    "Five-card": "/five-card",
    "Ladder": "/ladder",
}


def page(name: str, title: str, section: str = "", status: int = 200) -> HTMLResponse:
    """pages/NAME.html inside the frame, with `section` lit in the navigation."""
    links = (
        f'<a href="{path}"{" aria-current=page" * (label == section)}>{label}</a>'
        for label, path in NAVIGATION.items()
    )
    text = Template(_read("shell")).substitute(
        title=html.escape(title), navigation="".join(links), content=_read(name)
    )
    return HTMLResponse(text, status)


def _read(name: str) -> str:
    return (_PAGES / f"{name}.html").read_text("utf-8")
