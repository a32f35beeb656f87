"""Print docs/commands.md, the help of every command: `python scripts/commands.py > docs/commands.md`."""

import click

from odmiana.cli import main

print("# Commands\n\nThe `--help` of each command, as `scripts/commands.py` gathers it.")
for name, command in sorted(main.commands.items()):
    context = click.Context(command, info_name=f"odmiana {name}", terminal_width=100)
    print(f"\n## {name}\n\n```text\n{command.get_help(context)}\n```")
