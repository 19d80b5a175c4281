"""The manual leaves out nothing that is public. Its examples are run as doctests."""

import re

from support import ROOT

import msanalysis
import msanalysis.play


def test_the_library_page_has_every_public_name():
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    code = " ".join(re.findall(r"```.*?```|`.*?`", page, re.DOTALL))
    names = {*msanalysis.__all__, *msanalysis.play.__all__, "mine_probability"}
    assert names - set(re.findall(r"\w+", code)) == set()
