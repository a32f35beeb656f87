import re
import subprocess
import sys
import tomllib
from pathlib import Path

from odmiana.indexer.readers.extras import FILES_EXTRA
from tests.readers.files import zipped

NEEDING_THE_EXTRA = {
    "page.html": b"<html><body><p>Jan Kowalski</p></body></html>",
    "feed.xml": b"<rss><channel></channel></rss>",
    "book.xlsx": zipped({"xl/workbook.xml": "<workbook/>"}),
    "packed.zip": zipped({"a.pdf": "%PDF-1.4"}),
    "crawl.warc": b"WARC/1.0\r\n",
    "letter.docx": zipped({"word/document.xml": "<document/>"}),
    "scan.pdf": b"%PDF-1.4",
}
PLAIN = {"a.jsonl": b'{"html": "<p>Jan Kowalski</p>"}', "b.md": b"# Anna Nowak\n\nTekst.", "c.csv": b"id,text\n1,Ala\n"}


def test_the_list_of_modules_is_the_extra():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert {
        re.split(r"\W", line.removeprefix("python-"))[0] for line in project["optional-dependencies"]["files"]
    } == FILES_EXTRA


def test_without_the_extra_each_such_file_says_what_to_install_and_the_rest_are_read(tmp_path):
    for name, content in (NEEDING_THE_EXTRA | PLAIN).items():
        (tmp_path / name).write_bytes(content)
    program = (
        f"import sys; sys.modules.update(dict.fromkeys({sorted(FILES_EXTRA)})); import odmiana\n"
        "print(len(list(odmiana.read(sys.argv[1], on_reject=print))))"
    )
    *rejected, read = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True).splitlines()
    assert [line.endswith("pip install 'odmiana[files]'") for line in rejected] == [True] * len(NEEDING_THE_EXTRA)
    assert int(read) == len(PLAIN)
