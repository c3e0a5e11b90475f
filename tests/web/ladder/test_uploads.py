import re
import zipfile

import pytest

from fourbet import MalformedError, Rules
from fourbet.arena.ladder import try_out
from fourbet.web.ladder import uploads
from fourbet.web.ladder.uploads import Upload, read_upload

BOT = "class Mine:\n    def act(self, view):\n        return 'c'\n"
PLAYER = "class CustomPlayer:\n    def declare_action(self, *told):\n        return 'call'\n"


@pytest.fixture
def read(course_on):
    def read_zip(files, **options):
        return read_upload(Upload("team.zip", course_on.zipped(files, **options)), sealed=True)

    return read_zip


@pytest.mark.parametrize(
    ("files", "file"),
    [
        (
            {"team/mine.py": BOT, "team/tools.py": "", "__MACOSX/team/._mine.py": BOT},
            "team/mine.py",
        ),
        ({"./bot.py": BOT, "old\\bot1.py": BOT}, "bot.py"),
        (
            {"submission/custom_player.py": PLAYER, "other.py": PLAYER},
            "submission/custom_player.py",
        ),
    ],
)
def test_the_bot_is_found_in_a_zip(read, files, file):
    assert read(files).factory.file == file


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        *(({"bot.py": BOT, name: ""}, "outside") for name in ("../x", "/x", "a\\..\\..\\x", "C:x")),
        ({"bot.py": BOT, "data": "", "data/more": ""}, "as a file and a folder"),
        ({"bot.py": BOT, "x" * 300: ""}, "a path of over"),
        ({"report.pdf": "%PDF"}, "no Python file"),
        ({"a.py": BOT, "b.py": BOT}, r"a\.py, b\.py\. Call its file bot\.py"),
    ],
)
def test_a_bad_zip_is_refused(read, files, cause):
    with pytest.raises(MalformedError, match=cause):
        read(files)


def test_a_zip_may_not_swell(read, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UNPACKED_BYTES", 2**20)
    monkeypatch.setattr(uploads, "MAX_FILES", 3)
    with pytest.raises(MalformedError, match="unpacks to over 1 MB"):
        read({"bot.py": BOT, "zeros": bytes(2**20)})
    with pytest.raises(MalformedError, match="over 3 files"):
        read(dict.fromkeys("abcd", ""))
    with pytest.raises(MalformedError, match="Deflate"):
        read({"bot.py": BOT}, method=zipfile.ZIP_BZIP2)


def test_a_zip_that_understates_its_size_is_refused(course_on):
    size = 100_000
    honest = course_on.zipped({"bot.py": bytes(size)})
    lying = honest.replace(size.to_bytes(4, "little"), (10).to_bytes(4, "little"))
    with pytest.raises(MalformedError, match="Cannot unpack"):
        read_upload(Upload("team.zip", lying), sealed=True)


def test_every_damaged_zip_is_read_or_refused(course_on):
    whole, refused = course_on.zipped({"bot.py": BOT}), 0
    for place in range(len(whole)):
        for damaged in (whole[:place], whole[:place] + b"\xff" + whole[place + 1 :]):
            try:
                assert read_upload(Upload("team.zip", damaged), sealed=True).factory.file
            except MalformedError:
                refused += 1
    assert refused > len(whole)


@pytest.mark.parametrize(
    "name", ["../bot.py", "a\\bot.py", "bot\n.py", "b" * 99 + ".py", "bot.rar"]
)
def test_a_bad_name_is_refused(name):
    with pytest.raises(MalformedError):
        read_upload(Upload(name, BOT.encode()), sealed=True)


def test_what_is_discarded_counts_towards_no_limit(read, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UNPACKED_BYTES", 2**20)
    venv = {f"team/.venv/lib/{number}.py": "" for number in range(10_001)}
    files = {"team/": "", "team/mine.py": BOT, "team/.venv/big.so": bytes(2**21), **venv}
    assert list(read(files).factory.bundle.files) == ["team/mine.py"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (PLAYER + "print 'old'", "looks like Python 2.*teacher"),
        (PLAYER + "import torchless", "torchless.*teacher"),
        (PLAYER + "def setup_ai(): open('weights.json')", r"line 4, in setup_ai.*weights\.json"),
        (PLAYER.replace("Custom", "A") + PLAYER.replace("Custom", "B"), "Add a setup_ai"),
        (BOT + BOT.replace("Mine", "Other"), "Keep only one"),
    ],
    ids=["Python 2", "library", "setup_ai", "two course bots", "two bots"],
)
def test_a_bot_that_cannot_start_gets_advice_that_a_student_can_follow(sandbox, code, words):
    bot = read_upload(Upload("mine.py", code.encode()), sealed=True)
    failure = try_out(bot, Rules.named("nus")).failure
    assert re.search(words, failure, re.DOTALL)
    assert not re.search(r"--python|Install|:(APlayer|Mine)|the path", failure)
