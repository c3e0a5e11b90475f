"""The program in which a course bot runs. Standard library only; Python 2.7 and 3.

Each line in is a JSON request, and gets one line out. The first request says what to load. The
others are [callback, arguments, seconds allowed]. It is run by path, with the id of the dealer's
process as its argument.
"""

# ruff: noqa: PTH119, PTH122, PTH123, UP024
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
ARGUMENT_COUNTS = {
    "receive_game_start_message": 1,
    "receive_round_start_message": 3,
    "receive_street_start_message": 2,
    "receive_game_update_message": 2,
    "receive_round_result_message": 3,
}
TRACEBACK_CHARACTERS = 4000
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
    player, notes = build(module, class_name)
    if parameters is not None:
        player = type(player)(parameters=parameters)
    declared = getattr(player, "PARAMETERS", None)
    return player, {
        "idle": [name for name in ARGUMENT_COUNTS if does_nothing(player, name)],
        "parameters": json.loads(json.dumps(declared, default=repr)),
        "notes": notes,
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
    """The player, and what would have kept the course from building it."""
    if class_name:
        return getattr(module, class_name)(), []
    if not hasattr(module, "setup_ai"):
        return players_class(module)(), ["There is no setup_ai()."]
    try:
        player = module.setup_ai()
    except (Exception, SystemExit):
        return players_class(module)(), ["setup_ai() fails:\n" + bots_traceback()]
    if isinstance(player, type) or not hasattr(player, "declare_action"):
        return players_class(module)(), ["setup_ai() returns " + shorten(player) + ", no player."]
    return player, []


def players_class(module):
    """The file's own player: the one named as the course asks, or else the last."""
    classes = [
        value
        for value in vars(module).values()
        if hasattr(value, "declare_action")
        and hasattr(value, "__bases__")
        and value.__module__ == module.__name__
    ]
    if not classes:
        raise ImportError(module.__name__ + " defines no class with a declare_action().")
    names = ("customplayer", module.__name__.split(".")[-1].replace("_", "").lower())

    def promise(player):
        is_base = any(other is not player and issubclass(other, player) for other in classes)
        code = getattr(player.declare_action, "__code__", None)
        return player.__name__.lower() in names, not is_base, code.co_firstlineno if code else 0

    return max(classes, key=promise)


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
    text = "".join(lines)[-TRACEBACK_CHARACTERS:].rstrip()
    return text.decode("utf-8", "replace") if str is bytes else text


def shorten(value):
    return repr(value)[:80]


if __name__ == "__main__":
    main()
