import json
import zipfile

import pytest

import odmiana
from odmiana import packs
from odmiana.lab.packs.material import Recipe
from odmiana.lab.packs.sources import LABELLED


@pytest.mark.parametrize("lang", packs.languages())
def test_a_bundled_pack_is_small_and_matches_its_recipe(lang):
    pack, recipe = odmiana.load(lang).pack, Recipe.bundled(lang)
    assert pack.path.stat().st_size < 15_000_000
    assert pack.manifest.conventions == recipe.conventions
    lent = {
        s.name: s.licence for other in recipe.neighbours for s in Recipe.bundled(other).sources if s.format in LABELLED
    }
    assert {s.name: s.licence for s in pack.manifest.sources} == lent | {s.name: s.licence for s in recipe.sources}


def test_a_newer_pack_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "new.pack", "w") as archive:
        archive.writestr("manifest.json", json.dumps({"format_version": 99}))
    with pytest.raises(odmiana.PackError, match="pack format 99"):
        odmiana.load(tmp_path / "new.pack")


def test_a_damaged_pack_is_refused(tmp_path):
    data = bytearray(packs.find("pl").read_bytes())
    data[100_000:100_010] = bytes(10)
    (tmp_path / "damaged.pack").write_bytes(data)
    with pytest.raises(odmiana.PackError, match="not a readable language pack"):
        odmiana.load(tmp_path / "damaged.pack").extract("Jan Kowalski")
