"""Taxonomic names, as programs use them."""

from collections.abc import Iterable, Iterator

from odmiana import packs
from odmiana.analyzers.cascade import Cascade, Draft
from odmiana.analyzers.taxa.assembly import assemble
from odmiana.analyzers.taxa.grammar import Bare
from odmiana.analyzers.taxa.rules import Rules, words_of
from odmiana.labels import Labels, LabelSource, labels_about, read_labels, with_digest
from odmiana.model import Mention


class Taxa:
    """Finds taxonomic names in text of any language, though its list of common words is mostly English."""

    code = "taxon"

    def __init__(self, *, labels: LabelSource = None) -> None:
        self.labels = labels_about(read_labels(labels), "taxon")
        self.fingerprint = with_digest(packs.common_words().manifest.fingerprint, self.labels)
        self.cascade = self.cascade_with(self.labels)

    def cascade_with(self, labels: Labels) -> Cascade:
        return Cascade(labels_about(labels, "taxon"), words_of)

    def extract(self, text: str, *, cited: bool = False) -> list[Mention]:
        """The taxa in a text. With `cited`, also those in the titles of its bibliography."""
        return [mention for mention in next(self.analyse([text])) if cited or not mention.cited]

    def analyse(self, texts: Iterable[str]) -> Iterator[list[Mention]]:
        for bare in map(Bare, texts):
            draft = Rules(bare).draft()
            decided = zip(draft.sequences, self.cascade.decide(draft), strict=True)
            yield assemble(bare, [(sequence, decision) for sequence, decision in decided if decision.is_name])

    def drafts(self, texts: Iterable[str]) -> Iterator[Draft]:
        return (Rules(Bare(text)).draft() for text in texts)
