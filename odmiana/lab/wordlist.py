"""Build the list of common words that are seldom taxonomic names: `python -m odmiana.lab.wordlist`."""

from hashlib import sha256
from math import log10

from odmiana import packs
from odmiana.packs.schema import FORMAT_VERSION, Attribution, Conventions, Manifest
from odmiana.packs.table import encode_table
from odmiana.text import fold

LEAST_SHARES = {"en": 1e-7, "de": 1e-5, "es": 1e-5, "fr": 1e-5, "it": 1e-5, "pt": 1e-5}
"""Papers in English have abstracts, labels and references in these other languages."""
FOREIGN = 35
_SOURCE = Attribution("wordfreq", "Robyn Speer, and the sources that it credits", "CC BY-SA 4.0")


def zipf_by_word() -> dict[str, int]:
    """Tenths of the base-10 logarithm of a word's count in a billion, in the language that has it most."""
    from wordfreq import get_frequency_dict

    found: dict[str, int] = {}
    for lang, least in LEAST_SHARES.items():
        for word, share in get_frequency_dict(lang).items():
            if share >= least and (plain := fold(word)).isalpha() and plain.isascii():
                zipf = round(10 * (log10(share) + 9))
                # Many a Romance word is an epithet too: ancora, blanca.
                found[plain] = max(found.get(plain, 0), zipf if lang == "en" or len(plain) < 5 else min(zipf, FOREIGN))
    return found


if __name__ == "__main__":
    table = encode_table(zipf_by_word())
    manifest = Manifest(
        FORMAT_VERSION, "taxon", "Common words", sha256(table).hexdigest()[:12], (_SOURCE,), Conventions()
    )
    packs.write(packs.COMMON_WORDS, manifest, {"frequencies": table})
