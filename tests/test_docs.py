"""The manual's examples run, its links lead somewhere, and it names the whole interface."""

import inspect
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

import corrsql
from corrsql.api.rules import Rules
from corrsql.cli.app import assembled

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FOLDERS = ("benchmarks", "corrsql", "sql", "tests")
BESIDE_THE_CODE = [
    page for folder in FOLDERS for page in sorted((ROOT / folder).rglob("README.md"))
]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = f"{sys.executable} -m corrsql"
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    printed = shell(f"{COMMAND} demo --write .", folder)
    assert re.search(r"sorbet.*ice cream.*reverses", printed)
    return folder


def shell(command, folder, given=None):
    done = subprocess.run(
        command, shell=True, cwd=folder, input=given, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, f"{command}\n{done.stderr}"
    return done.stdout


@every_page
def test_examples_run(page, shop, tmp_path):
    blocks = BLOCK.findall(page.read_text())
    script = "\n".join(code for language, code in blocks if language == "python")
    folder = shutil.copytree(shop, tmp_path / "page")
    shell(f"{sys.executable} -", folder, script)
    for code in (code for language, code in blocks if language == "sh"):
        for arguments in re.findall(r"^corrsql (.*)", code.replace("\\\n", ""), re.MULTILINE):
            shell(f"{COMMAND} {arguments}", folder)


@pytest.mark.parametrize("page", [*PAGES, *BESIDE_THE_CODE], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert anchor in slugs


def test_the_readme_lists_every_page():
    assert all(f"docs/{page.name}" in PAGES[0].read_text() for page in PAGES[1:])


def test_every_method_argument_and_command_is_documented():
    words = set(re.findall(r"\w+", "\n".join(page.read_text() for page in PAGES)))
    names = set(corrsql.__all__)
    for noun in (corrsql.Database, corrsql.Baskets, Rules):
        for name, member in inspect.getmembers(noun):
            if not name.startswith("_"):
                names |= {name, *(inspect.signature(member).parameters if callable(member) else ())}
    assert names - words - {"self", "options"} == set()
    manual = (ROOT / "docs" / "command-line.md").read_text()
    assert [
        name for name in typer.main.get_command(assembled()).commands if name not in manual
    ] == []
