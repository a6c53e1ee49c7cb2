"""Reading a printed paper back from its PDF."""

import os
import shutil
import subprocess
from itertools import groupby

import pytest


def read_pdf_pages(path):
    """Return the text of each page, with whitespace collapsed."""
    if not shutil.which("pdftotext"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("pdftotext was not found")
    text = subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, check=True).stdout.decode()
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def check_page_numbers(labels):
    """`labels` has the variant number and page number printed on each page of a paper with two variants."""
    variants = [(variant, [int(page) for _, page in pages]) for variant, pages in groupby(labels, lambda pair: pair[0])]
    assert [variant for variant, _ in variants] == ["1", "2"]
    assert all(len(pages) > 1 and pages == list(range(1, len(pages) + 1)) for _, pages in variants)
