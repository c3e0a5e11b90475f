"""The system calls that a sandboxed bot may not make, as a program for Linux's seccomp.

Namespaces hide the machine. This closes the ways round the limits: more processes, memory that
`RLIMIT_AS` does not count, anything that outlives a game, and gaming the clock.
"""

import errno
import struct

# By the name that `platform.machine()` gives: the kernel's own, and the column in _NUMBERS.
ARCHITECTURES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}

_NUMBERS = {
    # processes and namespaces
    "fork": (57, None),
    "vfork": (58, None),
    "unshare": (272, 97),
    "setns": (308, 268),
    # other processes, and the kernel's larger surfaces
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "socket": (41, 198),
    # memory outside the address space
    "memfd_create": (319, 279),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "vmsplice": (278, 75),
    # keyrings, which would carry the deals from one game to its duplicate
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # waiting for a core is not counted against a bot, so it must not choose to wait
    "setpriority": (141, 140),
    "sched_setscheduler": (144, 119),
    "sched_setattr": (314, 274),
    "sched_setaffinity": (203, 122),
}
_CLONE, _MMAP = (56, 220), (9, 222)
# From here up are io_uring, clone3, x32 and whatever is added. The C library does without them.
_FIRST_MODERN_CALL = 424
_CLONE_THREAD, _MAP_SHARED_ANONYMOUS = 0x10000, 0x21

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16  # offsets in struct seccomp_data
_ALLOW, _FAIL = 0x7FFF0000, 0x50000


def seccomp_program(machine: str) -> bytes:
    architecture, column = ARCHITECTURES[machine]
    allow = _step(_RETURN, _ALLOW)
    forbid, unknown = (_step(_RETURN, _FAIL | code) for code in (errno.EPERM, errno.ENOSYS))
    forbidden = [number for row in _NUMBERS.values() if (number := row[column]) is not None]
    return b"".join(
        [
            _step(_LOAD, _ARCHITECTURE),
            _step(_IF_EQUAL, architecture, skip_if_so=1) + unknown,
            _step(_LOAD, _NUMBER),
            _when(_IF_AT_LEAST, _FIRST_MODERN_CALL, unknown),
            *(_when(_IF_EQUAL, number, forbid) for number in forbidden),
            _when(_IF_EQUAL, _CLONE[column], _if_flags(0, _CLONE_THREAD, allow) + forbid),
            _when(_IF_EQUAL, _MMAP[column], _if_flags(3, _MAP_SHARED_ANONYMOUS, forbid) + allow),
            allow,
        ]
    )


def _if_flags(argument: int, flags: int, then: bytes) -> bytes:
    masked = _step(_LOAD, _ARGUMENTS + 8 * argument) + _step(_AND, flags)
    return masked + _when(_IF_EQUAL, flags, then)


def _when(test: int, value: int, then: bytes) -> bytes:
    return _step(test, value, skip_if_not=len(then) // 8) + then


def _step(code: int, value: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_so, skip_if_not, value)
