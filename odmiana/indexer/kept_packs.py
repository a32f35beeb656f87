"""An index keeps a copy of each pack of the user's, so that it does not depend on the file that it was given."""

import atexit
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from odmiana.analyzers.analysis import Analysis
from odmiana.analyzers.settings import IndexSettings, pack_digest
from odmiana.engines.protocol import Attachments
from odmiana.errors import PackError

_COPYING = Lock()


def keep_packs(index: Attachments, analysis: Analysis) -> None:
    """Store the user's packs that the analysis reads with. Call it before saving settings that name them."""
    for path in analysis.users_packs():
        content = path.read_bytes()
        index.attach(pack_digest(content), content)


def pack_copies(index: Attachments, settings: Mapping[str, str]) -> dict[str, Path]:
    """For the path of each pack that the index keeps, a copy that lasts as long as this process."""
    copies = {}
    with _COPYING:
        for path, digest in IndexSettings.from_stored(settings).digests.items():
            with suppress(PackError):  # `Analysis` reports a lost pack, if it comes to need it
                copies[path] = _copy(index, Path(path), digest)
    return copies


def _copy(index: Attachments, original: Path, digest: str) -> Path:
    # The digest comes from the index, so it is hashed again to be safe as a file's name.
    copy = Path(_folder().name, f"{pack_digest(digest.encode())}.pack")
    if not copy.exists():
        content = original.read_bytes() if original.is_file() else None
        if content is None or pack_digest(content) != digest:
            content = index.attachment(digest)
        if content is None:
            raise PackError(f"the index has no copy of {original}")
        draft = copy.with_suffix(".draft")
        draft.write_bytes(content)
        draft.replace(copy)
    return copy


@cache
def _folder() -> TemporaryDirectory[str]:
    folder = TemporaryDirectory(prefix="odmiana-packs-")
    atexit.register(folder.cleanup)
    return folder
