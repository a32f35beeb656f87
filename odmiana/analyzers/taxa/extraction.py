"""Taxonomic names, as programs use them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from odmiana import packs
from odmiana.analyzers.cascade import Cascade, Draft
from odmiana.analyzers.taxa.assembly import assemble
from odmiana.analyzers.taxa.plain import PlainText
from odmiana.analyzers.taxa.rules import Rules
from odmiana.analyzers.taxa.words import words_of
from odmiana.labels import Labels, LabelSource, labels_about, read_labels, with_digest
from odmiana.model import Mention


class Taxa:
    """Finds taxonomic names in text of any language, though its list of common words is mostly English."""

    code = "taxon"

    def __init__(self, *, labels: LabelSource = None) -> None:
        self.labels = labels_about(read_labels(labels), "taxon")
        self.fingerprint = with_digest(packs.common_words().manifest.fingerprint, self.labels)
        self._refused_genera: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for label in self.labels:
            if label.answer == "no" and len(words := words_of(label.text)) > 1:
                self._refused_genera[words[1:]].add(words[0])
        self.cascade = self.cascade_with(self.labels)

    def cascade_with(self, labels: Labels) -> Cascade:
        return Cascade(labels_about(labels, "taxon"), words_of, lambda text: " ".join(words_of(text)))

    def extract(self, text: str, *, cited: bool = False) -> list[Mention]:
        """The taxa in a text. With `cited`, also those in the titles of its bibliography."""
        return [mention for mention in next(self.analyse([text])) if cited or not mention.cited]

    def analyse(self, texts: Iterable[str]) -> Iterator[list[Mention]]:
        for plain in map(PlainText, texts):
            draft = Rules(plain).draft()
            decided = zip(draft.sequences, self.cascade.decide(draft), strict=True)
            found = assemble(plain, [(sequence, decision) for sequence, decision in decided if decision.is_name])
            yield [mention for mention in found if not self._is_refused(mention)]

    def _is_refused(self, mention: Mention) -> bool:
        """The cascade sees neither a subspecies nor what an abbreviation stands for."""
        genus, _, epithets = mention.base.lower().partition(" ")
        refused = self._refused_genera.get(words_of(epithets), ())
        return genus in refused or (genus[-1] == "." and any(own.startswith(genus[:-1]) for own in refused))

    def drafts(self, texts: Iterable[str]) -> Iterator[Draft]:
        return (Rules(PlainText(text)).draft() for text in texts)
