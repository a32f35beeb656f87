import json
import re
import shutil
import tomllib
import zipfile
from pathlib import Path

import pytest

import odmiana
from odmiana import packs
from odmiana.lab.build import credits_of
from odmiana.lab.packs.material import Recipe

ROOT = Path(__file__).parents[1]
SPDX = {
    None: {"LicenseRef-No-Licence-Stated"},
    "Public domain": set(),
    "MIT and CC0 1.0": {"MIT", "CC0-1.0"},
    "CC BY": {"CC-BY-4.0"},
    "ODbL, CC BY and CC BY-SA": {"ODbL-1.0", "CC-BY-4.0", "CC-BY-SA-4.0"},
}


@pytest.mark.parametrize("lang", packs.languages())
def test_a_bundled_pack_is_small_and_matches_its_recipe(lang):
    pack, recipe = odmiana.load(lang).pack, Recipe.bundled(lang)
    assert pack.path.stat().st_size < 15_000_000
    assert pack.manifest.conventions == recipe.conventions
    assert pack.manifest.sources == credits_of(recipe, list(map(Recipe.bundled, packs.languages())))


@pytest.mark.parametrize("lang", packs.languages())
def test_the_wheels_metadata_covers_each_source_of_a_pack(lang):
    declared = set(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["license"].split(" AND "))
    notice = set(re.findall(r"\w+", (ROOT / "NOTICE").read_text(encoding="utf-8")))
    for source in odmiana.load(lang).pack.manifest.sources:
        assert (SPDX[source.licence] if source.licence in SPDX else {source.licence.replace(" ", "-")}) <= declared
        assert set(filter(str.istitle, re.findall(r"\w+", source.credit))) <= notice
    assert not any("-NC" in licence for licence in declared)


def test_the_bundled_packs_are_small_together():
    assert sum(packs.find(lang).stat().st_size for lang in packs.languages()) < 75_000_000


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


def test_a_pack_that_is_written_again_is_loaded_again(tmp_path):
    path = tmp_path / "own.pack"
    for code in ("bg", "sl"):
        shutil.copyfile(packs.find(code), path)
        assert odmiana.load(path).code == code
