"""The manual stays true: its programs run, its links lead somewhere, and the tests that it names exist."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "benchmarks/README.md"]


def read(path):
    return path.read_text(encoding="utf-8")


def undated(text):
    return re.sub(r"\d{4}-\d\d-\d\d", "today", text)


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_programs_run_and_print_what_the_page_says(page, tmp_path):
    programs = re.findall(r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", read(ROOT / page), re.DOTALL)
    assert programs
    for program, output in programs:
        done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
        assert (done.returncode, done.stderr, undated(done.stdout)) == (0, "", undated(output))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_file_and_heading(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", read(page), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_each_security_promise_names_tests_that_exist():
    existing = {name for path in ROOT.glob("tests/**/*.py") for name in re.findall(r"def (test_\w+)", read(path))}
    promises = re.findall(r"^\| \d+ \|.*", read(ROOT / "SECURITY.md"), re.MULTILINE)
    assert promises
    for promise in promises:
        named = set(re.findall(r"`(test_\w+)`", promise))
        assert named
        assert named <= existing


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest.*$", read(ROOT / "README.md"), re.MULTILINE)
    assert command in read(ROOT / ".ci/run")
