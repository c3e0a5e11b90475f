"""The program in which a course bot runs. Standard library only; Python 2.7 and 3.

Each line in is a JSON request, and gets one line out. The first request says what to load. The
others are [callback, arguments, seconds allowed]. It is run by path, with the id of the dealer's
process as its argument.
"""

# ruff: noqa: PTH119, PTH120, PTH122, PTH123, UP024
# mypy: ignore-errors

import importlib
import json
import os
import signal
import sys
import threading
import time
import traceback
import types

import child

ACTIONS = ("fold", "call", "raise")
GAME_START = "receive_game_start_message"
ARGUMENT_COUNTS = {
    GAME_START: 1,
    "receive_round_start_message": 3,
    "receive_street_start_message": 2,
    "receive_game_update_message": 2,
    "receive_round_result_message": 3,
}
KIT_CLASSES = ("RandomPlayer", "RaisedPlayer")
TRACEBACK_CHARACTERS = 4000
VERSION = sys.version.split()[0]
now = getattr(time, "perf_counter", time.time)
interrupt_main = __import__("thread" if str is bytes else "_thread").interrupt_main


class OutOfTime(AssertionError):
    """The engines' own time-out is an AssertionError too, which bots may count on."""


class Alarm:
    """Interrupts a call when its time is up, by a thread where there is no timer signal."""

    timer = None

    def __init__(self, seconds):
        self.seconds = seconds
        self.started, self.queued = now(), seconds_queued()

    def seconds_left(self):
        left = self.seconds - (now() - self.started)
        return left if left > 0 else left + seconds_queued() - self.queued

    def ring(self, number, frame):
        left = self.seconds_left()
        if left <= 0:
            raise OutOfTime("the time was up here")
        self.set(max(left, 0.001), self.ring)

    def set(self, seconds, handler):
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGALRM, handler)
            signal.setitimer(signal.ITIMER_REAL, seconds)
            return
        signal.signal(signal.SIGINT, handler)
        if self.timer:
            self.timer.cancel()
        if seconds:
            self.timer = threading.Timer(seconds, interrupt_main)
            self.timer.start()

    def __enter__(self):
        self.set(self.seconds, self.ring)
        return self

    def __exit__(self, *error):
        self.set(0, lambda number, frame: None)


def seconds_queued():
    """How long this process has waited for a core, which is no fault of the bot's."""
    try:
        with open("/proc/self/schedstat", "rb") as statistics:
            return int(statistics.read().split()[1]) / 1e9
    except EnvironmentError:
        return 0.0


def main():
    del sys.modules["child"]  # the bot may have a module of that name
    pipes = child.take_pipes()
    child.keep_from_forks(pipes)
    child.end_with(int(sys.argv[1]))
    requests, replies = os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb")
    player = None
    for line in iter(requests.readline, b""):
        request = native(json.loads(line.decode("ascii")))
        try:
            if player is None:
                player, reply = load(**request)
            else:
                reply = call(player, *request)
        except BaseException as error:
            reply = {"late" if isinstance(error, OutOfTime) else "error": bots_traceback()}
            if player is None:
                reply = load_failure(error)
        replies.write(json.dumps(reply).encode("ascii") + b"\n")
        replies.flush()


def native(value):
    """Python 2 reads JSON text as `unicode`, where the engines pass `str`."""
    if str is not bytes:
        return value
    if isinstance(value, dict):
        return {native(key): native(item) for key, item in value.items()}
    if isinstance(value, list):
        return [native(item) for item in value]
    return value.encode("utf-8") if isinstance(value, type(b"".decode())) else value


def load(paths, file, package, class_name, spare_engine, parameters, seed):
    sys.path[:1] = paths
    sys.argv = [file]
    import_engine(spare_engine)
    child.seed_chance(seed)
    module = import_bot(file, package)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed)
    player, setup_note = build(module, class_name)
    if parameters is not None:
        player = type(player)(parameters=parameters)
    declared = getattr(player, "PARAMETERS", None)
    return player, {
        "idle": [name for name in ARGUMENT_COUNTS if does_nothing(player, name)],
        "parameters": json.loads(json.dumps(declared, default=repr)),
        "setup_note": setup_note,
        "class": player.__class__.__name__,
        "version": VERSION,
    }


def load_failure(error):
    cause = traceback.format_exception_only(type(error), error)[-1]
    return {
        "error": bots_traceback(),
        "cause": as_text(" ".join(cause.split())[:300]),
        "in_setup": getattr(error, "in_setup", False),
        "classes": getattr(error, "classes", None),
        "version": VERSION,
    }


def import_engine(spare_engine):
    """Prefer the copy beside the bot. Take nothing else from the folder of the spare one."""
    try:
        importlib.import_module("pypokerengine")
    except ImportError:
        if spare_engine:
            sys.path.append(spare_engine)
            importlib.import_module("pypokerengine")
            sys.path.pop()


def import_bot(path, package):
    """Run the file as a module. Its name may be one that `import` would not take."""
    name = os.path.splitext(os.path.basename(path))[0]
    if package and "." in package:  # such as code.zip
        package = package.replace(".", "_")
        sys.modules[package] = types.ModuleType(package)
        sys.modules[package].__path__ = [os.path.dirname(path)]
    module = types.ModuleType(package + "." + name if package else name)
    module.__file__, module.__package__ = path, package
    if package:
        importlib.import_module(package)
    sys.modules[module.__name__] = module
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    exec(code, vars(module))
    return module


def build(module, class_name):
    """The player, and what would have kept the course from building it, if anything."""
    if class_name:
        return getattr(module, class_name)(), None
    if not hasattr(module, "setup_ai"):
        return players_class(module)(), "There is no setup_ai()."
    try:
        player = module.setup_ai()
    except BaseException as error:
        names = getattr(getattr(module.setup_ai, "__code__", None), "co_names", ())
        if not (isinstance(error, NameError) and len(names) == 1 and names[0] not in vars(module)):
            error.in_setup = True  # its class might build, but without what setup_ai() gives it
            raise
        # The starter kit's own slip: it does nothing but name a class that is not there.
        note = "setup_ai() fails:\n" + bots_traceback()
        return players_class(module)(), note
    if isinstance(player, type) or not hasattr(player, "declare_action"):
        return players_class(module)(), "setup_ai() returns " + shorten(player) + ", no player."
    if player.__class__.__name__ in KIT_CLASSES and player.__module__ != module.__name__:
        return player, "setup_ai() returns the starter kit's " + player.__class__.__name__ + "."
    return player, None


def players_class(module):
    """The file's own player. Base classes, unfinished ones and the starter kit's are set aside."""
    defined = {
        value
        for value in vars(module).values()
        if hasattr(value, "__bases__")
        and hasattr(value, "declare_action")
        and value.__module__ == module.__name__
    }
    if not defined:
        raise ImportError(module.__name__ + " defines no class with a declare_action().")
    names = ("customplayer", module.__name__.split(".")[-1].replace("_", "").lower())
    classes = list(defined)
    for holds in (
        lambda player: player.__name__.lower() in names,
        lambda player: not any(issubclass(other, player) for other in defined - {player}),
        lambda player: all(overrides(player, name) for name in ("declare_action", GAME_START)),
        lambda player: player.__name__ not in KIT_CLASSES,
    ):
        classes = list(filter(holds, classes)) or classes
    if len(classes) > 1:
        error = ImportError("several bots")
        error.classes = sorted(player.__name__ for player in classes)
        raise error
    return classes[0]


def overrides(player, method):
    owner = getattr(getattr(player, method, None), "__module__", None)
    return owner is not None and not owner.startswith("pypokerengine")


def does_nothing(player, callback):
    """Most callbacks are a bare `pass`, and sparing them makes a match far faster."""

    def bare(self):
        pass

    code = getattr(getattr(player, callback, None), "__code__", None)
    return (
        code is not None
        and code.co_code == bare.__code__.co_code
        and code.co_argcount == 1 + ARGUMENT_COUNTS[callback]
    )


def call(player, callback, arguments, seconds):
    if callback == "set_uuid" and not hasattr(player, callback):
        player.uuid = arguments[0]
        return {}
    with Alarm(seconds) as alarm:
        returned = getattr(player, callback)(*arguments)
    if alarm.seconds_left() < 0:
        return {"late": ""}
    if callback != "declare_action":
        return {}
    for action in ACTIONS:
        if returned == action:  # as the engines compare, so that numpy.str_ passes
            return {"action": action}
    return {"returned": shorten(returned)}


def bots_traceback():
    kind, error, trace = sys.exc_info()
    ours = main.__code__.co_filename
    frames = [
        frame
        for frame in traceback.extract_tb(trace)
        if frame[0] != ours and "importlib" not in frame[0]
    ]
    lines = traceback.format_list(frames) + traceback.format_exception_only(kind, error)
    return as_text("".join(lines)[-TRACEBACK_CHARACTERS:].rstrip())


def as_text(text):
    return text.decode("utf-8", "replace") if isinstance(text, bytes) else text


def shorten(value):
    return repr(value)[:80]


if __name__ == "__main__":
    main()
