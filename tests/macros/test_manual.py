"""The manual's page on SQL runs, and lists every argument."""

import re
from pathlib import Path

from corrsql.macros.definitions import all_macros
from corrsql.synthetic.shop import shop

PAGE = (Path(__file__).parents[2] / "docs" / "sql.md").read_text()


def test_each_sql_block_gives_rows(sql):
    for name, frame in shop().items():
        sql.register(name, frame)
    blocks = re.findall(r"^```sql\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
    assert blocks
    for block in blocks:
        assert sql.execute(block).fetchall(), block


def test_each_argument_is_named():
    names = {name for macro in all_macros() for name in re.findall(r'"(\w+)" :=', macro.signature)}
    assert names - set(re.findall(r"\w+", PAGE)) == set()
