"""Write the samples of each current format that has none yet: `python -m tests.formats.make SERVER_URL`.

Their text is model-written. A sample is never made again, since it stands for the files that users already have.
"""

import json
import sys
import tempfile
import uuid
from pathlib import Path
from unittest.mock import patch

import odmiana
from odmiana import labels
from odmiana.engines import protocol
from odmiana.engines.server.senders import DirectSender
from odmiana.packs import schema
from tests.conftest import call_server
from tests.lab.test_train import CASES, NAMES, SENTENCES, declined

HERE = Path(__file__).parent
LABELS = [
    odmiana.Label("Janowi Sokołowi", "no", lang="pl"),
    odmiana.Label("Kim Dżong Una", "yes", base="Kim Dżong Un"),
    odmiana.Label("Quercus robur", "yes", kind="taxon"),
]
ROWS = [
    {
        "id": "1",
        "title": "Nagroda",
        "text": "Nagrodę wręczono Janowi Kowalskiemu.",
        "date": "2020-01-02",
        "dział": "kraj",
    },
    {"id": "2", "text": "Janina Kowalska mówi o budżecie.", "date": "2021-03-04T05:06+02:00", "dział": "gospodarka"},
    {"id": "3", "text": "Ministr se včera setkal s Petrem Novákem.", "lang": "cs"},
]


def fill(target):
    with odmiana.Index(target, labels=LABELS) as index:
        index.add({"lang": "pl"} | row for row in ROWS)


def dump(path):
    """The index's definition on the first line, and then the bulk lines, which hold more than `_source` does."""
    url = f"{sys.argv[1]}/odmiana-test-{uuid.uuid4().hex}"
    with patch.object(DirectSender, "send", autospec=True, side_effect=DirectSender.send) as send:
        fill(url)
    (index,) = call_server("GET", f"{url}/_mapping").values()
    call_server("DELETE", url)
    bulks = [call.args[3] for call in send.call_args_list if "/_bulk" in call.args[2]]
    path.write_bytes(json.dumps(index, ensure_ascii=False).encode() + b"\n" + b"".join(bulks))


def train(path):
    pairs, texts = [], []
    for gender, lists in NAMES.items():
        for name in map(" ".join, zip(*map(str.split, lists), strict=False)):
            for case in CASES:
                form = declined(name, gender, case)
                text = SENTENCES[case].format(form)
                entity = {"start": text.index(form), "end": text.index(form) + len(form), "base": name}
                pairs.append(f"{form}\t{name}\t{case}\t{gender}")
                texts.append(json.dumps({"id": len(texts), "topic": name, "text": text, "entities": [entity]}))
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in (("pairs.tsv", pairs), ("texts.jsonl", texts)):
            Path(folder, name).write_text("\n".join(lines), encoding="utf-8")
        odmiana.train(Path(folder, "pairs.tsv"), path, lang="lt", texts=Path(folder, "texts.jsonl"))


SAMPLES = {
    HERE / f"index-{protocol.FORMAT_VERSION}.sqlite": fill,
    HERE / f"index-{protocol.FORMAT_VERSION}.ndjson": dump,
    HERE / f"labels-{labels.FORMAT_VERSION}.jsonl": lambda path: labels.append_labels(path, tuple(LABELS)),
    HERE / f"pack-{schema.FORMAT_VERSION}.pack": train,
}

if __name__ == "__main__":
    for sample, make in SAMPLES.items():
        if not sample.exists():
            make(sample)
