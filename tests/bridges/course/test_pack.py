"""`fourbet pack`"""

import io
import zipfile
from pathlib import Path

import pytest
from pypdf import PdfWriter

from fourbet.bridges.course import pack
from fourbet.bridges.course.checkup import Checkup

PLAYER = """
from pypokerengine.players import BasePokerPlayer
{top}
class Mine(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        return "fold"
def setup_ai():
    return Mine()
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def _no_drills(monkeypatch):
    monkeypatch.setattr(pack, "examine", lambda *given: Checkup(0, True, [], []))


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def write_pdf(name, pages):
    writer = PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(612, 792)
    writer.write(name)


def test_a_group_gets_the_handouts_form_and_hears_what_is_wrong(cli):
    write({"submission/custom_player.py": PLAYER.format(top=""), "submission/.venv/x.py": ""})
    write_pdf("report.pdf", 6)
    packed = cli("pack", "submission", "report.pdf", "--group", "07", "--seed", 1, "--json").json
    with zipfile.ZipFile("Poker07.zip") as outer:
        assert outer.namelist() == ["report.pdf", "code.zip"]
        assert outer.read("report.pdf") == Path("report.pdf").read_bytes()
        inner = zipfile.ZipFile(io.BytesIO(outer.read("code.zip")))
    assert inner.namelist() == ["Group07Player.py"]
    assert inner.read("Group07Player.py").decode() == PLAYER.format(top="")
    assert packed["entry"] == "code.zip/Group07Player.py:Mine"
    assert [breach[:22] for breach in packed["breaches"]] == ["report.pdf has 6 pages"]
    assert "folded-free-check" in [finding["kind"] for finding in packed["findings"]]


@pytest.mark.usefixtures("_no_drills")
def test_the_files_that_the_bot_needs_come_along_at_their_paths(cli):
    top = "import helper\nopen('submission/weights.json')"
    files = {"bot.py": PLAYER.format(top=top), "helper.py": "", "weights.json": "{}", "notes": ""}
    write({f"submission/{name}": text for name, text in files.items()})
    write_pdf("report.pdf", 4)
    plain = cli("pack", "submission/bot.py", "--json").json
    assert sorted(plain["holds"]) == [
        f"submission/{name}" for name in ("custom_player.py", "helper.py", "weights.json")
    ]
    for _ in range(2):  # the second time, the first zip and the report are in the folder
        grouped = cli("pack", ".", "report.pdf", "--group", 7, "--json").json
        assert grouped["entry"] == "code.zip/submission/Group7Player.py:Mine"
        assert len(grouped["holds"]) == 5 and grouped["breaches"] == plain["breaches"] == []


@pytest.mark.usefixtures("_no_drills")
def test_a_file_that_is_imported_by_its_name_keeps_it(cli):
    write({"team/mine.py": PLAYER.format(top=""), "team/train.py": "import mine"})
    run = cli("pack", "team")
    assert "submission/mine.py:Mine" in run.out and "not called custom_player.py" in run.out


@pytest.mark.usefixtures("_no_drills")
def test_a_hand_in_that_would_fail_is_not_written(cli):
    sibling = PLAYER.format(top="") + "class Other(Mine): pass"
    write({"good.py": sibling, "fake.pdf": "%PDF", "theirs.zip": "our only copy"})
    write({"needy.py": PLAYER.format(top="open('data' + '.txt')"), "data.txt": ""})
    for arguments, cause in (
        (("needy.py",), "data.txt"),
        (("good.py:Other",), "custom_player.py:Mine would play"),
        (("good.py", "fake.pdf"), "cannot be read as a PDF"),
        (("good.py", "lost.pdf"), "Cannot read lost.pdf"),
        (("good.py", "--group", 7), "report too"),
        (("good.py", "fake.pdf", "--group", "../7"), "number"),
        (("good.py", "--out", "theirs.zip"), "Move it"),
        (("equity",), "not a course bot"),
    ):
        assert cause in cli("pack", *arguments).refusal
    assert [path.read_text() for path in Path().glob("*.zip")] == ["our only copy"]
