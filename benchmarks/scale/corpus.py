"""Articles multiplied with other surnames, and queries drawn from them."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import msgspec

import odmiana

SYLLABLES = [consonant + vowel for consonant in "bdgklmnprstwz" for vowel in "aeiou"]
_CYRILLIC = {"szcz": "щ", "sz": "ш", "cz": "ч", "rz": "ж", "ch": "х", "ja": "я", "ju": "ю", "ą": "он", "ę": "ен"}
_CYRILLIC |= dict(zip("abcćdefghijklłmnńoóprsśtuvwyzźż", "абцчдефгхийкллмнноупрсстуввызжж", strict=True))
_LETTERS = re.compile("|".join(_CYRILLIC))


class Corpus:
    def __init__(self, articles: str) -> None:
        self.documents = list(odmiana.read(articles))
        self.mentions = list(odmiana.load("pl").extract_many(document.text for document in self.documents))

    def write(self, path: Path, count: int, longest: int | None = None) -> Path:
        """So many articles. Each pass over them respells another half of the surnames, and keeps their endings."""
        with path.open("wb") as file:
            for number in range(count):
                copy, at = divmod(number, len(self.documents))
                document = self.documents[at]
                text = "".join(self._respelt(at, copy, longest))
                row = {"id": number, "title": document.title, "snippet": document.snippet * (not longest), "text": text}
                file.write(msgspec.json.encode(row | {"date": document.date}) + b"\n")
        return path

    def _respelt(self, at: int, copy: int, longest: int | None) -> Iterator[str]:
        text, done = self.documents[at].text[:longest], 0
        for mention in self.mentions[at] if copy else ():
            surname = mention.text.rpartition(" ")[2]
            choice = crc32(f"{copy} {surname[:4]}".encode())
            if choice % 2 and len(surname) > 4 and mention.end <= len(text):
                place = mention.end - len(surname) + 2
                yield text[done:place] + SYLLABLES[choice // 2 % len(SYLLABLES)]
                done = place
        yield text[done:]

    def queries(self, each: int, seed: int) -> dict[str, list[str]]:
        chance = random.Random(seed)
        named = [sorted({own.person for own in found if own.person.count(" ") == 1}) for found in self.mentions]
        ranked = [name for name, _ in Counter(name for names in named for name in names).most_common()]
        ranked = [name for name in ranked if name.replace(" ", "").isalpha() and len(name.split()[1]) > 4]
        known = ranked[:2000]

        def article() -> int:
            return chance.choice(
                [at for at in chance.sample(range(len(named)), 200) if named[at] and self.documents[at].title]
            )

        def topic(at: int, length: int = 1) -> str:
            """Neighbouring words of the article, in lower case and too long to be function words."""
            runs = _runs(self.documents[at].content.split(), length)
            topics = [run for run in runs if all(word.isalpha() and word.islower() and len(word) > 4 for word in run)]
            return " ".join(chance.choice(topics or [["rok"]]))

        def place_or_firm(at: int) -> str:
            """A capitalised word inside a sentence that is part of no person's name."""
            persons = {word for mention in self.mentions[at] for word in mention.text.split()}
            pairs = _runs(self.documents[at].text.split(), 2)
            capitalised = [word for before, word in pairs if before.isalpha() and word.isalpha() and word.istitle()]
            return chance.choice([word for word in capitalised if word not in persons] or ["Polska"])

        def with_topic() -> str:
            at = article()
            return f"{chance.choice(named[at])} {topic(at)}"

        def non_person() -> str:
            at = article()
            return chance.choice([topic(at), topic(at, 2), place_or_firm(at), f"{place_or_firm(at)} {topic(at)}"])

        def with_operator() -> str:
            at = article()
            name, other = chance.choice(named[at]), chance.choice(known)
            return chance.choice(
                [f'"{name}"', f"{name} OR {other}", f"{other} -{topic(at)}", f'{name} "{topic(at, 2)}"']
            )

        def with_typo(name: str) -> str:
            at = chance.randrange(name.index(" ") + 2, len(name) - 1)
            return name[:at] + name[at + 1] + name[at] + name[at + 2 :]

        return {
            "rare people": chance.sample(ranked[len(ranked) // 4 :], each),
            "very common people": chance.sample(ranked[: 2 * each], each),
            "bare surnames": [name.split()[1] for name in chance.sample(known, each)],
            "typos": list(map(with_typo, chance.sample(known, each))),
            "another script": [
                _LETTERS.sub(lambda found: _CYRILLIC[found[0]], name.lower()).title()
                for name in chance.sample(known, each)
            ],
            "names with topic words": [with_topic() for _ in range(each)],
            "non-persons": [non_person() for _ in range(each)],
            "operators": [with_operator() for _ in range(each)],
        }


def _runs(words: list[str], length: int) -> list[list[str]]:
    return [words[start : start + length] for start in range(len(words) - length + 1)]
