"""Remakes page.png from the demo's data. From the project's root: python -m docs.images.page"""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

import corrsql
from corrsql.synthetic.shop import shop
from tests.report.browser import started

with TemporaryDirectory() as scratch, corrsql.connect() as db:
    sales, page = Path(scratch) / "sales.csv", Path(scratch) / "findings.html"
    shop()["sales"].to_csv(sales, index=False)
    db.baskets(str(sales), basket="invoice", item="product").findings(
        value="price", sort="excess_value"
    ).export(page)
    with started("chromium", Path(scratch) / "profile") as browser:
        browser.screen(width=1320)
        browser.open(page)
        browser.evaluate("document.documentElement.style.overflow = 'hidden'")
        height = browser.evaluate("Math.ceil(linked.getBoundingClientRect().bottom) + 12")
        browser.screen(width=1320, height=height)
        # A palette makes the file a third of the size.
        picture = Image.open(BytesIO(browser.screenshot())).convert("RGB")
        picture.quantize(method=Image.Quantize.FASTOCTREE).save(Path(__file__).with_suffix(".png"))
