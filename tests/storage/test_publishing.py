import duckdb
import pytest
from pandas.testing import assert_frame_equal

import corrsql
from corrsql import InputError
from tests.made import checked_rules, made
from tests.storage.processes import holding


@pytest.fixture
def saved(db, connection):
    connection.execute("CREATE TABLE private AS SELECT 1")
    checked_rules(db).save("weekly")
    return db


def test_a_file_holds_the_saved_results_and_nothing_else(saved, tmp_path):
    assert saved.publish(tmp_path / "out.duckdb") == ["weekly"]
    assert [file.name for file in tmp_path.iterdir()] == ["out.duckdb"]
    with duckdb.connect(tmp_path / "out.duckdb", read_only=True) as copy:
        names = [name for (name,) in copy.sql("SHOW TABLES").fetchall()]
        assert names == ["corrsql_runs", "weekly", "weekly_items", "weekly_strata"]
        tags = copy.sql("SELECT tags FROM duckdb_databases() WHERE database_name = 'out'")
        assert tags.fetchall()[0][0]["storage_version"].startswith("v1.")
        comment = copy.sql("SELECT comment FROM duckdb_columns() WHERE column_name = 'verdict'")
        assert "reverses" in comment.fetchall()[0][0]
        assert_frame_equal(corrsql.connect(copy).result("weekly").df(), saved.result("weekly").df())


def test_a_file_is_replaced_while_a_dashboard_reads_it(saved, tmp_path):
    target = tmp_path / "out.duckdb"
    saved.publish(target)
    made(saved, "SELECT 1 AS a").save("later")
    with holding(target, read_only=True):
        saved.publish(target)
    with corrsql.connect(target, read_only=True) as copy:
        assert len(copy.result("later")) == 1


def test_a_file_open_for_writing_names_its_holder(saved, tmp_path):
    target = tmp_path / "out.duckdb"
    saved.publish(target)
    with holding(target) as pid, pytest.raises(InputError, match=rf"PID {pid}\).*read-only"):
        saved.publish(target)


def test_a_folder_has_a_parquet_file_for_each_table(saved, connection, tmp_path):
    target = tmp_path / "out"
    target.mkdir()
    saved.publish(target)
    assert len(duckdb.read_parquet(str(target / "weekly_strata.parquet"))) == 120
    made(saved, "SELECT 1 AS a").save("weekly", replace=True)
    made(saved, "SELECT 2 AS a").save("../up")
    saved.publish(target)
    assert [file.name for file in tmp_path.iterdir()] == ["out"]
    files = sorted(file.name for file in target.glob("*.parquet"))
    assert files == ["%2E.%2Fup.parquet", "corrsql_runs.parquet", "weekly.parquet"]
    assert duckdb.read_parquet(str(target / "weekly.parquet")).fetchall() == [(1,)]


def test_a_folder_is_replaced_where_two_cannot_be_swapped(saved, tmp_path, monkeypatch):
    monkeypatch.setattr("corrsql.storage.files._exchanged", lambda *_: False)
    saved.publish(tmp_path / "out")
    made(saved, "SELECT 1 AS a").save("later")
    saved.publish(tmp_path / "out")
    assert [file.name for file in tmp_path.iterdir()] == ["out"]
    assert (tmp_path / "out" / "later.parquet").exists()


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def another_working_file(db, folder):
    with corrsql.connect(folder / "work.duckdb") as other:
        made(other, "SELECT 1 AS a").save("theirs")
    return folder / "work.duckdb"


def a_copy_with_a_view_added(db, folder):
    db.publish(folder / "out.duckdb")
    with duckdb.connect(folder / "out.duckdb") as copy:
        copy.execute("CREATE VIEW best AS FROM weekly LIMIT 1")
    return folder / "out.duckdb"


def a_copy_with_a_file_added(db, folder):
    db.publish(folder / "out")
    (folder / "out" / "mine.parquet").write_text("mine")
    return folder / "out"


def a_folder_of_theirs(db, folder):
    (folder / "weekly.parquet").write_text("mine")
    return folder


def no_database(db, folder):
    (folder / "notes.db").write_text("mine")
    return folder / "notes.db"


def no_folder(db, folder):
    (folder / "notes").write_text("mine")
    return folder / "notes"


@pytest.mark.parametrize(
    "make",
    [
        another_working_file,
        a_copy_with_a_view_added,
        a_copy_with_a_file_added,
        a_folder_of_theirs,
        no_database,
        no_folder,
    ],
)
def test_what_publish_did_not_make_is_left_alone(saved, tmp_path, make):
    target = make(saved, tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="will not be replaced"):
        saved.publish(target)
    assert contents(tmp_path) == before


def test_a_database_is_not_published_over_itself(tmp_path):
    with corrsql.connect(tmp_path / "shop.duckdb") as db:
        made(db, "SELECT 1 AS a").save("kept")
        with pytest.raises(InputError, match="another file"):
            db.publish(tmp_path / "shop.duckdb")


@pytest.mark.parametrize("name", ["out", "out.duckdb"])
def test_there_must_be_something_to_publish(db, tmp_path, name):
    with pytest.raises(InputError, match="no saved results"):
        db.publish(tmp_path / name)
    assert [file.name for file in tmp_path.iterdir()] == []
