import sqlite3
from contextlib import closing

import duckdb
import pytest

import corrsql
from corrsql import InputError
from tests.storage.processes import holding


@pytest.fixture
def file(tmp_path):
    corrsql.connect(tmp_path / "shop.db").close()
    return tmp_path / "shop.db"


@pytest.mark.parametrize(("they_read", "we_read"), [(True, False), (False, True)])
def test_a_locked_file_names_the_holder_and_the_way_out(file, they_read, we_read):
    with holding(file, read_only=they_read) as pid, pytest.raises(InputError) as raised:
        corrsql.connect(file, read_only=we_read)
    assert f"(PID {pid})" in str(raised.value)
    assert "corrsql publish" in str(raised.value)


def test_a_file_open_in_this_program_is_shared_or_explained(file):
    with duckdb.connect(file):
        corrsql.connect(file).close()
        with pytest.raises(InputError, match="pass it to connect"):
            corrsql.connect(file, read_only=True)


@pytest.mark.parametrize("read_only", [True, False])
@pytest.mark.parametrize("name", ["sales.csv", "notes.duckdb"])
def test_a_file_of_data_is_no_database(tmp_path, name, read_only):
    (tmp_path / name).write_text("basket,item\n1,a\n")
    with pytest.raises(InputError, match="not a DuckDB database"):
        corrsql.connect(tmp_path / name, read_only=read_only)


def test_reading_creates_no_file(tmp_path):
    with pytest.raises(InputError, match="no database file"):
        corrsql.connect(tmp_path / "shop.duckdb", read_only=True)
    assert not list(tmp_path.iterdir())


def limits(connection):
    names = ("threads", "memory_limit", "autoinstall_known_extensions")
    return [connection.sql(f"SELECT current_setting('{name}')").fetchall()[0][0] for name in names]


@pytest.mark.parametrize("own", ["SELECT 1", "SET memory_limit = '1GB'; SET threads = 5"])
@pytest.mark.parametrize("first_to_close", [0, 1])
def test_limits_are_put_back_for_the_programs_other_connections(file, own, first_to_close):
    with duckdb.connect(file) as connection:
        connection.execute(own).fetchall()
        before, threads = limits(connection), [3, 4]
        opened = [corrsql.connect(file, threads=n, memory_limit=f"{n}00MB") for n in threads]
        opened.pop(first_to_close).close()
        assert limits(connection)[0] == threads[1 - first_to_close]
        opened.pop().close()
        assert limits(connection) == before


def test_a_named_database_in_memory_is_shared_and_makes_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with duckdb.connect(":memory:shop") as own, corrsql.connect(":memory:shop") as db:
        db.baskets([["tea"]] * 3).itemsets().save("weekly")
        assert own.sql("SELECT count FROM weekly").fetchall() == [(3,)]
    assert not list(tmp_path.iterdir())


def test_a_sqlite_file_is_refused_before_an_extension_could_be_fetched(tmp_path, monkeypatch):
    with closing(sqlite3.connect(tmp_path / "x.duckdb")) as other:
        other.execute("CREATE TABLE t (a)")
    connect = duckdb.connect

    def offline(*arguments, config=None, **options):
        assert config and config["autoinstall_known_extensions"] is False
        return connect(*arguments, config=config, **options)

    monkeypatch.setattr(duckdb, "connect", offline)
    with pytest.raises(InputError, match="not a DuckDB database"):
        corrsql.connect(tmp_path / "x.duckdb")
