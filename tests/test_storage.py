import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file

from fourbet.errors import StoredFileError
from fourbet.storage import Format, Kind, replacing, require_apart, set_aside, write_text

TABLE = Format("table", 2)
ARRAYS = {
    "strided": np.arange(12, dtype=np.float32).reshape(3, 4).T,
    "scalar": np.array(7),
    "empty": np.zeros((0, 3), np.uint8),
}


@pytest.fixture(params=["json", "arrays"])
def stored(request, tmp_path):
    """A path, and a function that loads its content in a given format."""
    path = tmp_path / "new folder" / "file"
    if request.param == "json":
        TABLE.save_json(path, {"seed": 1})
        return path, lambda kind: kind.load_json(path)
    TABLE.save_arrays(path, {"seed": 1}, ARRAYS)
    return path, lambda kind: kind.load_arrays(path)[0]


def test_arrays_come_back_as_they_were(tmp_path):
    TABLE.save_arrays(tmp_path / "file", {1: (2, 3)}, ARRAYS)
    content, arrays = TABLE.load_arrays(tmp_path / "file")
    assert content == {"1": [2, 3]}
    for name, array in ARRAYS.items():
        np.testing.assert_array_equal(arrays[name], array, strict=True)


def test_kinds_and_versions(stored):
    _, load = stored
    assert load(TABLE) == load(Format("table", 3)) == {"seed": 1}
    with pytest.raises(StoredFileError, match=r"newer fourbet \(format 2.*Upgrade"):
        load(Format("table", 1))
    with pytest.raises(StoredFileError, match="not a fourbet net file: it holds a table"):
        load(Format("net", 2))


def test_a_file_cut_anywhere_is_damaged(stored):
    path, load = stored
    whole = path.read_bytes().rstrip(b"\n")
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(StoredFileError, match="damaged table file"):
            load(TABLE)


def test_no_flipped_bit_changes_what_is_read(stored):
    path, load = stored
    whole, accepted = path.read_bytes(), 0
    for place in range(len(whole)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        try:
            load(TABLE)
            accepted += 1
        except StoredFileError:
            pass
    assert accepted == 0


def test_missing_and_foreign_files(tmp_path):
    with pytest.raises(StoredFileError, match="There is no table file"):
        TABLE.load_json(tmp_path / "absent")
    save_file({"weights": np.zeros(3)}, tmp_path / "other")
    with pytest.raises(StoredFileError, match="not a fourbet table file"):
        TABLE.load_arrays(tmp_path / "other")
    (tmp_path / "other").write_text("[1, 2]")
    with pytest.raises(StoredFileError, match="not a fourbet table file"):
        TABLE.load_json(tmp_path / "other")


def test_an_interrupted_write_loses_nothing(stored):
    path, load = stored
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert load(TABLE) == {"seed": 1}
    assert list(path.parent.iterdir()) == [path]


def test_an_unwritable_place_is_named(stored):
    path, _ = stored
    for place in (path.parent, path / "inside a file"):
        with pytest.raises(StoredFileError, match="Cannot write"):
            TABLE.save_json(place, {})


@pytest.mark.skipif(sys.platform == "win32", reason="links need rights there")
def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "file")
    TABLE.save_json(tmp_path / "link", {"seed": 2})
    assert TABLE.load_json(tmp_path / "file") == {"seed": 2}


def test_an_earlier_version_is_migrated(stored):
    _, load = stored

    def migrate(old):
        return old._replace(content={"seeds": [old.content["seed"]], "was": old.version})

    assert load(Format("table", 3, migrate=migrate)) == {"seeds": [1], "was": 2}
    assert load(Format("table", 2, migrate=migrate)) == {"seed": 1}


def test_a_file_of_another_kind_is_never_replaced(stored, tmp_path):
    path, _ = stored
    (foreign := tmp_path / "settings.json").write_text('{"kind": "net", "tabs": 4}')
    net, sheet = Format("net", 1), Kind("sheet", rb"\Arank,")
    for victim in (path, foreign):
        before = victim.read_bytes()
        for write in (
            net.require_writable,
            lambda path: net.save_json(path, {}),
            lambda path: net.save_arrays(path, {}, ARRAYS),
            lambda path: write_text(path, sheet, "rank,bot"),
        ):
            with pytest.raises(StoredFileError, match=r"exists, and is no (net|sheet)"):
                write(victim)
        assert victim.read_bytes() == before


def test_an_empty_or_damaged_file_of_the_same_kind_is_replaced(stored):
    path, _ = stored
    path.chmod(0o640)
    for remains in (path.read_bytes()[:-20], b""):
        path.write_bytes(remains)
        TABLE.save_json(path, {"seed": 2})
        assert TABLE.load_json(path) == {"seed": 2}
    assert sys.platform == "win32" or path.stat().st_mode & 0o777 == 0o640


def test_an_input_is_known_under_another_name(tmp_path):
    (tmp_path / "hands").touch()
    (tmp_path / "link").hardlink_to(tmp_path / "hands")
    require_apart(tmp_path / "new", [tmp_path / "hands", tmp_path / "absent"])
    with pytest.raises(StoredFileError, match="one of the files to read"):
        require_apart(tmp_path / "link", [tmp_path / "absent", tmp_path / "hands"])


def test_files_set_aside_are_numbered(tmp_path):
    for text in ("", "first", "second"):
        (tmp_path / "mine.log").write_text(text)
        set_aside(tmp_path / "mine.log")
    kept = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert kept == {"mine.1.log": "first", "mine.2.log": "second"}


def test_two_kinds_of_checkpoint_share_a_stem(tmp_path):
    net = Format("net", 1)
    TABLE.save_json(TABLE.beside(tmp_path / "mine.bin", ".checkpoint"), {})
    net.save_json(second := net.beside(tmp_path / "mine.json", ".checkpoint"), {})
    assert second.name == "mine.json.checkpoint"
    (tmp_path / "mine.checkpoint").unlink()
    assert net.beside(tmp_path / "mine.json", ".checkpoint") == second


def test_a_killed_writers_draft_is_cleared_but_a_live_ones_is_not(tmp_path):
    script = (
        "import pathlib, sys; from fourbet.storage import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])) as draft: print(flush=True); input()"
    )
    command = [sys.executable, "-c", script, tmp_path / "large"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        TABLE.save_json(tmp_path / "other", {})
        assert len(list(tmp_path.iterdir())) == 2
        writer.kill()
    (tmp_path / ".other.0123abcd.part").touch()
    TABLE.save_json(tmp_path / "other", {})
    assert list(tmp_path.iterdir()) == [tmp_path / "other"]
