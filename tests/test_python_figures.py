"""Tests saving a figure from Python."""

import os
import struct
import sys
from pathlib import Path
from xml.etree import ElementTree

import moveweave as mw
import pytest
from conftest import CHESS


@pytest.fixture(scope="module")
def figures():
    return mw.tree(CHESS, depth=6).figures


@pytest.mark.parametrize("name", ["tree-widths", "openings"])
def test_the_suffix_says_what_is_written(figures, name):
    figure = figures[name]
    for path in ("f.svg", "f", "f.PNG", Path("f.pdf")):
        figure.save(path)

    assert Path("f.svg").read_text("utf-8") == Path("f").read_text("utf-8") == figure.svg
    assert Path("f.pdf").read_bytes().startswith(b"%PDF-")

    png = Path("f.PNG").read_bytes()
    _, _, width, height = map(int, ElementTree.fromstring(figure.svg).get("viewBox").split())
    assert png.startswith(b"\x89PNG")
    assert struct.unpack(">II", png[16:24]) == (3 * width, 3 * height)


def test_a_picture_is_overwritten_only_by_force(figures):
    figures["openings"].save("f.svg")
    figures["openings"].save("f.svg")
    with pytest.raises(mw.Error, match="force"):
        figures["tree-widths"].save("f.svg")
    assert Path("f.svg").read_text("utf-8") == figures["openings"].svg
    figures["tree-widths"].save("f.svg", force=True)
    assert Path("f.svg").read_text("utf-8") == figures["tree-widths"].svg


def test_another_suffix_is_refused(figures):
    with pytest.raises(mw.UsageError, match=r"f\.jpg: .*\.svg, \.png or \.pdf"):
        figures["openings"].save("f.jpg")
    assert os.listdir() == []


def test_without_the_extra_only_svg_is_written(figures, monkeypatch):
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    for path in ("f.png", "f.pdf"):
        with pytest.raises(ImportError, match=r"moveweave\[figures\]"):
            figures["openings"].save(path)

    figures["openings"].save("f.svg")
    assert os.listdir() == ["f.svg"]
