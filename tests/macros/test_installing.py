import subprocess
import sys

import duckdb
import pytest

import corrsql
from corrsql.measures import MEASURES
from corrsql.parameters import VERBS

NAMES = sorted(f"corrsql_{name}" for name in [*MEASURES, *VERBS, "adjusted"])


def macros_of(connection):
    return dict(
        connection.sql(
            "SELECT function_name, comment FROM duckdb_functions() WHERE NOT internal ORDER BY 1"
        ).fetchall()
    )


def test_every_macro_has_a_comment(sql):
    comments = macros_of(sql)
    assert list(comments) == NAMES
    assert "min_confidence := 0" in comments["corrsql_rules"]
    assert comments["corrsql_lift"].startswith(MEASURES["lift"].description)


def test_installing_again_upgrades_and_uninstalling_leaves_the_rest(db, connection):
    connection.execute(
        """CREATE MACRO corrsql_mine(x) AS x;
           CREATE TABLE corrsql_rules AS SELECT 1 AS kept;
           CREATE MACRO corrsql_lift(x) AS x;
           COMMENT ON MACRO corrsql_lift IS 'Installed by corrsql 0.0.1.';
           CREATE MACRO corrsql_retired() AS TABLE SELECT 1;
           COMMENT ON MACRO TABLE corrsql_retired IS 'Installed by corrsql 0.0.1.'"""
    )
    assert sorted(db.install()) == NAMES
    assert list(macros_of(connection)) == sorted([*NAMES, "corrsql_mine"])
    assert connection.sql("SELECT corrsql_lift(2, 2, 2, 10)").fetchall() == [(5,)]
    assert db.uninstall() == NAMES
    assert list(macros_of(connection)) == ["corrsql_mine"]
    assert connection.sql("FROM corrsql_rules").fetchall() == [(1,)]


def test_a_users_own_macro_is_never_replaced(db, connection):
    connection.execute(
        """CREATE MACRO corrsql_lift(x) AS x;
           CREATE MACRO corrsql_phi(x) AS x;
           COMMENT ON MACRO corrsql_phi IS 'Installed by corrsql 0.0.1.'"""
    )
    with pytest.raises(corrsql.InputError, match="'corrsql_lift' that corrsql did not install"):
        db.install()
    assert list(macros_of(connection)) == ["corrsql_lift", "corrsql_phi"]


def test_a_read_only_database_is_refused(tmp_path):
    corrsql.connect(tmp_path / "shop.duckdb").close()
    with (
        corrsql.connect(tmp_path / "shop.duckdb", read_only=True) as db,
        pytest.raises(corrsql.InputError, match="read-only"),
    ):
        db.install()


def command(folder, *words):
    return subprocess.run(
        [sys.executable, "-m", "corrsql", "install", *words],
        cwd=folder,
        capture_output=True,
        text=True,
    )


def test_the_command_makes_the_file_and_empties_it(tmp_path):
    assert command(tmp_path, "new.duckdb", "--uninstall").returncode == 2
    assert f"Installed {len(NAMES)} macros" in command(tmp_path, "new.duckdb").stderr
    assert f"Removed {len(NAMES)} macros" in command(tmp_path, "new.duckdb", "--uninstall").stderr
    with duckdb.connect(tmp_path / "new.duckdb") as connection:
        assert macros_of(connection) == {}


def test_the_printed_scripts_install_and_remove(tmp_path, connection):
    connection.execute(command(tmp_path, "untouched.duckdb", "--print").stdout)
    assert list(macros_of(connection)) == NAMES
    connection.execute(command(tmp_path, "--print", "--uninstall").stdout)
    assert macros_of(connection) == {}
    assert list(tmp_path.iterdir()) == []
