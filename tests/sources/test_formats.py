"""Folders, Arrow, matrices, pivot tables, and the formats of SPMF, Weka and Orange."""

import sqlite3
import sys
from contextlib import closing

import numpy
import pandas
import pyarrow
import pyarrow.dataset
import pyarrow.feather
import pytest
import scipy.sparse

from corrsql.errors import InputError

LONG = {"basket": "invoice", "item": "product"}
BASKETS = [{"tea", "jam"}, {"jam"}, {"rye", "tea", "jam"}, {"tea", "rye"}]
CODES = [{"1", "2"}, {"2"}, {"3", "1", "2"}, {"1", "3"}]
SALES = pandas.DataFrame(
    [(n, item, 2020 + n % 2, 1 + n) for n, basket in enumerate(BASKETS) for item in sorted(basket)],
    columns=["invoice", "product", "year", "q"],
)


def in_any_order(baskets):
    return sorted(map(sorted, baskets))


@pytest.mark.parametrize("kind", ["parquet", "csv"])
def test_a_partitioned_folder_as_spark_writes_it(connection, opened, lines, save, tmp_path, kind):
    folder = tmp_path / "year=1999" / "sales [1]"
    folder.parent.mkdir()
    connection.register("sales", SALES)
    connection.execute(f"COPY sales TO '{folder}' (FORMAT {kind}, PARTITION_BY year)")
    for name in ("_SUCCESS", "year=2020/.part.crc", "_temporary/0/part", "year=2021/_started_1"):
        save("not data", folder / name)
    save("", folder / f"year=2020/empty.{kind}")
    if kind == "csv":
        save("invoice,product,q\n", folder / "year=2020/a_header.csv")
    for source in (folder, f"{folder}/", f"{folder.parent}/sales*/**"):
        found = lines(opened(source, **LONG), carry={"year": "year"})
        rows = {(int(line["basket_1"]), line["item"], line["year"]) for line in found}
        assert rows == set(SALES[["invoice", "product", "year"]].itertuples(index=False))


def test_a_folder_that_is_no_plain_table_is_refused(read, save, tmp_path):
    with pytest.raises(InputError, match="no files of data"):
        read(save("", "empty/_SUCCESS").parent)
    save("{}", "lake/_delta_log/0.json")
    SALES.to_parquet(tmp_path / "lake/old.parquet")
    with pytest.raises(InputError, match="Delta table"):
        read(tmp_path / "lake", **LONG)


def test_arrow_files_and_streams(read, tmp_path, monkeypatch):
    table = pyarrow.Table.from_pandas(SALES)
    pyarrow.feather.write_feather(table, file := tmp_path / "sales.arrow", chunksize=3)
    with pyarrow.ipc.new_stream(stream := tmp_path / "sales.arrows", table.schema) as writer:
        writer.write_table(table, max_chunksize=3)
    for source in (file, stream, table.to_reader(3), pyarrow.dataset.dataset(table)):
        assert read(source, **LONG) == BASKETS
    for path in (file, stream):
        path.write_bytes(path.read_bytes()[:-30])
        with pytest.raises(InputError, match="Cannot read"):
            read(path, **LONG)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"corrsql\[arrow\]"):
        read(file)


def test_a_cursor_is_a_table(read):
    with closing(sqlite3.connect(":memory:")) as connection:
        SALES.to_sql("sales", connection)
        assert read(connection.execute("SELECT * FROM sales"), **LONG, where="q < 5") == BASKETS
        with pytest.raises(InputError, match="Execute a SELECT"):
            read(connection.cursor())


@pytest.mark.parametrize("margins", [False, True])
@pytest.mark.parametrize("values", ["q", ["q"]])
def test_pivot_tables(read, save, values, margins):
    pivot = SALES.pivot_table(values, "invoice", "product", "sum", margins=margins)
    assert read(pivot) == read(pivot, layout="onehot") == BASKETS
    if values == "q":
        excel = pivot.rename_axis("Row Labels").to_csv().replace("All", "Grand Total")
        for path in (save(excel, "excel.csv"), save(pivot.to_csv(), "pandas.csv")):
            assert read(path) == read(path, layout="onehot") == BASKETS
    elif not margins:
        assert read(pivot.reset_index()) == BASKETS
        with pytest.raises(InputError, match=r"frame\['q'\]"):
            read(SALES.pivot_table(["q", "year"], "invoice", "product"))


def test_a_padded_frame_of_codes(read):
    frame = pandas.DataFrame([[101, 103, None], [103, None, None], [102, 101, 103]])
    found = read(frame, layout="lines")
    assert found == [{101, 103}, {103}, {101, 102, 103}]
    assert {type(item) for basket in found for item in basket} == {int}
    assert read(frame.astype({0: str}), layout="lines")[0] == {"101", "103"}


def test_sparse_matrices_and_frames(read):
    matrix = scipy.sparse.random_array((1500, 1500), density=0.001, rng=1, format="csr")
    matrix.data[:3] = 0, -1, numpy.nan
    names = [f"item {number}" for number in range(1500)]
    expected = [{names[at] for at in numpy.flatnonzero(row > 0)} for row in matrix.toarray()]
    for form in (matrix, scipy.sparse.csc_matrix(matrix), matrix.toarray()):
        assert read(form, item=names) == expected
    for given in (None, names[1:]):
        with pytest.raises(InputError, match="name for each column in item="):
            read(matrix, item=given)

    frame = pandas.DataFrame.sparse.from_spmatrix(matrix, columns=names)
    assert read(frame) == expected
    assert read(frame, layout="onehot", item=names[:700]) == [b & {*names[:700]} for b in expected]
    more = pandas.DataFrame({"till": numpy.arange(1500) % 3 + 1, "bag": True})
    found = read(pandas.concat([frame, more], axis=1), where="till = 1")
    assert found == [basket | {"bag"} for basket in expected[::3]]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1 -1 2 -1 -2\n2 -1 -2\n3 1 -1 2 -1 -2\r\n<0> 1 -1 <5> 3 -1 -2\n-2\n", [*CODES, set()]),
        ("1[2] 2[1] -1 -2  SUtility:3\n2[4] -1 -2 SUtility:4\n", CODES[:2]),
        ("1 2:9:4 5\n2:5:5\n3 1 2:7:1 1 5\n1 3:2:1 1\n", CODES),
        ("# made by hand\n% twice\n1 2\n2\n\n3 1 2\n1 3 \n", CODES),
        (
            '@CONVERTED_FROM_TEXT\n@ITEM=1=tea, "a=b"\n@ITEM=-1=|\n1 2\n2\n',
            [{'tea, "a=b"', "2"}, {"2"}],
        ),
    ],
)
@pytest.mark.parametrize("layout", [None, "lines"])
def test_spmf(read, save, content, expected, layout):
    assert read(save(content, "data.txt"), layout=layout) == expected


def test_a_stray_line_late_in_spmf_is_named(read, save):
    with pytest.raises(InputError, match="but for '1,2'"):
        read(save("1 -1 2 -1 -2\n" * 20_000 + "1,2\n", "data.txt"))


def test_orange(read, save):
    assert read(save("tea=2, jam\njam=1,rye=0\nrye=1.5,tea,jam\ntea,rye\n", "a.basket")) == BASKETS
    tab = "tea\tjam\trye\nd\td\td\n\t\tclass\n1\t1\t\n\t1\t\n1\t1\t1\n1\t\t1\n"
    assert read(save(tab, "a.tab")) == read(save(tab, "a.tab"), layout="onehot") == BASKETS


def test_ticks_in_single_quotes(read, save):
    assert read(save("'rye bread',tea\n'?',t\n'?','?'\nt,t\n")) == [
        {"tea"},
        set(),
        {"rye bread", "tea"},
    ]


ARFF = """% A shop.
@RELATION 'a shop'
@attribute 'rye, dark' { t}
@attribute tea{no,yes}
@attribute total {low,'it\\'s high'} % Ordered.
@attribute age numeric
@data
"""


@pytest.mark.parametrize(
    "rows",
    [
        "t,yes,low,20\n?, no, 'it\\'s high', 0 % Last but one.\n?,?,?,?\n",
        "{1 yes, 3 20}\n{0 ?, 2 'it\\'s high'}\n{0 ?,1 ?,2 ?,3 ?}\n",
    ],
    ids=["dense", "sparse"],
)
def test_arff_gives_ticks_by_name_and_other_values_as_records(read, save, rows):
    path = save(ARFF + rows, "shop.arff")
    assert read(path) == [
        {"rye, dark", "tea", "total=low", "age=20"},
        {"total=it's high", "age=0"},
        set(),
    ]
    assert read(path, layout="records", item=["tea"]) == [{"tea=yes"}, {"tea=no"}, set()]


@pytest.mark.parametrize(
    ("rows", "message"),
    [("t,yes\n", "Line 8"), ("{9 t}\n", "Line 8"), ("t,no,low,1,{3}\n", "weight"), ("", "no rows")],
)
def test_broken_arff(read, save, rows, message):
    with pytest.raises(InputError, match=message):
        read(save(ARFF + rows, "shop.arff"))
