"""A user's text and logs as a two-column PDF."""

import itertools
import json
import logging
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode as Node

from fourbet.arena.standings import STANDINGS
from fourbet.bridges.course.formats import REFERENCE_PAGES, TEXT_PAGES
from fourbet.errors import MalformedError
from fourbet.extras import needs_extra
from fourbet.report import markup
from fourbet.report.citations import Bibliography, has_citations
from fourbet.report.exhibits import Exhibit, Sheet, exhibit_of
from fourbet.report.logs import SUFFIXES, Log, read_log
from fourbet.report.quotes import fill_quotes
from fourbet.storage import Kind, replacing, require_apart, require_writable
from fourbet.text import read_text

MAX_TEXT_BYTES = 2**20
REPORT = Kind("report", rb"/Creator ?\(Typst ")

_TEMPLATE = Path(__file__).with_name("ijcai.typ")
_PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".pdf", ".gif", ".webp")


class Paper(NamedTuple):
    pages: int
    text_pages: int  # those before the references begin
    exhibits: list[Exhibit]
    pictures: Sequence[Path] = ()  # those that the text shows

    @property
    def is_too_long(self) -> bool:
        return self.text_pages > TEXT_PAGES or self.pages > TEXT_PAGES + REFERENCE_PAGES


def build_paper(
    text: Path | None,
    logs: Sequence[Path],
    out: Path,
    bibs: Sequence[Path] = (),
    font_size: int = 10,
) -> Paper:
    """Logs that the text does not show or quote get a section of their own, at its end."""
    with needs_extra("reports", "A report"):
        import matplotlib
        import typst

    require_writable(out, REPORT)
    with tempfile.TemporaryDirectory() as folder:
        draft = _Draft(text.parent if text else Path(), Path(folder), Bibliography(bibs))
        written = read_text(text, MAX_TEXT_BYTES) if text else ""
        source = draft.compose(fill_quotes(written, draft.log_at), logs, font_size)
        if not bibs and has_citations(written):
            logging.getLogger("fourbet").warning("Citations stay as typed. Name a .bib file too.")
        require_apart(out, draft.pictures)
        shutil.copy(_TEMPLATE, folder)
        (main := Path(folder, "main.typ")).write_text(source, "utf-8")
        # Matplotlib's STIX is a Times, and using it makes the pages the same on every machine.
        fonts = [str(Path(matplotlib.get_data_path(), "fonts", "ttf"))]
        try:
            compiler = typst.Compiler(str(main), font_paths=fonts, ignore_system_fonts=True)
            pdf = compiler.compile(format="pdf")
            text_pages, pages = json.loads(compiler.query("<page>", field="value"))
        except typst.TypstError as error:
            is_in_bib = "bib" in error.message.lower()
            place = ", ".join(map(str, bibs)) if is_in_bib else "its typst blocks and its images"
            raise MalformedError(
                f"Cannot typeset {text}: {error.message}. Check {place}."
            ) from error
    assert isinstance(pdf, bytes)
    with replacing(out, REPORT) as file:
        file.write_bytes(pdf)
    return Paper(pages, text_pages, draft.exhibits, draft.pictures)


class _Draft:
    """Files that the text names are beside it, in `home`. Those for Typst go in `folder`."""

    def __init__(self, home: Path, folder: Path, bibliography: Bibliography) -> None:
        self.exhibits: list[Exhibit] = []
        self.pictures: list[Path] = []
        self._home, self._folder, self._bibliography = home, folder, bibliography
        self._logs: dict[Path, Log] = {}
        self._numbers = itertools.count(1)
        self._converter = markup.Converter(self._place)

    def log_at(self, name: str) -> Log:
        path = self._home / name
        if path.resolve() not in self._logs:
            self._logs[path.resolve()] = read_log(path)
        return self._logs[path.resolve()]

    def compose(self, text: str, logs: Sequence[Path], font_size: int) -> str:
        convert = self._converter
        front, *sections = _sections(markup.parse(text, self._bibliography))
        has_title = bool(front) and front[0].tag == "h1"
        title = convert.inside(front[0]) if has_title else "Results"
        # Without sections, what follows the title is the text itself and not its authors.
        authors, opening = (front[1:], []) if has_title and sections else ([], front[has_title:])
        body, references = [convert.blocks(opening)], None
        for heading, *blocks in sections:
            match markup.plain(heading).strip().lower():
                case "abstract":
                    body.append(f"#abstract[{convert.blocks(blocks)}]")
                case "references":
                    references = convert.blocks(_unlisted(blocks))
                case _:
                    body.append(convert.blocks([heading, *blocks]))
        if rest := self._rest(logs):
            body += ["= Results" if text else "", *rest]
        settings = f"title: [{title}], authors: [{convert.blocks(authors)}], size: {font_size}pt"
        start = [f'#import "{_TEMPLATE.name}": *', f"#show: paper.with({settings})"]
        mark = "#place.flush()#page-mark()"
        return "\n\n".join([*start, *body, mark, self._references(references), mark])

    def _references(self, typed: str | None) -> str:
        """Those typed in the text, and then those cited from the bibliography."""
        files = []
        for entries in self._bibliography.texts.values():
            files.append(name := f"references-{next(self._numbers)}.bib")
            (self._folder / name).write_text(entries, "utf-8")
        if typed is None and not files:
            return ""
        return f"#references(({''.join(f'{json.dumps(name)},' for name in files)}))[{typed or ''}]"

    def _rest(self, paths: Sequence[Path]) -> list[str]:
        groups: dict[object, list[Log]] = {}
        for log in [read_log(path) for path in paths if path.resolve() not in self._logs]:
            groups.setdefault(log.path if log.kind == STANDINGS.kind else log.kind, []).append(log)
        return [self._show(logs, "") for logs in groups.values()]

    def _place(self, address: str, caption: str) -> str:
        if address.lower().endswith(SUFFIXES):
            return self._show([self.log_at(name) for name in address.split(",")], caption)
        picture = self._home / address
        if picture.suffix.lower() not in _PICTURES or not picture.is_file():
            raise MalformedError(f"There is no picture or log at {picture}. Check the path.")
        name = f"picture-{next(self._numbers)}{picture.suffix.lower()}"
        self.pictures.append(picture)
        shutil.copy(picture, self._folder / name)
        return markup.figure(caption, name)

    def _show(self, logs: Sequence[Log], caption: str) -> str:
        self.exhibits.append(exhibit := exhibit_of(logs))
        caption = caption or markup.words(exhibit.caption)
        if isinstance(exhibit, Sheet):
            cells = [[markup.words(cell) for cell in row] for row in exhibit.rows]
            return markup.table(caption, cells, exhibit.rows)
        exhibit.draw(self._folder / (name := f"figure-{next(self._numbers)}.svg"))
        return markup.figure(caption, name)


def _sections(blocks: Sequence[Node]) -> list[list[Node]]:
    """What comes before the first section, then each section with its heading."""
    sections: list[list[Node]] = [[]]
    for place, block in enumerate(blocks):
        if block.tag == "h2" or (block.tag == "h1" and place):
            sections.append([])
        sections[-1].append(block)
    return sections


def _unlisted(blocks: Sequence[Node]) -> list[Node]:
    """References are paragraphs, even if they were typed as a list."""
    return [
        entry
        for block in blocks
        for entry in (block.children if block.type == "bullet_list" else [block])
    ]
