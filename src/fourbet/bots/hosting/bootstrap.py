"""The first program in a sandbox. It gives up root, sets the limits, and becomes the bot's process.

It is run by path, with the standard library alone. Its argument is a file descriptor, from which
it reads what `sandbox` asks of it.
"""

# Importing pathlib would take as long as all the rest.
# ruff: noqa: PTH103, PTH120, PTH123, PTH211

import marshal
import os
import resource
import sys


def enter(
    user: int | None,
    limits: dict[int, int],
    files: dict[str, bytes],
    links: dict[str, str],
    folder: str,
    command: list[str],
) -> None:
    if user is not None:
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
    for path in (*files, *links):
        os.makedirs(os.path.dirname(path), exist_ok=True)
    for path, content in files.items():
        with open(path, "wb") as file:
            file.write(content)
    for path, target in links.items():
        os.symlink(target, path)
    os.chdir(folder)
    for kind, most in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        most = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
        resource.setrlimit(kind, (most, most))
    os.execv(command[0], command)


if __name__ == "__main__":
    with open(int(sys.argv[1]), "rb") as orders:
        request = marshal.load(orders)
    enter(**request)
