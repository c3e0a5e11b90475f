"""The handout's rules for what a team hands in: PokerN.zip, with a PDF report of four pages."""

import io
import logging
import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from fourbet.bots.hosting.bundle import Bundle, is_clutter, is_pdf
from fourbet.bridges.course.formats import REFERENCE_PAGES, TEXT_PAGES
from fourbet.errors import MalformedError
from fourbet.extras import needs_extra

_ZIP_NAME = re.compile(r"Poker\d+\.zip")
_REFERENCES = re.compile(r"^[\W\d]*(references|bibliography|works cited)\W*$", re.I | re.M)


class HandIn(NamedTuple):
    breaches: list[str]
    report: str | None = None
    pages: int | None = None


def inspect_hand_in(path: Path) -> HandIn:
    """Judge a team's zip, folder or file, without running any of it."""
    path = _unwrapped(path)
    breaches = []
    if path.is_dir() or path.suffix.lower() != ".zip":
        breaches.append(f"{path.name} is not a zip.")
    elif not _ZIP_NAME.fullmatch(path.name):
        breaches.append(f"The zip is called {path.name}, not PokerN.zip for team N.")
    try:
        files = Bundle.read(path).files
    except MalformedError:
        return HandIn(breaches)  # the team's bot is refused, with the cause
    if (report := _report([name for name in files if is_pdf(name)])) is None:
        return HandIn([*breaches, "There is no report in PDF."])
    if (length := _length(files[report])) is None:
        return HandIn([*breaches, f"{report} cannot be read as a PDF."], report)
    pages, text_pages = length
    if text_pages > TEXT_PAGES or pages > TEXT_PAGES + REFERENCE_PAGES:
        breaches.append(
            f"{report} has {pages} pages, and its text ends on page {text_pages}. "
            f"The limit is {TEXT_PAGES}, and {REFERENCE_PAGES} more for references alone."
        )
    return HandIn(breaches, report, pages)


def _unwrapped(path: Path) -> Path:
    """A course's website may put each team's zip in a folder of its own."""
    held = [each for each in path.iterdir() if not is_clutter(each.name)] if path.is_dir() else []
    return held[0] if len(held) == 1 and held[0].suffix.lower() == ".zip" else path


def _report(pdfs: list[str]) -> str | None:
    """Teams keep papers and plots among their code, so the report is the PDF nearest the top."""

    def distance(name: str) -> tuple[int, bool]:
        return name.count("/"), "report" not in PurePosixPath(name).name.lower()

    return min(pdfs, key=distance, default=None)


def _length(content: bytes) -> tuple[int, int] | None:
    """A PDF's pages, and how many of them hold more than references. None if it is damaged."""
    with needs_extra("course", "Counting a report's pages"):
        from pypdf import PdfReader
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        pages = PdfReader(io.BytesIO(content)).pages
        for number in reversed(range(len(pages)) if len(pages) > TEXT_PAGES else ()):
            if heading := _REFERENCES.search(text := pages[number].extract_text()):
                return len(pages), number + any(map(str.isalpha, text[: heading.start()]))
        return len(pages), len(pages)
    except Exception:  # pypdf raises errors of every kind for a damaged file
        return None
