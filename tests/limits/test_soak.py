import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def soak(command, *options):
    arguments = [ROOT / "benchmarks" / "soak.py", command, ROOT / "demo" / "articles.jsonl", "--seconds", "1.5"]
    done = subprocess.run([sys.executable, *arguments, *options], capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_api_holds_many_clients():
    assert "answered, 0 errors" in soak("serve")


def test_the_proxy_holds_many_clients(server_url):
    assert "answered, 0 errors" in soak("proxy", "--server", server_url)
