import shutil
from types import SimpleNamespace

import duckdb
import pytest

import corrsql
from corrsql.synthetic.shop import shop as demo_tables
from tests.report.browser import started


def _browser(tmp_path_factory, *names):
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip(f"needs {names[0]} on PATH")
    with started(program, tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    yield from _browser(tmp_path_factory, "chromium", "chromium-browser")


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    yield from _browser(tmp_path_factory, "firefox-esr", "firefox")


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """The demo's sales, and their rules checked by store: as a frame, as printed, and as a page."""
    sales, page = demo_tables()["sales"], tmp_path_factory.mktemp("shop") / "rules.html"
    with duckdb.connect() as connection, corrsql.connect(connection) as db:
        connection.from_df(sales).create("sales")
        baskets = db.baskets("sales", basket="invoice", item="product")
        rules = baskets.rules(min_support=0.02, max_len=2, stratify="store")
        rules.export(page)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("COLUMNS", "200")
            printed = repr(rules).splitlines()
        return SimpleNamespace(sales=sales, rules=rules.df(), printed=printed, page=page)


@pytest.fixture
def show(request, tmp_path):
    """Opens a page, or a result's, which must fetch nothing and raise no error while it is used."""
    browser = request.getfixturevalue(getattr(request, "param", "chromium"))
    file = tmp_path / "page.html"

    def opened(shown, view="", **screen):
        if hasattr(shown, "export"):
            shown.export(file)
        else:
            shutil.copy(shown, file)
        browser.screen(**screen)
        browser.open(file, view)
        return browser

    yield opened
    assert browser.fetched() == []
    assert browser.complaints() == []
