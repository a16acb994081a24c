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
