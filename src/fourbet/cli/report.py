"""`fourbet report`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from fourbet.bridges.course.formats import REFERENCE_PAGES, TEXT_PAGES
from fourbet.cli.options import JsonOption
from fourbet.cli.output import counted, format_csv, notices, print_json, results
from fourbet.errors import MalformedError
from fourbet.storage import Kind, require_apart, write_text

if TYPE_CHECKING:
    from fourbet.report.paper import Paper

_TEXTS = (".md", ".markdown", ".txt")
_SHEET = Kind("table", rb"\A(?:\xef\xbb\xbf)?(?:match[,;]rules|responding from|[,;]mean)\b")


def report(
    *files: Annotated[Path, Parameter(name="FILE")],
    out: Path = Path("report.pdf"),
    font_size: Literal[10, 12] = 10,
    figures: Path | None = None,
    json: JsonOption = False,
) -> None:
    """Make a two-column PDF in IJCAI's layout from your text and the logs of your runs.

    Parameters
    ----------
    files
        Your text in Markdown, any .bib files that it cites, and logs: learning curves, tuned files,
        a tournament's folder, and the --json output of match and exploit.
    out
        The PDF to write.
    font_size
        In points: IJCAI's 10, or the 12 that the course's handout asks for.
    figures
        A folder in which to save each figure as a PDF, and each table as CSV, as well.
    """
    from fourbet.report.paper import build_paper

    texts = [file for file in files if file.suffix.lower() in _TEXTS]
    bibs = [file for file in files if file.suffix.lower() == ".bib"]
    others = [file for file in files if file not in (*texts, *bibs)]
    logs = [file / "standings.json" if file.is_dir() else file for file in others]
    if bibs and not texts:
        raise MalformedError(f"Give the text in Markdown that cites {bibs[0]}, too.")
    if not files or len(texts) > 1:
        raise MalformedError("Give one text in Markdown, some logs, or both.")
    if out.suffix.lower() != ".pdf":
        raise MalformedError(f"Give the report a name that ends in .pdf, not {out}.")
    paper = build_paper(texts[0] if texts else None, logs, out, bibs, font_size)
    if figures:
        _save_apart(paper, figures)
    if paper.is_too_long:
        notices.print(
            f"Too long for the course, which allows {TEXT_PAGES} pages and {REFERENCE_PAGES} more "
            f"of references: the text ends on page {paper.text_pages} of {paper.pages}.",
            style="yellow",
        )
    if json:
        lengths = {"pages": paper.pages, "text_pages": paper.text_pages}
        print_json({"out": str(out), **lengths, "too_long": paper.is_too_long})
    else:
        results.print(f"Wrote {out}: {counted(paper.pages, 'page')}.", soft_wrap=True)


def _save_apart(paper: "Paper", folder: Path) -> None:
    from fourbet.report.exhibits import Sheet

    for number, exhibit in enumerate(paper.exhibits, start=1):
        if isinstance(exhibit, Sheet):
            write_text(folder / f"{number}-table.csv", _SHEET, format_csv(exhibit.sheet))
        else:
            require_apart(figure := folder / f"{number}-figure.pdf", paper.pictures)
            exhibit.draw(figure)
