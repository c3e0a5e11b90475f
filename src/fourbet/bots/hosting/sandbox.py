"""Run other people's bots under bubblewrap, where they see nothing but Python and themselves."""

import contextlib
import functools
import importlib.util
import json
import marshal
import os
import platform
import secrets
import shutil
import signal
import site
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.seccomp import ARCHITECTURES, seccomp_program
from fourbet.errors import FourbetError

MAX_MEMORY = 2 * 2**30  # of address space, in its only process
MAX_THREADS = 16
MAX_SCRATCH = 64 * 2**20  # bytes that it may write
MAX_SCRATCH_FILES = 20_000
MAX_OPEN_FILES = 256
MAX_REPLY_BYTES = 2**20

_PACKAGE = Path(__file__).parents[2]
_BOOTSTRAP = Path(__file__).with_name("bootstrap.py")
_HOME, _CACHE, _COMPILED = Path("/tmp/bot"), Path("/tmp/.cache"), Path("/compiled")
_PARTS_OF_A_PREFIX = ("bin", "lib", "lib64", "pyvenv.cfg")
_SPARE_USERS = range(61_184, 65_520)  # the ids that Linux systems leave for passing users
_APPARMOR_RESTRICTION = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_WATCH_SECONDS = 0.05
_ENVIRONMENT = {
    "HOME": "/tmp",
    "PATH": "/usr/bin",
    "LANG": "C.UTF-8",
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8",
    "FOURBET_CACHE": str(_CACHE),
    "MALLOC_ARENA_MAX": "1",  # each arena takes 64 MB of address space
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")},
}


class SandboxError(FourbetError):
    """This machine cannot make a sandbox."""


class SealedBundle(Bundle):
    """Files that are unpacked, and so can be run, only inside a sandbox."""

    is_sealed = True

    def folder(self) -> Path:
        return _HOME


class Sandboxed(subprocess.Popen[bytes]):
    """A Python `command`, run in `folder` of a fresh copy of `bundle`, with pipes to and from it.

    It leads a process group, and all of it ends with that group or with the thread that started it.
    """

    def __init__(
        self,
        command: Sequence[str | Path],
        bundle: Bundle,
        folder: Path,
        stderr: int = subprocess.DEVNULL,
    ) -> None:
        python = str(command[0])
        with (
            _holding(seccomp_program(platform.machine())) as seccomp,
            _holding(marshal.dumps(_orders(command, bundle, folder))) as orders,
        ):
            report, reporter = os.pipe()
            with os.fdopen(report, "rb") as reported:
                with os.fdopen(reporter, "wb"):
                    super().__init__(
                        [
                            _bubblewrap(),
                            *_bwrap_args(python, bundle),
                            *("--seccomp", str(seccomp.fileno()), "--info-fd", str(reporter)),
                            *(sys.executable, "-I", "-S", str(_BOOTSTRAP)),
                            str(orders.fileno()),
                        ],
                        env=_environment(python),
                        stdin=subprocess.PIPE,
                        stdout=subprocess.PIPE,
                        stderr=stderr,
                        pass_fds=(seccomp.fileno(), orders.fileno(), reporter),
                        process_group=0,  # in a session of its own it would escape `nice`
                    )
                first = json.loads(reported.read() or b"{}").get("child-pid", self.pid)
        self.bot_process = f"{first}/root/proc/2"  # under /proc; its 1 is bubblewrap
        watch = threading.Thread(
            target=self._watch_scratch, args=(first, _scratch_bytes(bundle)), daemon=True
        )
        watch.start()

    def _watch_scratch(self, first: int, max_bytes: int) -> None:
        """Empty files take kernel memory but no space, and old bubblewraps ration neither."""
        while self.returncode is None:
            with contextlib.suppress(OSError):
                files, used = _scratch_use(first)
                if files > MAX_SCRATCH_FILES or used > max_bytes:
                    os.killpg(self.pid, signal.SIGKILL)
            time.sleep(_WATCH_SECONDS)


def _scratch_use(process: int) -> tuple[int, int]:
    """The files and the bytes in a sandbox's /tmp.

    Until bubblewrap is ready, the process may see our /tmp, so that is looked up only once.
    """
    scratch = os.open(f"/proc/{process}/root/tmp", os.O_PATH)  # whatever its mode
    try:
        if os.fstat(scratch).st_dev == Path("/tmp").stat().st_dev:
            return 0, 0
        found = os.fstatvfs(scratch)
        return found.f_files - found.f_ffree, (found.f_blocks - found.f_bfree) * found.f_frsize
    finally:
        os.close(scratch)


def _scratch_bytes(bundle: Bundle) -> int:
    """The size of its /tmp, which holds its own files too."""
    page = os.sysconf("SC_PAGE_SIZE")
    pages = sum(len(content) // page + 1 for content in bundle.files.values())
    return MAX_SCRATCH + page * pages


def require_sandbox(secret: Path | None = None, python: str | None = None) -> None:
    """Try a sandbox out, and see that it would not show `secret`. Or else say how to get one."""
    if sys.platform != "linux" or platform.machine() not in ARCHITECTURES:
        raise SandboxError("The sandbox needs Linux on x86-64 or ARM64, with bubblewrap.")
    for shown in _shown(python or sys.executable):
        if secret and secret.resolve().is_relative_to(shown.resolve()):
            raise SandboxError(f"Bots can read {shown}. Move {secret.name} out of it.")
    command = [sys.executable, "-c", "import fourbet"]
    with Sandboxed(command, SealedBundle({"bot.py": b""}), _HOME, subprocess.PIPE) as trial:
        complaint = trial.communicate()[1].decode(errors="replace").strip()
    if trial.returncode:
        raise SandboxError(_diagnosis(complaint.rpartition("\n")[2]))


def _diagnosis(complaint: str) -> str:
    if not complaint.startswith("bwrap:") or "execvp" in complaint:
        return (
            f"Python cannot start in the sandbox ({complaint}). "
            "Install Python and fourbet where every user may read them."
        )
    failure = f"Bubblewrap cannot make a sandbox here ({complaint})."
    if "Unknown option" in complaint:
        return f"{failure} Install version 0.6.1 or later."
    if os.getuid() != 0 and _is_set(_APPARMOR_RESTRICTION):
        return (
            f"{failure} AppArmor denies user namespaces to ordinary users, as it does on Ubuntu "
            f"24.04. Allow them to bubblewrap: echo 'abi <abi/4.0>, profile bwrap "
            f"{Path(_bubblewrap()).resolve()} flags=(unconfined) {{ userns, }}' | "
            "sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap"
        )
    return f"{failure} It needs user namespaces, which containers and some systems turn off."


def _is_set(switch: Path) -> bool:
    try:
        return switch.read_text("ascii").strip() == "1"
    except OSError:
        return False


def _bubblewrap() -> str:
    if found := shutil.which("bwrap"):
        return found
    raise SandboxError("The sandbox needs bubblewrap. Run: sudo apt install bubblewrap")


@functools.cache
def _limits_size(bubblewrap: str) -> bool:
    """Versions before 0.7.0 lack --size, and a setuid one refuses it."""
    trial = subprocess.run(
        [bubblewrap, "--size", "1", "--version"], capture_output=True, check=False
    )
    return trial.returncode == 0


def _bwrap_args(python: str, bundle: Bundle) -> Iterator[str]:
    yield from (f"--unshare-{space}" for space in ("ipc", "pid", "net", "uts", "cgroup-try"))
    yield from ("--die-with-parent", "--hostname", "sandbox", "--cap-drop", "ALL")
    if os.getuid() == 0:
        # Limits do not bind root, even under another name, so `bootstrap` takes a real user id.
        yield from ("--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID")
    else:
        yield "--unshare-user"
    if _limits_size(_bubblewrap()):
        yield from ("--size", str(_scratch_bytes(bundle)))
    yield from ("--perms", "1777", "--tmpfs", "/tmp")
    devices = [Path("/dev", name) for name in ("null", "random", "urandom")]
    shown = _shown(python)
    places = (*shown, *devices, *(_COMPILED / folder.name for folder in _compiled(bundle)))
    for parent in sorted({parent for path in places for parent in path.parents}):
        yield from ("--dir", str(parent))  # or else it would be for root alone
    for path in shown:
        yield from ("--ro-bind", str(path), str(path))
    for device in devices:
        yield from ("--dev-bind", str(device), str(device))
    for folder in _compiled(bundle):
        yield from ("--ro-bind-try", str(folder), str(_COMPILED / folder.name))
    yield from ("--proc", "/proc", "--remount-ro", "/proc", "--remount-ro", "/", "--chdir", "/")


def _shown(python: str) -> list[Path]:
    """The programs and libraries of the system and of Python. No one's data is kept in these."""
    prefixes = {"/", "/usr", sys.prefix, sys.base_prefix, *_prefixes(python)}
    paths = {Path(prefix, part) for prefix in prefixes for part in _PARTS_OF_A_PREFIX}
    paths |= {Path("/etc/ld.so.cache"), Path("/etc/alternatives"), _PACKAGE, *_user_packages()}
    if (engine := importlib.util.find_spec("pypokerengine")) and engine.origin:
        paths.add(Path(engine.origin).parent)
    return sorted(path for path in paths if path.exists() and paths.isdisjoint(path.parents))


def _prefixes(python: str) -> Iterator[str]:
    """Of an interpreter, and of each link on the way to the real one."""
    for path in (Path(python), Path(sys.executable)):
        yield str(path.resolve().parent.parent)
        yield str(path.parent.parent)
        while path.is_symlink():
            path = Path(os.path.normpath(path.parent / path.readlink()))
            yield str(path.parent.parent)


def _user_packages() -> list[Path]:
    return [Path(site.getusersitepackages())] if site.ENABLE_USER_SITE else []


def _compiled(bundle: Bundle) -> list[Path]:
    """This machine's compiled kernels, for a bot that may use them: it has no time to compile."""
    if not any(b"fourbet" in code for name, code in bundle.files.items() if name.endswith(".py")):
        return []
    from fourbet.jit import cache_folder  # and with it Numba

    example = cache_folder("fourbet.jit")
    return list(example.parent.glob("[0-9a-f]" * len(example.name)))


def _environment(python: str) -> dict[str, str]:
    if python != sys.executable:
        return _ENVIRONMENT
    search = os.pathsep.join(map(str, [*_user_packages(), _PACKAGE.parent]))
    return _ENVIRONMENT | {"PYTHONPATH": search}


def _orders(command: Sequence[str | Path], bundle: Bundle, folder: Path) -> dict[str, object]:
    """The arguments of `bootstrap.enter`."""
    import resource  # which Windows lacks

    compiled = [
        path.relative_to(cached.parent)
        for cached in _compiled(bundle)
        for path in cached.rglob("*")
        if path.is_file()
    ]
    return {
        "user": secrets.choice(_SPARE_USERS) if os.getuid() == 0 else None,
        "limits": {
            resource.RLIMIT_AS: MAX_MEMORY,
            resource.RLIMIT_NPROC: MAX_THREADS,
            resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
            resource.RLIMIT_FSIZE: MAX_SCRATCH,
            resource.RLIMIT_CORE: 0,
        },
        "files": {str(_HOME / name): content for name, content in bundle.files.items()},
        "links": {str(_CACHE / path): str(_COMPILED / path) for path in compiled},
        "folder": str(folder),
        "command": list(map(str, command)),
    }


@contextlib.contextmanager
def _holding(content: bytes) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as file:
        file.write(content)
        file.seek(0)
        yield file
