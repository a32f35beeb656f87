"""XLM-RoBERTa's subword vectors, which tell the tagger about words that its training texts lack."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from odmiana.analyzers.tagger.network import Matrix
from odmiana.analyzers.tagger.subwords import LONGEST_OPENING, OPENING, subwords_of
from odmiana.errors import OdmianaError
from odmiana.lab.packs.material import LabelledText
from odmiana.packs import Pack
from odmiana.packs.schema import Attribution

MODEL = "FacebookAI/xlm-roberta-base"
ATTRIBUTION = Attribution("XLM-RoBERTa base, subword vectors and teacher", "Conneau et al. 2020, Facebook AI", "MIT")
DIMENSIONS = 128
"""How many principal components of a vector the networks are shown."""
LEAST_LETTER_SHARE = 1e-4
"""A letter belongs to a language's alphabet from this share of its texts."""
SAMPLED_NAMES = 20_000
PCA_SAMPLE = 20_000


def subword_rows() -> dict[str, int]:
    """The model's subwords that are made of letters, each with its row in the model's table."""
    vocabulary = json.loads(_fetched("tokenizer.json").read_bytes())["model"]["vocab"]
    return {subword: row for row, (subword, _) in enumerate(vocabulary) if subword.removeprefix(OPENING).isalpha()}


def needed_subwords(rows: Mapping[str, int], pack: Pack, texts: Iterable[LabelledText]) -> list[str]:
    """The subwords of a language's texts, words and names, and every capitalised one in its alphabet."""
    words = {word for text in texts for word in re.findall(r"[^\W\d_]+", text.text)}
    letters = Counter("".join(words).lower())
    alphabet = {letter for letter, count in letters.items() if count >= LEAST_LETTER_SHARE * letters.total()}
    names = sorted(pack.names)
    words.update(name.capitalize() for name in names[:: len(names) // SAMPLED_NAMES + 1])
    needed = {subword for word in words for subword in subwords_of(word, rows)}
    for subword in rows:
        word = subword[1:]
        is_possible = subword[0] == OPENING and len(subword) <= LONGEST_OPENING and alphabet.issuperset(word.lower())
        if is_possible and (word[0].isupper() or "common" in (pack.words.get(word) or ())):
            needed.add(subword)
    return sorted(needed)


def subword_vectors(subwords: Sequence[str]) -> Matrix:
    """A row for each subword: its vector's principal components, whether it opens a word, and its length."""
    from safetensors import safe_open

    rows = subword_rows()
    with safe_open(_fetched("model.safetensors"), "numpy") as weights:
        vectors = weights.get_tensor("roberta.embeddings.word_embeddings.weight")[[rows[own] for own in subwords]]
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    sample = vectors[:: len(vectors) // PCA_SAMPLE + 1]
    components = vectors @ np.linalg.eigh(sample.T @ sample)[1][:, -DIMENSIONS:]
    shapes = [(2 * (subword[0] == OPENING) - 1, len(subword) / 2 - 3) for subword in subwords]
    return np.hstack([components / components.std(axis=0), shapes], dtype=np.float32)


def _fetched(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(MODEL, name))
    except OSError as error:
        raise OdmianaError(f"cannot fetch {name} of {MODEL}: {error}") from error
