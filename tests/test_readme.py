"""The README's examples run, and print what it says they print."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text()


def blocks(language):
    found = re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)
    assert found
    return found


def test_the_commands_print_what_is_shown(cli):
    for block in blocks("console"):
        command, shown = block.split("\n", 1)
        assert shown in cli(*shlex.split(command)[2:]).stdout


def test_the_python_prints_what_its_comments_say(capsys):
    for block in blocks("python"):
        exec(block, {})
        assert capsys.readouterr().out.splitlines() == re.findall(r"# (.*)", block)


def test_every_link_in_the_manual_leads_to_a_file():
    for page in ROOT / "README.md", *(ROOT / "docs").glob("*.md"):
        for target in re.findall(r'(?:\]\(|src=")([\w./-]+)[)"#]', page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
