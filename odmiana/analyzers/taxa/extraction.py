"""Taxonomic names, as programs use them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from odmiana import packs
from odmiana.analyzers.finder import Finder, Proposal
from odmiana.analyzers.overrides import Draft, Overrides
from odmiana.analyzers.taxa.assembly import assemble
from odmiana.analyzers.taxa.plain import PlainText
from odmiana.analyzers.taxa.rules import Rules
from odmiana.analyzers.taxa.words import words_of
from odmiana.labels import Labels, LabelSource, labels_about, read_labels, with_digest
from odmiana.model import Mention


class Taxa(Finder):
    """Finds taxonomic names in text of any language, though its list of common words is mostly English.

    >>> [mention.base for mention in Taxa().extract("Lasius niger Linnaeus, 1758 nests here.")]
    ['Lasius niger']
    """

    code = "taxon"

    def __init__(self, *, labels: LabelSource = None) -> None:
        self.labels = labels_about(read_labels(labels), "taxon")
        self.fingerprint = with_digest(packs.common_words().manifest.fingerprint, self.labels)
        self._refused_genera: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for label in self.labels:
            if label.answer == "no" and len(words := words_of(label.text)) > 1:
                self._refused_genera[words[1:]].add(words[0])
        self._overrides = self.overrides_with(self.labels)

    def overrides_with(self, labels: Labels) -> Overrides:
        """Those of the labels that are about taxa, ready to decide a draft."""
        return Overrides(labels_about(labels, "taxon"), words_of, lambda text: " ".join(words_of(text)))

    def extract(self, text: str, *, cited: bool = False) -> list[Mention]:
        """The taxa in a text. With `cited`, also those in the titles of its bibliography."""
        return [mention for mention in next(self.analyse([text])) if cited or not mention.cited]

    def analyse(self, texts: Iterable[str]) -> Iterator[list[Mention]]:
        """Each text's taxa, including those in cited titles."""
        for text in texts:
            found = assemble(PlainText(text), self.propose([text])[0])
            yield [mention for mention in found if not self._is_refused(mention)]

    def propose(self, texts: Sequence[str], *, doubted: bool = False) -> list[list[Proposal]]:
        """Each text's taxa once the labels are applied. With `doubted`, also the candidates that were turned down."""
        decided = (draft.decide(self._overrides) for draft in self.drafts(texts))
        return [[own for own in proposals if doubted or own.is_name] for proposals in decided]

    def _is_refused(self, mention: Mention) -> bool:
        """Check the whole name against the labels, since a claim holds no subspecies and no expanded genus."""
        genus, _, epithets = mention.base.lower().partition(" ")
        refused = self._refused_genera.get(words_of(epithets), ())
        return genus in refused or (genus[-1] == "." and any(own.startswith(genus[:-1]) for own in refused))

    def drafts(self, texts: Iterable[str]) -> Iterator[Draft]:
        """Each text's claims, for a review."""
        return (Rules(PlainText(text)).draft() for text in texts)
