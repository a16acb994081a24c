"""However a password is written, it is never printed, logged or saved."""

import logging
import re
import subprocess
import sys
import traceback
from urllib.parse import unquote

import pytest

import corrsql
from corrsql.engine import literal
from corrsql.sources.databases.postgres import Postgres

pytestmark = pytest.mark.xdist_group("postgres")

LONG = {"basket": "invoice", "item": "product"}
# Each part of each password holds the word.
SECRET = "s3cr"
TEXTS = [
    "unknown://ro:12/s3cr@host/db",
    "unknown://ro:s3cr@s3cr@host/db",
    "unknown://host/db?user=ro&pwd=s3cr",
    "user=ro password='s3cr'",
    "user=ro password='s3cr and s3cr' dbname=shop",
    r"user=ro password='s3cr\' s3cr' dbname=shop",
    'user=ro password="s3cr s3cr"',
    "user=ro password = s3cr",
    "Uid=ro;Pwd=s3cr;Database=shop",
    "UID=ro;PWD={s3cr;s3cr};Database=shop",
]
# As libpq reads a URL: the user's part ends at the first @, if no / comes before that.
URL = re.compile(
    r"postgresql://(?:(?P<user>[^:@/]*)(?::(?P<password>[^@/]*))?@)?"
    r"(?P<host>\[.*?\]|[^:/?]*)(?::(?P<port>[^/?]*))?(?:/(?P<dbname>[^?]*))?(?:\?(?P<keys>.*))?"
)


def settings(address):
    parts = URL.fullmatch(address).groupdict()
    parts |= dict(key.split("=") for key in (parts.pop("keys") or "").split("&") if key)
    return {name: unquote(value) for name, value in parts.items() if value}


@pytest.fixture(autouse=True)
def logged(caplog):
    caplog.set_level(logging.DEBUG, "corrsql")


def refusal(call):
    """All that a traceback would show, but for the lines of this file."""
    with pytest.raises(corrsql.InputError) as raised:
        call()
    return "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("ro:s3cr@host/db?user=ann@corp", {"user": "ann@corp"}),
        ("ro:s3cr@host?dbname=db&user=ann@corp", {"user": "ann@corp"}),
        ("ro:s3cr@host:5433/db?application_name=a@b", {"port": "5433", "application_name": "a@b"}),
        ("ro:s3cr@s3cr@host/db?user=ann@corp", {"user": "ann@corp", "password": "s3cr@s3cr"}),
        ("ro:old@host/db?password=s3cr@s3cr", {"password": "s3cr@s3cr"}),
        ("host:5433/db?user=ann@corp&password=s3cr", {"user": "ann@corp", "port": "5433"}),
        ("[::1]:5433/db?user=a@b&password=s3cr", {"user": "a@b", "host": "[::1]", "port": "5433"}),
        ("ann%40corp:s3cr%2F@host/db", {"user": "ann@corp", "password": "s3cr/"}),
    ],
)
def test_a_url_is_read_as_libpq_reads_it(url, expected):
    server = Postgres.at(f"postgresql://{url}")
    expected = {"user": "ro", "password": "s3cr", "host": "host", "dbname": "db"} | expected
    assert settings(server.address) == expected
    # A saved result connects by its label.
    del expected["password"]
    assert settings(server.label) == expected


@pytest.mark.parametrize(
    "url",
    [
        "ro:12/s3cr@host/db",
        "ro:12/s3cr@host:5433/db?sslmode=require",
        "ro:s3cr/s3cr?s3cr#s3cr@host/db",
        "ro@host/db?sslpassword=s3cr",
        "ro@host/db?PASSWORD=s3cr",
    ],
)
def test_a_label_has_no_part_of_the_password(url):
    server = Postgres.at(f"postgresql://{url}")
    assert SECRET not in f"{server.label} {server!r}"


def test_a_password_that_starts_like_a_port(db, postgres, caplog):
    # Read either way, this leads to the test's own server.
    place = postgres.shown.partition("@")[2].partition("/")[0]
    url = f"postgresql://{place}/{SECRET}@{place}/postgres"
    assert SECRET not in refusal(lambda: db.baskets(url, table="sales", **LONG)) + caplog.text


@pytest.mark.parametrize("text", TEXTS)
def test_a_refusal_does_not_repeat_the_password(db, caplog, text):
    baskets = db.baskets([["tea", "milk"]] * 3)
    shown = [
        refusal(lambda: db.baskets(text, **LONG)),
        refusal(lambda: db.baskets(text, table="sales", **LONG)),
        refusal(lambda: db.baskets(f"SELECT * FROM no_such_reader({literal(text)})", **LONG)),
        refusal(lambda: baskets.itemsets(taxonomy=text)),
        refusal(lambda: db.bias(f"SELECT a, avg(b) FROM {literal(text)} GROUP BY a")),
    ]
    assert [each for each in (*shown, caplog.text) if SECRET in each] == []


@pytest.mark.parametrize("text", TEXTS)
def test_a_query_that_works_is_shown_and_saved_without_it(db, connection, caplog, text):
    connection.execute("CREATE MACRO remote(login) AS TABLE SELECT 1 AS invoice, 'tea' AS product")
    baskets = db.baskets(f"SELECT * FROM remote({literal(text)})", **LONG)
    (found := baskets.itemsets(min_count=1)).save("sets")
    saved = connection.sql("FROM corrsql_runs").fetchall()
    assert len(found) == 1
    assert SECRET not in f"{baskets} {found} {found.summary} {found.sql} {saved} {caplog.text}"


def test_the_command_line_does_not_repeat_it():
    command = [sys.executable, "-m", "corrsql", "itemsets", "user=ro password = 's3cr' Pwd=s3cr"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert SECRET not in done.stdout + done.stderr
