"""The manual says what the product does."""
import re

import pytest

from checkout import ROOT, output_of

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def code_block(page, language):
    return re.search(f"```{language}\n(.*?)```", page.read_text(), re.S)[1]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_reference_is_the_protocols_table(build):
    assert (ROOT / "docs/reference.md").read_text() == output_of(build / "tests/bin/protocol-reference"), \
        "run: build/tests/bin/protocol-reference > docs/reference.md"


def test_the_settings_page_has_the_daemons_table(build):
    assert output_of(build / "bin/kilnd", "--settings") in (ROOT / "docs/settings.md").read_text(), \
        "put the output of `kilnd --settings` in docs/settings.md"


def test_the_c_page_shows_the_example_that_is_built():
    assert code_block(ROOT / "docs/c.md", "c") == (ROOT / "client/examples/draw_model.c").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_sections_name_a_heading(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text())
    assert [(path, anchor) for path, anchor in links
            if anchor not in anchors(page.parent / (path or page.name))] == []
