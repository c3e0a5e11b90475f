import pickle
import shutil
import zipfile

import pytest

from fourbet import FourbetError, Hand, Rules
from fourbet.bots.catalog import recipe_for
from fourbet.bots.hosting import bundle

STANDARD = Rules.named("standard")


def bot_source(name="Mine", action="'r'", top=""):
    return f"{top}\nclass {name}:\n    def act(self, view):\n        return {action}\n"


def first_action(bot):
    return recipe_for(bot).build(STANDARD, 0).act(Hand(STANDARD).view())


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    monkeypatch.syspath_prepend(".")


def test_a_bot_is_found_in_a_file_a_folder_or_a_zip(tmp_path):
    (tmp_path / "team").mkdir()
    (tmp_path / "team/player.py").write_text(bot_source(top="from . import tables"))
    (tmp_path / "team/tables.py").write_text("")
    (tmp_path / "team/notes.py").write_text("raise SystemExit")
    archive = shutil.make_archive(tmp_path / "team", "zip", tmp_path, "team")
    for bot in (tmp_path / "team/player.py", tmp_path / "team", archive, f"{archive}:Mine"):
        assert first_action(bot) == "r"


def test_one_of_several_classes_must_be_named(tmp_path):
    path = tmp_path / "two.py"
    path.write_text(bot_source("Bold") + bot_source("Meek", "'c'"))
    with pytest.raises(FourbetError, match="several bots: Bold, Meek"):
        first_action(path)
    assert first_action(f"{path}:Meek") == "c"


def test_a_base_class_is_not_taken_for_a_second_bot(tmp_path):
    path = tmp_path / "derived.py"
    path.write_text(bot_source("Base") + bot_source("Derived(Base)", "'c'"))
    assert first_action(path) == "c"


def test_a_recipe_travels_with_what_its_file_needs(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    (home / "travelling_helper.py").write_text(
        "import pathlib\nMOVE = pathlib.Path(__file__).with_name('move.txt').read_text()"
    )
    (home / "move.txt").write_text("c")
    (home / "diary.txt").write_text("private")
    (home / "bot.py").write_text(bot_source(action="MOVE", top="from travelling_helper import *"))
    packed = pickle.dumps(recipe_for(home / "bot.py"))
    shutil.rmtree(home)
    assert b"private" not in packed
    assert first_action(pickle.loads(packed)) == "c"


def test_a_constructor_gets_only_what_it_takes():
    class Seeded:
        def __init__(self, seed, parameters=None):
            self.given = seed, parameters

    recipe = recipe_for(Seeded)
    assert recipe.build(STANDARD, 7).given == (7, None)
    assert recipe.with_options(parameters={"a": 1}).build(STANDARD, 7).given == (7, {"a": 1})
    with pytest.raises(FourbetError, match="takes no `depth`"):
        recipe.with_options(depth=2).build(STANDARD, 7)


@pytest.mark.parametrize(
    ("bot", "content", "message"),
    [
        ("blueprnt", None, "Did you mean blueprint"),
        ("missing.py", None, "there is no file missing.py"),
        ("notes.txt", "", "is not a bot"),
        ("empty.py", "", "no class with a method act"),
        ("typo.py", "class A:\n  def act(self view): pass", "SyntaxError.*line 2"),
        ("needy.py", "\nimport no_such_module", "line 2: ModuleNotFoundError"),
        ("quits.py", "raise SystemExit(3)", "SystemExit"),
        ("named.py:Other", bot_source(), "has no class Other"),
        ("damaged.zip", "not a zip", "Cannot unpack"),
        ("damaged.safetensors", "not weights", "damaged blueprint"),
    ],
)
def test_a_bad_bot_is_explained(tmp_path, monkeypatch, bot, content, message):
    monkeypatch.chdir(tmp_path)
    if content is not None:
        (tmp_path / bot.partition(":")[0]).write_text(content)
    with pytest.raises(FourbetError, match=message):
        first_action(bot)


def test_a_zip_may_not_leave_its_folder_or_be_huge(tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "MAX_BYTES", 1000)
    for name, size, message in (
        ("../bot.py", 1, "outside it"),
        ("bot.py", 1001, "more than a bot"),
    ):
        with zipfile.ZipFile(tmp_path / "bot.zip", "w") as archive:
            archive.writestr(name, " " * size)
        with pytest.raises(FourbetError, match=message):
            recipe_for(tmp_path / "bot.zip")
