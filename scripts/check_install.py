"""Check the wheel in a fresh environment: that a plain install is light and works, or that the lower bounds hold.

python scripts/check_install.py plain     # measures the install, and runs the quick start in it
python scripts/check_install.py lowest    # runs tests with the oldest version of each declared dependency
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MOST_MEGABYTES, MOST_PACKAGES = 200, 45
# Between them, these use every dependency. They need no server.
TESTS_OF_BOUNDS = [
    "tests/readers",
    "tests/web/test_api.py",
    "tests/cli/test_commands.py",
    "tests/matching/test_metrics.py",
    "tests/proxy",
    "tests/test_index.py",
]
TEST_TOOLS = ["httpx2", "hypothesis", "opensearch-py", "playwright", "psutil", "pytest", "starlette"]
# The tests' client must be as old as the transport that it shares with us.
OLDEST_CLIENT = "elasticsearch>=8.13"
QUICK_START = """
import odmiana, odmiana.web.proxy, odmiana.web.search
assert odmiana.enrich_document({"text": "<p>Rozmowa z Janem Kowalskim.</p>"}, "text", lang="pl")
with odmiana.Index("odmiana.db") as index:
    assert index.search("Jan Kowalski", groups=True).total
    odmiana.web.search.create_app(index)
"""


def run(*command: object, folder: Path = ROOT) -> None:
    subprocess.run(list(map(str, command)), check=True, cwd=folder)


def install(environment: Path, *arguments: str) -> None:
    run(sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", environment, *arguments)


def check_plain(environment: Path) -> None:
    install(environment, ".")
    [packages] = environment.glob("lib/*/site-packages")
    count = len(list(packages.glob("*.dist-info")))
    megabytes = sum(file.stat().st_size for file in packages.rglob("*") if file.is_file()) / 1e6
    print(f"A plain install is {megabytes:.0f} MB in {count} packages.")
    if megabytes > MOST_MEGABYTES or count > MOST_PACKAGES:
        sys.exit(f"The limits are {MOST_MEGABYTES} MB and {MOST_PACKAGES} packages.")
    for arguments in (["index", ROOT / "demo/articles.jsonl"], ["reindex"], ["search", "Jan Kowalski", "--size=1"]):
        run(environment / "bin/odmiana", *arguments, folder=environment)
    run(environment / "bin/python", "-c", QUICK_START, folder=environment)


def check_lowest(environment: Path, pytest_arguments: list[str]) -> None:
    install(environment, *TEST_TOOLS)
    # Last, so that no test tool can raise a version again.
    install(environment, "--resolution=lowest-direct", "--upgrade", "--editable", ".[files]", OLDEST_CLIENT)
    run(environment / "bin/python", "-m", "pytest", "-q", "-m", "not server", *(pytest_arguments or TESTS_OF_BOUNDS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=["plain", "lowest"])
    chosen, pytest_arguments = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        run(sys.executable, "-m", "venv", "--without-pip", folder)
        if chosen.check == "plain":
            check_plain(Path(folder))
        else:
            check_lowest(Path(folder), pytest_arguments)


if __name__ == "__main__":
    main()
