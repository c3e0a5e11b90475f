"""List the libraries that a bot imports and this interpreter lacks, without running the bot.

It is run by path, under Python 2.7 or 3. It reads a JSON list of source files, as Latin-1 text,
and prints a JSON list of names.
"""

# mypy: ignore-errors

import ast
import json
import sys


def needed(node):
    """The modules that the code imports, but for those under an `if` or a `try`."""
    if isinstance(node, ast.Import):
        return {alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, ast.ImportFrom):
        return set() if node.level else {node.module.partition(".")[0]}
    if isinstance(node, ast.If) or getattr(node, "handlers", None):
        return set()
    return set().union(*map(needed, ast.iter_child_nodes(node)))


def is_installed(module):
    if str is bytes:
        return __import__("pkgutil").find_loader(module) is not None
    return module in sys.modules or __import__("importlib.util").util.find_spec(module) is not None


def main():
    del sys.path[0]  # our own modules are no libraries
    modules = set()
    for source in json.load(sys.stdin):
        try:
            modules |= needed(ast.parse(source.encode("latin-1")))
        except (SyntaxError, ValueError, TypeError):
            continue  # loading the bot reports that
    json.dump(sorted(module for module in modules if not is_installed(module)), sys.stdout)


if __name__ == "__main__":
    main()
