import io
import zipfile
from pathlib import Path
from unittest import mock

from odmiana.indexer.readers import read


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def read_all(*sources, **options):
    rejections = []
    documents = list(read(*sources, on_reject=rejections.append, **options))
    return documents, [str(rejection) for rejection in rejections]


def read_piped(content):
    with mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(content))):
        return read_all("-")
