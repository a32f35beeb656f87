"""Print docs/commands.md, the help of every command: `python scripts/commands.py > docs/commands.md`."""

from click.testing import CliRunner

from odmiana.cli import main

print("# Commands\n\nThe `--help` of each command, as `scripts/commands.py` gathers it.")
for name in sorted(main.commands):
    shown = CliRunner().invoke(main, [name, "--help"], prog_name="odmiana", terminal_width=100).output
    print(f"\n## {name}\n\n```text\n{shown}```")
