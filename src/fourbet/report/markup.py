"""Turn Markdown into Typst. All text goes in as strings, so none of it is taken for markup."""

import re
import string
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from fourbet.report.citations import Bibliography

_WRAPPERS = {"em": "emph", "strong": "strong", "s": "strike", "blockquote": "quote"}
_TABLE_CAPTION = "Table:"
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# Word processors put no-break spaces where Markdown needs plain ones.
_LINE_START = re.compile(r"^[ \xa0]*(?:(?:#{1,6}|[-*+>]|\d{1,9}[.)])\xa0)?", re.MULTILINE)
# Private-use characters stand in for punctuation that Markdown must not read.
_SHIELD = {ord(mark): 0xF0000 + ord(mark) for mark in string.punctuation + "\n"}
_UNSHIELD = {hidden: mark for mark, hidden in _SHIELD.items()}


def shield(text: str) -> str:
    """`text` as it can be put into Markdown, to come out as written."""
    return text.translate(_SHIELD)


def parse(text: str, bibliography: Bibliography | None = None) -> list[Node]:
    """Comments are dropped, `<br>` breaks a line, and any other HTML is text."""
    text = _LINE_START.sub(lambda start: start[0].replace("\xa0", " "), text)
    text = text.replace("[^", shield("[^"))  # or a footnote would be taken for a link's address
    tokens = []
    for token in _parser(bibliography, html=True).parse(text):
        if token.type == "html_block":
            tokens += _parser(bibliography, html=False).parse(_COMMENT.sub("", token.content))
        else:
            tokens.append(token)
    return Node(tokens).children


def _parser(bibliography: Bibliography | None, *, html: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"typographer": True, "html": html})
    if bibliography and bibliography.keys:
        parser.inline.ruler.before("link", "citation", bibliography.read_citation)
    return parser.enable(["table", "strikethrough", "smartquotes"])


def plain(node: Node) -> str:
    return "".join(map(plain, node.children)) if node.children else node.content


def words(text: str) -> str:
    unbroken = text.replace(" ± ", "\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}")
    return f"#{_string(unbroken)};"


def table(caption: str, rows: Sequence[Sequence[str]], texts: Sequence[Sequence[str]]) -> str:
    """`caption` and `rows` are Typst. `texts` are the same cells as read, to judge the width by."""
    width = sum(max(map(len, column)) + 2 for column in zip(*texts, strict=True))
    cells = "".join(f"({''.join(f'[{cell}],' for cell in row)})," for row in rows)
    return (
        f"#results-table({f'[{caption}]' if caption else 'none'}, ({cells}), characters: {width});"
    )


def figure(caption: str, file: str) -> str:
    return f"#results-figure([{caption}], {_string(file)});"


class Converter:
    """`place` gives the Typst for an image, from its address and its caption."""

    def __init__(self, place: Callable[[str, str], str]) -> None:
        self._place = place

    def blocks(self, nodes: Sequence[Node]) -> str:
        parts, rest = [], list(nodes)
        while rest:
            node = rest.pop(0)
            if node.type != "table":
                parts.append(self._convert(node))
                continue
            has_caption = rest and plain(rest[0]).startswith(_TABLE_CAPTION)
            caption = (
                self._convert(rest.pop(0)).replace(_TABLE_CAPTION, "", 1) if has_caption else ""
            )
            rows = [row.children for section in node.children for row in section.children]
            cells = [[self.inside(cell) for cell in row] for row in rows]
            parts.append(table(caption, cells, [[plain(cell) for cell in row] for row in rows]))
        return "\n\n".join(parts)

    def inside(self, node: Node) -> str:
        return "".join(map(self._convert, node.children))

    def _convert(self, node: Node) -> str:
        match node.type:
            case "text":
                return words(node.content)
            case "html_inline" if re.fullmatch(r"<br ?/?>", node.content):
                return "#linebreak();"
            case "html_inline":
                return words(_COMMENT.sub("", node.content))
            case "citation":
                key, locator, form = (node.meta[part] for part in ("key", "locator", "form"))
                supplement = f"[{words(locator)}]" if locator else "none"
                return f'#cite(label({_string(key)}), supplement: {supplement}, form: "{form}");'
            case "softbreak":
                return " "
            case "hardbreak":
                return "#linebreak();"
            case "code_inline":
                return f"#raw({_string(node.content)});"
            case "fence" if node.info.strip() == "typst":
                return node.content.translate(_UNSHIELD)
            case "fence" | "code_block":
                return f"#raw({_string(node.content.rstrip())}, block: true);"
            case "heading":
                return f"#heading(level: {max(int(node.tag[1]) - 1, 1)})[{self.inside(node)}];"
            case "bullet_list" | "ordered_list":
                items = "".join(f"[{self.blocks(item.children)}]" for item in node.children)
                numbered = f"enum(start: {node.attrs.get('start', 1)})"
                return f"#{'list' if node.type == 'bullet_list' else numbered}{items};"
            case "link":
                return f"#link({_string(str(node.attrs['href']) or ' ')})[{self.inside(node)}];"
            case "image":
                address = unquote(str(node.attrs["src"])).translate(_UNSHIELD)
                return self._place(address, self.inside(node))
            case kind if kind in _WRAPPERS:
                return f"#{_WRAPPERS[kind]}[{self.inside(node)}];"
        return self.inside(node)


def _string(text: str) -> str:
    text = text.translate(_UNSHIELD)
    escaped = (c if c.isprintable() and c not in '"\\' else f"\\u{{{ord(c):x}}}" for c in text)
    return f'"{"".join(escaped)}"'
