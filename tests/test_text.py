import csv
import io
import tracemalloc

import pytest

from fourbet.errors import MalformedError
from fourbet.text import decode, decode_stream, format_csv, printable, read_text

HAND = "Seat 1: {0} ($40 in chips)\nSeat 2: Bo ($40 in chips)\n{0}: posts small blind $1\n"
WESTERN = ["José", "Müller", "Françoise", "Bjørn", "Ann’s"]
RUSSIAN = ["Иван", "Мария", "Дмитрий", "Лёша"]
ANY = [*WESTERN, *RUSSIAN, "李雷", "★ПРО★", "😀", "Bo"]
NAMES = {"cp1252": WESTERN, "cp1251": RUSSIAN} | dict.fromkeys(
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"], ANY
)


@pytest.mark.parametrize("encoding", NAMES)
def test_a_name_comes_out_as_written_wherever_it_first_appears(encoding):
    for name in NAMES[encoding]:
        for before in (0, 8_183, 100_000):  # the second splits a character between two blocks
            text = (HAND.format("Ann") * 2_000)[:before] + HAND.format(name) * 3
            assert decode(text.encode(encoding)) == text


def test_a_byte_of_another_encoding_is_spelled_out():
    text = HAND.format("Иван") * 200
    assert decode(text.encode() + "José".encode("cp1252")) == text + "Jos\\xe9"


def test_memory_stays_flat():
    stream = io.BytesIO((HAND.format("Ann") * 100_000 + HAND.format("Иван")).encode("cp1251"))
    decode("é".encode("cp1252"))  # loads the library
    tracemalloc.start()
    names = sum(block.count("Ив") for block in decode_stream(stream))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (names, peak < 1_000_000) == (2, True)


def test_a_file_has_a_limit(tmp_path):
    (path := tmp_path / "mine").write_bytes(b"a\r\nb\r" * 300)
    assert read_text(path, 2048) == "a\nb\n" * 300
    with pytest.raises(MalformedError, match="over 1 KB"):
        read_text(path, 1024)


def test_text_stays_text():
    assert printable("a\x1b[2J\u202e\x9b\n李\udce9", "\n") == "a\\x1b[2J\\u202e\\x9b\n李\\udce9"
    (row,) = csv.reader(io.StringIO(format_csv([["=1+1", "\t@a", "a\x1b\r", -1.5]])))
    assert row == ["'=1+1", "'\\t@a", "a\\x1b\\r", "-1.5"]
