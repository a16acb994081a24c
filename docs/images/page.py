"""Remakes page.png from the demo's data. From the project's root: python -m docs.images.page"""

from pathlib import Path
from tempfile import TemporaryDirectory

import corrsql
from corrsql.synthetic.shop import shop
from tests.report.browser import started

with TemporaryDirectory() as scratch, corrsql.connect() as db:
    sales, page = Path(scratch) / "sales.csv", Path(scratch) / "findings.html"
    shop()["sales"].to_csv(sales, index=False)
    db.baskets(str(sales), basket="invoice", item="product").findings().export(page)
    with started("chromium", Path(scratch) / "profile") as browser:
        browser.screen(width=1240)
        browser.open(page)
        height = browser.evaluate("Math.ceil(linked.getBoundingClientRect().bottom) + 14")
        browser.screen(width=1240, height=height)
        browser.evaluate("document.documentElement.style.overflow = 'hidden'")
        Path(__file__).with_suffix(".png").write_bytes(browser.screenshot())
