import json
import os
import signal
import sys
from itertools import count

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netpathid import InputError, Results, load_results
from netpathid.io.destination import destination
from netpathid.io.staging import files_below
from netpathid.io.store import FORMAT_VERSION, write_table
from netpathid.model.tables.study import AUDIT, NOTES, SAMPLES

MANIFEST = {"format_version": FORMAT_VERSION, "study": {}}


def results_with(*names):
    rows = [("c", name, True, "", "segments", name) for name in names]
    return Results({"samples": SAMPLES.from_rows((*row, False, None) for row in rows)}, MANIFEST)


def save_results(results, folder):
    results.save(folder, report=False)


def check_destination(folder, inputs=()):
    with destination(folder, inputs):
        pass


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@given(
    names=st.lists(st.text() | st.sampled_from(["NA", "001", "true", '"a', "a\tb", "a\nb", "=1"]), max_size=4)
)
def test_any_text_survives_saving(tmp_path_factory, names):
    folder = tmp_path_factory.mktemp("out")
    save_results(results_with(*names), folder)
    pd.testing.assert_frame_equal(load_results(folder).samples, results_with(*names).samples)


def test_tables_are_plain_text(tmp_path):
    save_results(results_with("s"), tmp_path)
    assert (tmp_path / "samples.tsv").read_text().splitlines()[1] == "c\ts\ttrue\t\tsegments\ts\tfalse\t"


def test_a_long_detail_is_compressed_and_leaves_no_twin_as_it_grows_or_shrinks(tmp_path):
    save_results(Results({"notes": NOTES.from_rows()}, MANIFEST), tmp_path)
    for length, name in ((50_000, "notes.tsv.gz"), (1, "notes.tsv")):
        notes = NOTES.from_rows([("note", "c", "word " * 10)] * length)
        with destination(tmp_path) as place:
            place.update(Results({"notes": notes}, MANIFEST), ["notes"], (), ())
        assert files_below(tmp_path) == [f"details/{name}", "manifest.json"]
        pd.testing.assert_frame_equal(load_results(tmp_path).notes, notes)


def test_a_new_run_replaces_earlier_tables_and_keeps_the_users_files(tmp_path):
    save_results(results_with("s"), tmp_path)
    (tmp_path / "thoughts.txt").write_text("mine")
    save_results(Results({"audit": AUDIT.from_rows()}, MANIFEST), tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["audit.tsv", "manifest.json", "thoughts.txt"]


def test_a_users_file_with_a_tables_name_is_never_overwritten(tmp_path):
    save_results(results_with("s"), tmp_path)
    (tmp_path / "audit.tsv").write_text("mine")
    with pytest.raises(InputError, match="not from an earlier run"):
        save_results(Results({"audit": AUDIT.from_rows()}, MANIFEST), tmp_path)
    assert (tmp_path / "audit.tsv").read_text() == "mine"


@pytest.mark.parametrize("name", ["thesis.docx", "manifest.json"])
def test_another_folder_or_file_is_refused(tmp_path, name):
    (tmp_path / name).write_text("{}")
    for place in (tmp_path, tmp_path / name):
        with pytest.raises(InputError, match="not a netpathid results folder"):
            check_destination(place)


def test_results_that_a_run_reads_are_not_replaced(tmp_path):
    save_results(results_with("s"), tmp_path)
    for source in (tmp_path, tmp_path / "samples.tsv"):
        with pytest.raises(InputError, match="are an input"):
            check_destination(tmp_path, [source])


def test_a_manifest_cannot_remove_files_outside_its_folder(tmp_path):
    outside, folder = tmp_path / "precious", tmp_path / "out"
    outside.write_text("mine")
    save_results(results_with("s"), folder)
    edit_manifest(folder, files=["samples.tsv", "../precious", str(outside)])
    save_results(results_with("t"), folder)
    assert outside.read_text() == "mine"


def test_a_later_format_and_a_damaged_table_are_clear_errors(tmp_path):
    save_results(results_with("s"), tmp_path)
    (tmp_path / "samples.tsv").write_text("cohort\nc\n")
    with pytest.raises(InputError, match=r"samples\.tsv.*was changed"):
        load_results(tmp_path)
    edit_manifest(tmp_path, format_version=FORMAT_VERSION + 1)
    with pytest.raises(InputError, match="Upgrade"):
        load_results(tmp_path)


def test_edited_files_are_kept_and_the_user_is_told_where(tmp_path, caplog):
    for number in ("1", "2"):
        save_results(results_with("s"), tmp_path)
        (tmp_path / "samples.tsv").write_text(f"edit {number}")
        # The first is overwritten, and the second would be deleted.
        save_results(results_with("t") if number == "1" else Results({}, MANIFEST), tmp_path)
        assert f"{tmp_path / 'kept' / number}: samples.tsv" in caplog.text
    assert [path.read_text() for path in sorted(tmp_path.glob("kept/*/samples.tsv"))] == ["edit 1", "edit 2"]


def test_files_as_they_were_written_are_not_kept(tmp_path, caplog):
    for name in "st":
        save_results(results_with(name), tmp_path)
    assert not (tmp_path / "kept").exists() and not caplog.text


def test_an_edit_is_still_known_after_another_part_of_the_folder_is_rewritten(tmp_path):
    save_results(results_with("s"), tmp_path)
    (table := tmp_path / "samples.tsv").write_text(edited := table.read_text().replace("segments", "mine"))
    with destination(tmp_path) as place:
        place.update(load_results(tmp_path), (), (), outdated=["figures"])
    assert table.read_text() == edited
    save_results(results_with("t"), tmp_path)
    assert (tmp_path / "kept/1/samples.tsv").read_text() == edited


def test_a_second_command_on_a_folder_is_refused_but_may_read_it(tmp_path):
    save_results(results_with("old"), tmp_path)
    with destination(tmp_path) as first:
        with pytest.raises(InputError, match="another netpathid command"):
            save_results(results_with("second"), tmp_path)
        assert load_results(tmp_path).samples["sample"].tolist() == ["old"]
        first.save(results_with("first"))
    assert load_results(tmp_path).samples["sample"].tolist() == ["first"]


def write_figure(name):
    def write(folder):
        (folder / "figures").mkdir()
        (folder / "figures" / name).write_text(name)

    return write


def save_and_stop(folder, step, stop):
    """In a child process: save, but `stop` at this change to the file system and at all later ones."""
    calls = count()

    def hook(event, arguments):
        changes = event in {"os.rename", "os.remove", "os.mkdir", "os.rmdir"}
        if (changes or (event == "open" and "w" in str(arguments[1]))) and next(calls) >= step:
            stop()

    sys.addaudithook(hook)
    save_results(Results(results_with("new"), MANIFEST, [write_figure("new")]), folder)


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
@pytest.mark.parametrize(
    "stop", [lambda: os.kill(os.getpid(), signal.SIGKILL), interrupt], ids=["kill", "interrupts"]
)
def test_a_stop_at_any_step_of_saving_leaves_the_old_or_the_new_results_whole(tmp_path, stop):
    seen = set()
    for step in count():
        folder = tmp_path / str(step)
        save_results(Results(results_with("old"), MANIFEST, [write_figure("old")]), folder)
        (folder / "figures" / "old").write_text("edited")
        (folder / "mine").write_text("mine")
        if not (child := os.fork()):
            try:
                save_and_stop(folder, step, stop)
                os._exit(0)
            finally:
                os._exit(1)
        finished = os.waitpid(child, 0)[1] == 0
        (name,) = load_results(folder).samples["sample"]
        seen.add(name)
        edited = "figures/old" if name == "old" else "kept/1/figures/old"
        assert set(files_below(folder)) == {"manifest.json", "samples.tsv", "mine", f"figures/{name}", edited}
        assert (folder / edited).read_text() == "edited" and not (folder / ".netpathid").exists()
        if finished:
            break
    assert seen == {"old", "new"} and step > 10


def test_a_table_that_was_joined_to_an_empty_one_is_written_as_it_is(tmp_path):
    table = pd.DataFrame({"gene": ["SMARCB1"], "kind": ["loss"]})
    write_table(pd.concat([table[:0], table]), tmp_path / "table.tsv")
    assert (tmp_path / "table.tsv").read_bytes() == b"gene\tkind\nSMARCB1\tloss\n"
    write_table(table[:0], tmp_path / "table.tsv")
    assert (tmp_path / "table.tsv").read_bytes() == b"gene\tkind\n"
