import os
import stat

import pytest

from service.config.files import replacing


def refuse():
    raise OSError("the disk is full")


def test_a_file_is_the_old_one_until_the_new_one_is_whole(tmp_path):
    (file := tmp_path / "a.txt").write_text("old")
    file.chmod(0o640)
    os.utime(file, (1, 1))
    (link := tmp_path / "link.txt").symlink_to(file)

    with replacing(link) as draft:
        draft.write_text("new")
        assert file.read_text() == "old"

    assert (file.read_text(), stat.S_IMODE(file.stat().st_mode)) == ("new", 0o640)
    assert file.stat().st_mtime != 1
    assert link.is_symlink()
    assert sorted(tmp_path.iterdir()) == [file, link]


@pytest.mark.parametrize("steps", [(refuse, list), (list, refuse)], ids=["writing", "last check"])
def test_a_fault_leaves_the_old_file_and_no_draft(tmp_path, steps):
    (file := tmp_path / "a.txt").write_text("old")
    go_on_writing, last_check = steps

    with pytest.raises(OSError, match="disk is full"), replacing(file, last_check) as draft:
        draft.write_text("half")
        go_on_writing()

    assert (file.read_text(), list(tmp_path.iterdir())) == ("old", [file])


def test_a_new_file_has_the_usual_permissions(tmp_path):
    (usual := tmp_path / "usual").touch()

    with replacing(tmp_path / "new") as draft:
        draft.touch()

    assert (tmp_path / "new").stat().st_mode == usual.stat().st_mode


def test_a_pipe_or_device_is_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")

    with pytest.raises(OSError, match="not a regular file"), replacing(pipe) as draft:
        draft.touch()

    assert pipe.is_fifo()
