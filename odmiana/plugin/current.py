"""What an open index keeps in memory between calls, and when each part is read again."""

from pathlib import Path
from time import monotonic

from odmiana.analyzers.analysis import Analysis
from odmiana.analyzers.detection import USUAL
from odmiana.analyzers.language import Language, load
from odmiana.engines.protocol import Engine
from odmiana.indexer.kept_packs import pack_copies
from odmiana.indexer.readers import read_lines
from odmiana.labels import Labels
from odmiana.people.aliases import Aliases
from odmiana.people.decisions import DecisionLog
from odmiana.people.register import Register
from odmiana.plugin.planner import Planner

SETTINGS_SECONDS = 10
CACHED_NAMES = 2048
"""For each language. Queries bring new names slowly, so caches sized for indexing would keep a server growing."""


class Current:
    """An index's settings, aliases and planner, each made anew only when what it depends on has changed."""

    def __init__(
        self,
        engine: Engine,
        log: DecisionLog,
        lang: str | Path | None,
        labels: Labels | None,
        alias_file: str | Path | None,
    ) -> None:
        self._engine, self._log = engine, log
        self._lang, self._labels, self._alias_file = lang, labels, alias_file
        self._saved: tuple[dict[str, str], Analysis] | None = None
        self._saved_expires = 0.0
        self._aliases: tuple[list[str], Aliases] | None = None
        self._revision: object = None
        self._planner: tuple[object, Planner] | None = None

    def saved(self) -> tuple[dict[str, str], Analysis]:
        """The index's settings as they were a few seconds ago at most, and the analysis that they describe."""
        if self._saved is None or monotonic() > self._saved_expires:
            settings = self._engine.settings()
            if self._saved is None or self._saved[0] != settings:
                copies = pack_copies(self._engine, settings)
                analysis = Analysis(settings, labels=self._labels, cached_names=CACHED_NAMES, pack_copies=copies)
                self._saved = settings, analysis
            self._saved_expires = monotonic() + SETTINGS_SECONDS
        return self._saved

    def expire_settings(self) -> None:
        self._saved_expires = 0.0

    def languages(self) -> list[Language]:
        return self.saved()[1].saved_languages or [load(self._lang or USUAL, labels=self._labels)]

    def register(self) -> Register:
        return self.planner().register

    def planner(self) -> Planner:
        """The last planner and its register are kept for as long as the index stays as it was."""
        revision = self._engine.revision()
        if revision != self._revision:  # the index may have been made anew, with other settings
            self._revision = revision
            self.expire_settings()
        analysis, aliases, decisions = self.saved()[1], self._current_aliases(), self._log.decisions()
        state, kept = (revision, analysis, aliases, decisions), self._planner
        if kept is None or kept[0] != state or kept[1].register.is_worn:
            languages = self.languages()
            is_multilingual = analysis.saved.has_unread or len(languages) > 1
            register = Register(self._engine, languages, aliases.corrected(decisions), is_multilingual=is_multilingual)
            if kept and kept[0] == state:
                register.inherit(kept[1].register)
            self._planner = kept = state, Planner(register, analysis.kind)
        return kept[1]

    def _current_aliases(self) -> Aliases:
        lines = [] if self._alias_file is None else read_lines(self._alias_file)
        if self._aliases is None or self._aliases[0] != lines:
            self._aliases = lines, Aliases(lines, self.languages()[0], str(self._alias_file))
        return self._aliases[1]
