"""The manual's examples run and print what it says, its links lead somewhere, and its reference is current."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from whymove.cli import build_app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), ROOT / "CHANGELOG.md"]


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert found
    return found


def session(page):
    """Each command of a page's console blocks, with the passages of output that are shown for it."""
    for block in blocks(page, "console"):
        for typed in re.split(r"(?m)^\$ whymove ", block.replace("\\\n", ""))[1:]:
            command, _, shown = typed.partition("\n")
            yield unfolded(command), shown.split("\n...\n")


def unfolded(text):
    return " ".join(text.split())


def test_the_commands_print_what_is_shown(cli, undrawn):
    shutil.copytree(ROOT / "examples", "examples")
    printed = {}
    for page in "README.md", "docs/tutorial.md":
        for command, passages in session(page):
            if command not in printed:
                in_this_process = ["--workers", "0"] if command.startswith("study") else []
                done = cli(*shlex.split(command), *in_this_process)
                assert done.returncode == 0, done.stderr
                printed[command] = unfolded(done.stdout)
            for passage in passages:
                assert unfolded(passage) in printed[command], f"{page}: {command}"


def test_the_answer_about_connect_four_is_as_shown(cli):
    pytest.importorskip("bitbully")
    [(command, [passage])] = session("docs/guides/ask.md")
    assert unfolded(passage) in unfolded(cli(*shlex.split(command)).stdout)


def test_the_python_prints_what_its_comments_say(capsys):
    for block in blocks("README.md", "python"):
        exec(block, {})
        assert capsys.readouterr().out.splitlines() == re.findall(r"# (.*)", block)


def test_every_command_in_the_manual_has_the_flags_that_it_is_given():
    from typer.main import get_command

    for page in PAGES:
        for line in re.findall(
            r"(?m)(?:^\$? ?|`)whymove ([a-z][^`#\n]*)(?<![.,:;])(?=`|#|$)", page.read_text()
        ):
            command, words = get_command(build_app()), line.split()
            while words and words[0] in getattr(command, "commands", ()):
                command = command.commands[words.pop(0)]
            known = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
            assert {word for word in words if re.fullmatch("--[a-z-]+", word)} <= known, (
                f"{page.name}: {line}"
            )


def test_every_link_in_the_manual_leads_to_a_file_and_a_heading():
    for page in PAGES:
        for file, anchor in re.findall(r'(?:\]\(|src=")([\w./-]*)(?:#([\w-]+))?[)"]', page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name} links to {file}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
                assert anchor in anchors, f"{page.name} links to {file}#{anchor}"


def test_the_reference_is_current():
    for name, text in runpy.run_path(str(ROOT / "docs" / "reference.py"))["pages"]().items():
        assert (ROOT / "docs" / name).read_text() == text, "run python docs/reference.py"
