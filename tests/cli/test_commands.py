import csv
import inspect
import io
import json
import os
import signal
import subprocess
import sys
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path
from subprocess import PIPE

import duckdb
import pytest
import typer.main

import corrsql
from corrsql.cli.app import assembled, main
from corrsql.cli.wording import in_command_words, learn_options
from corrsql.sources import FileOptions
from tests.storage.processes import holding

VERBS = ["itemsets", "rules", "pairs", "correlated", "fully_correlated"]
SALES = ["sales.csv", "--basket", "invoice", "--item", "product"]
BASKETS = [["bread", "milk"]] * 6 + [["tea", "jam, red"]] * 4 + [["bread"], ["soap"]]
COMMAND = [sys.executable, "-m", "corrsql"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "sales.csv").open("w", newline="") as file:
        lines = [(number, item) for number, basket in enumerate(BASKETS) for item in basket]
        csv.writer(file).writerows([("invoice", "product"), *lines])
    return tmp_path


@pytest.fixture
def run(monkeypatch, capfd):
    """Runs a command in this process. Gives its exit status, output and standard error."""
    monkeypatch.setattr(warnings, "formatwarning", warnings.formatwarning)

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["corrsql", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or 0, *capfd.readouterr()

    return command


def options_of(command):
    return {option.name for option in typer.main.get_command(assembled()).commands[command].params}


@pytest.mark.parametrize("verb", VERBS)
def test_a_command_takes_just_the_arguments_of_its_method(verb):
    arguments = set(inspect.signature(getattr(corrsql.Baskets, verb)).parameters)
    reading = set(inspect.signature(corrsql.Database.baskets).parameters)
    reading |= set(FileOptions.__annotations__)
    delivery = options_of("report") - {"name", "sort", "top"}
    expected = (arguments | reading) - {"self", "options"}
    assert options_of(verb.replace("_", "-")) - delivery == expected


@pytest.mark.parametrize("verb", VERBS)
def test_a_pipe_gets_the_methods_rows_as_csv(run, db, verb):
    status, out, err = run(
        verb.replace("_", "-"), *SALES, "--measures", "bond", "--measures", "twice=2 * count"
    )
    baskets = db.baskets("sales.csv", basket="invoice", item="product")
    getattr(baskets, verb)(measures=["bond", {"twice": "2 * count"}]).export("expected.csv")
    assert status == 0
    assert out == Path("expected.csv").read_text()
    assert len(out.splitlines()) > 1
    assert "12 baskets, 5 items" in err


def test_options_reach_the_search(run):
    options = ["--rhs", "jam, red", "--rhs", "milk", "--min-confidence", "0.9"]
    _, out, _ = run("rules", *SALES, *options, "--measures", "phi, bond")
    (rule,) = csv.DictReader(io.StringIO(out))
    assert (json.loads(rule["lhs"]), json.loads(rule["rhs"])) == (["tea"], ["jam, red"])
    assert float(rule["phi"]) == float(rule["bond"]) == 1


def test_a_file_takes_the_rows_in_place_of_the_pipe(run):
    assert run("itemsets", *SALES, "-o", "out.json", "--quiet") == (0, "", "")
    assert json.loads(Path("out.json").read_text())[0]["itemset"] == ["bread"]


def test_the_sql_and_the_levels_can_be_shown(run):
    _, out, err = run("itemsets", *SALES, "--sql", "--show-levels")
    assert len(duckdb.extract_statements(out)) > 3
    assert "survivors" in err


def test_save_report_and_publish(run):
    saving = ["rules", *SALES, "--db", "shop.duckdb", "--save", "weekly"]
    status, rows, _ = run(*saving)
    assert status == 0
    status, _, err = run(*saving)
    assert status == 2
    assert "Pass --replace," in err
    assert run(*saving, "--replace")[0] == 0
    assert run("publish", "shop.duckdb", "out.duckdb")[0] == 0
    assert run("report", "weekly", "--db", "out.duckdb")[1] == rows
    assert run("report", "weekly", "--db", "shop.duckdb", "-o", "page.html")[0] == 0
    assert "4 rules from sales.csv" in Path("page.html").read_text("utf-8")


def test_mining_shares_a_file_with_other_readers(run):
    with duckdb.connect("shop.duckdb") as connection:
        connection.execute("CREATE TABLE sales AS FROM 'sales.csv'")
    mining = ["itemsets", "sales", *SALES[1:], "--db", "shop.duckdb"]
    with holding("shop.duckdb", read_only=True) as pid:
        assert run(*mining, "--memory-limit", "1GB", "--threads", "1")[0] == 0
        assert f"PID {pid}" in run(*mining, "--save", "weekly")[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--min-support", "5"], "--min-support must be a number from 0 to 1"),
        (["--top", "0"], "--top must be"),
        (["--item", "min_support"], "no column 'min_support'"),
        (["--item", "\x1b[2J"], r"'\x1b[2J'"),
        (["--save", "weekly"], "Add --db FILE"),
        (["--db", "missing.duckdb"], "no database file"),
        (["--memory-limit", "lots"], "--memory-limit cannot be 'lots'"),
        (["-o", "out.txt"], "names no format"),
        (["-o", "sales.csv"], "another file"),
    ],
)
def test_a_mistake_is_one_message_in_the_commands_words(run, options, message):
    status, out, err = run("rules", *SALES, *options)
    assert (status, out) == (2, "")
    assert err.startswith("Error: ")
    assert message in err
    assert [file.name for file in Path().iterdir()] == ["sales.csv"]


@pytest.mark.parametrize(
    ("python", "command"),
    [
        ("Raise min_support, or set top=10.", "Raise --min-support, or set --top 10."),
        ("Pass basket='a b', item=['c', 'd'].", "Pass --basket 'a b' --item 'c' --item 'd'."),
        ("The top item's basket in min_support.csv", "The top item's basket in min_support.csv"),
        ("Sort by likelihood_ratio, or pass top=.", "Sort by likelihood_ratio, or pass --top."),
    ],
)
def test_only_arguments_are_reworded(python, command):
    learn_options(["min_support", "top", "basket", "item"])
    assert in_command_words(python) == command


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_slow_libraries_stay_unloaded():
    slow = {"pandas", "numpy", "scipy", "sqlglot", "altair"}
    assert not imported_by("rules", "--help") & {"duckdb", *slow}
    assert not imported_by("rules", *SALES) & {"rich", *slow}


def test_a_reader_may_stop_early():
    with subprocess.Popen([*COMMAND, "rules", *SALES, "-q"], stdout=PIPE, stderr=PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


def test_appending_to_a_file_keeps_what_it_held(folder):
    (folder / "log").write_text("earlier\n")
    with (folder / "log").open("a") as log:
        subprocess.run([*COMMAND, "itemsets", *SALES, "-q"], stdout=log, check=True)
    assert (folder / "log").read_text().startswith("earlier\nitemset,")


def on_a_terminal(*arguments, interrupt_at=None):
    ours, theirs = pytest.importorskip("pty").openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "100"}
    # A test run in the background would pass on its deafness to Ctrl-C.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    screen = b""
    with subprocess.Popen(
        [*COMMAND, *arguments], stdout=theirs, stderr=theirs, env=environment, preexec_fn=heed
    ) as process:
        os.close(theirs)
        with suppress(OSError):  # How Linux ends a terminal's output.
            while written := os.read(ours, 4096):
                screen += written
                if interrupt_at and interrupt_at in screen:
                    process.send_signal(signal.SIGINT)
                    interrupt_at = None
    os.close(ours)
    return process.returncode, screen.decode()


def test_a_terminal_gets_progress_and_a_table():
    status, screen = on_a_terminal("rules", *SALES, "--rows", "1")
    assert status == 0
    assert "0:00:00" in screen
    assert "{jam, red}" in screen
    assert "Showing 1 of 4 rules" in screen


def test_ctrl_c_ends_a_search_quietly():
    endless = "SELECT i AS b, i AS x FROM range(10_000_000_000) AS t(i) WHERE hash(i) = 0"
    arguments = ["rules", endless, "--basket", "b", "--item", "x", "--threads", "1"]
    status, screen = on_a_terminal(*arguments, interrupt_at=b"0:00:01")
    assert status == 130, screen[-2000:]
    assert "Traceback" not in screen


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([*COMMAND, "demo"], "reverses"),
        ([*COMMAND, "measures"], "leverage"),
        ([*COMMAND, "bias", "SELECT t, avg(y) FROM 'trial.csv' GROUP BY t"], "牛奶"),
        (
            [
                sys.executable,
                "-c",
                "import corrsql as c; print(c.connect().baskets([['牛']] * 3).itemsets())",
            ],
            r"\u725b",
        ),
    ],
)
def test_output_that_is_redirected_on_windows_is_written(folder, arguments, expected):
    (folder / "trial.csv").write_text("t,y\n" + "牛奶,1\n牛奶,0\ntea,1\ntea,2\n" * 9, "utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(arguments, env=environment, capture_output=True, check=True)
    assert expected.encode() in done.stdout


def test_none_can_be_written_where_it_has_a_meaning(run):
    status, _, summary = run("findings", *SALES, "--top", "None", "--stratify", "None")
    assert status == 0
    assert "top=" not in summary
    assert "Tried as causes" not in summary
    assert run("findings", *SALES, "--top", "many")[0] == 2
