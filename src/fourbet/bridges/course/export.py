"""Write our agent as the one Python file, in a zip, that the course takes."""

import ast
import io
import logging
import zipfile
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path

from fourbet.bridges.course.packing import band_tables, blueprint_tables
from fourbet.errors import FourbetError, MalformedError
from fourbet.solver.blueprint import Blueprint
from fourbet.storage import Kind, replacing, set_aside

MAX_BYTES = 5_000_000

_AGENT = Path(__file__).with_name("agent")
_BLUEPRINT_PARTS = ("cards", "tables", "betting", "blueprint")
_ADAPTIVE_PARTS = ("bands", "habits", "model", "response", "caution", "adaptive")
_RULE = "# " + "-" * 98
_ZIP_DATE = (1980, 1, 1, 0, 0, 0)  # so that the same agent makes the same zip
_ZIP_COMMENT = b"Exported by fourbet"
EXPORT = Kind("export", _ZIP_COMMENT + rb"\Z")


def write_submission(
    out: Path,
    blueprint: Blueprint,
    *,
    adapt: bool = True,
    group: int | None = None,
    report: Path | None = None,
) -> list[str]:
    """Write the zip, and return the names in it."""
    files = {report.name: read_report(report)} if report else {}
    name = "submission/custom_player.py" if group is None else f"Group{group}Player.py"
    class_name = "CustomPlayer" if group is None else Path(name).stem
    if name in files:
        raise MalformedError(f"The report cannot be called {name}, as the agent is. Rename it.")
    source = agent_source(blueprint, adapt=adapt, class_name=class_name).encode()
    size = len(archive := zipped({name: source}))
    if size > MAX_BYTES:
        raise FourbetError(
            f"The agent would take {size / 1e6:.1f} MB, and the course allows 5. "
            "Train the blueprint with --preset quick, or export the shipped one."
        )
    if files and len(archive := zipped({name: source, **files})) > MAX_BYTES:
        logging.getLogger("fourbet").warning("With the report, the zip is over 5 MB.")
    with replacing(out) as draft:
        draft.write_bytes(archive)
        if out.exists() and not EXPORT.matches(out) and (kept := set_aside(out)):
            logging.getLogger("fourbet").info("%s was no export, and is kept as %s.", out, kept)
    return [name, *files]


def agent_source(blueprint: Blueprint, *, adapt: bool, class_name: str = "CustomPlayer") -> str:
    """The files of `agent` joined into one, with the tables at its end."""
    parts = (*_BLUEPRINT_PARTS, *(_ADAPTIVE_PARTS if adapt else ()), "player")
    sources = [(_AGENT / f"{part}.py").read_text("utf-8") for part in parts]
    manner = "adapts to its opponent" if adapt else "never adapts"
    heading = (
        f'"""A heads-up limit hold\'em agent for the {blueprint.rules.name} rules. It {manner}.\n\n'
        f"Exported by fourbet {version('fourbet')} (MIT licence). "
        f'Start reading at {class_name}, just above the tables.\n"""'
    )
    code = "\n\n\n".join(map(_section, sources)).replace("CustomPlayer", class_name)
    code = code.replace("  # type: ignore[misc]", "")
    if not adapt:
        code = code.replace("AdaptiveAgent", "BlueprintAgent")
    tables = blueprint_tables(blueprint) | (band_tables() if adapt else {})
    ending = [
        f"{_RULE}\n# The tables, compressed by LZMA and written in base 85.\n",
        *(f'TABLES["{name}"] = """\n{text}"""' for name, text in tables.items()),
        "\nunpack_tables()\n",
    ]
    return f"{heading}\n\n{_imports(sources)}\n\n\n{code}\n\n\n" + "\n".join(ending)


def _section(source: str) -> str:
    """A file without its imports, and with its docstring as a comment."""
    tree = ast.parse(source)
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    comment = [f"# {line}".rstrip() for line in (ast.get_docstring(tree) or "").splitlines()]
    return "\n".join([_RULE, *comment, *source.splitlines()[imports[-1].end_lineno :]])


def _imports(sources: list[str]) -> str:
    """What the files import from outside themselves."""
    modules: set[str] = set()
    members: dict[str, set[str]] = defaultdict(set)
    for node in (node for source in sources for node in ast.parse(source).body):
        if isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not str(node.module).startswith("fourbet."):
            members[str(node.module)].update(alias.name for alias in node.names)
    future, *others = (
        f"from {module} import {', '.join(sorted(names))}" for module, names in members.items()
    )
    return "\n".join([future, "", *(f"import {module}" for module in sorted(modules)), *others])


def read_report(report: Path) -> bytes:
    try:
        return report.read_bytes()
    except OSError as error:
        raise MalformedError(f"Cannot read {report}: {error.strerror}. Check the path.") from error


def zipped(files: dict[str, bytes], comment: bytes = _ZIP_COMMENT) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = comment
        for name, content in files.items():
            member = zipfile.ZipInfo(name, _ZIP_DATE)
            member.external_attr = 0o100644 << 16  # a file that anyone may read
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
