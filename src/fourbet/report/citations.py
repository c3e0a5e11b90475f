"""Citations in Pandoc's notation, `[@burch2014, p. 3; @zinkevich2007]`, from BibTeX files."""

import difflib
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from markdown_it.rules_inline import StateInline

from fourbet.errors import MalformedError
from fourbet.text import read_text

MAX_BIB_BYTES = 8 * 2**20
_KEY = r"\w(?:[\w:./+-]{0,200}\w)?"
_ONE = re.compile(rf"\s*@({_KEY})(?:\s*,\s*([^\[\]@;]{{1,100}}))?\s*")
_BRACKETED = re.compile(r"\[(@[^\[\]]{1,2000})\](?!\()")
_IN_PROSE = re.compile(rf"(?<![\w@])@({_KEY})")
_ENTRY = re.compile(r"^\s*@(?!comment|string|preamble)\w+\s*\{\s*([^\s,]+)\s*,", re.I | re.M)


class Bibliography:
    """The entries of some .bib files, as far as is needed to check a key. Typst reads the rest."""

    def __init__(self, files: Sequence[Path] = ()) -> None:
        self.texts = {file: read_text(file, MAX_BIB_BYTES) for file in files}
        self.keys = {key for text in self.texts.values() for key in _ENTRY.findall(text)}
        for file, text in self.texts.items():
            if not _ENTRY.search(text):
                raise MalformedError(f"{file} has no entry, such as @article{{key, ...}}.")

    def read_citation(self, state: StateInline, silent: bool) -> bool:
        """An inline rule for markdown-it. A bare `@key` is a citation only if the key is known."""
        if found := _BRACKETED.match(state.src, state.pos, state.posMax):
            parts = [_ONE.fullmatch(part) for part in found[1].split(";")]
            cited = [(part[1], " ".join((part[2] or "").split())) for part in parts if part]
            if len(cited) < len(parts):
                return False
            form = "normal"
        elif (found := _IN_PROSE.match(state.src, state.pos, state.posMax)) and found[
            1
        ] in self.keys:
            cited, form = [(found[1], "")], "prose"
        else:
            return False
        for key, locator in () if silent else cited:
            _require_known(key, self.keys)
            state.push("citation", "", 0).meta = {"key": key, "locator": locator, "form": form}
        state.pos = found.end()
        return True


def has_citations(text: str) -> bool:
    return any(_ONE.fullmatch(found[1].split(";")[0]) for found in _BRACKETED.finditer(text))


def _require_known(key: str, keys: Collection[str]) -> None:
    if key not in keys:
        close = difflib.get_close_matches(key, keys, 1)
        mend = f"Did you mean @{close[0]}?" if close else "Add it there."
        raise MalformedError(f"The text cites @{key}, which is in no .bib file. {mend}")
