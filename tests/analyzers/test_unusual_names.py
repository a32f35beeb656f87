"""Names with unusual parts, and names with close neighbours. The texts are model-written and model-labelled."""

import pytest

import odmiana
from odmiana.analyzers.analysis import Analysis
from odmiana.analyzers.settings import IndexSettings

PEOPLE = [
    ("pl", "Rozmawiał z Tadeuszem „Zośką” Zawadzkim.", ["Tadeusz Zawadzki"]),
    ("cs", 'Zpíval Karel "Kája" Novotný.', ["Karel Novotný"]),
    ("ru", "Слово дали Петровой (Орловой) Анне Ивановне.", ["Петрова Анна Ивановна"]),
    ("pl", "Głosowali Jan Nowak (Lewica) Anna Kowalska.", ["Jan Nowak", "Anna Kowalska"]),
    ("pl", "Przemawiała Ursula von\nder Leyen.", ["Ursula von der Leyen"]),
    ("pl", "Mówił o tym Jan Kowalski ten\nRok był dobry.", ["Jan Kowalski"]),
    ("ru", "Письмо вручили Мамедовой Лейле Рашид кызы.", ["Мамедова Лейла Рашид кызы"]),
    ("pl", "Marine Le Pen wygrała. Zwolennicy Le Pen świętują.", ["Marine Le Pen"] * 2),
    ("pl", "Prezydent Yoon Suk-yeol przybył do Warszawy.", ["Yoon Suk-yeol"]),
    ("pl", "Spotkał się z Kim Dzong Unem.", ["Kim Dzong Un"]),
    ("pl", "Przywódczyni Aung San Suu Kyi milczy. Apelują do Suu Kyi.", ["Aung San Suu Kyi"] * 2),
    ("pl", "Premier Ewa Kopacz Fot. Jan Nowak", ["Ewa Kopacz", "Jan Nowak"]),
    ("pl", "Po wyborze Donalda Trumpa Pekin zmienił kurs.", ["Donald Trump"]),
    ("pl", "Donald Trump milczy. Donald Trump Jr. odmówił.", ["Donald Trump", "Donald Trump Jr."]),
    ("pl", "To list do Donalda Trumpa juniora.", ["Donald Trump junior"]),
    ("pl", "Trump milczy. Przyjechała córka Donalda Trumpa Ivanka.", ["Donald Trump", "Donald Trump", "Ivanka"]),
    ("uk", "Це сказав лікар з Університету Північної Кароліни Девід Вебер.", ["Девід Вебер"]),
    ("uk", 'За словами директора "Укрпошти" Богдана Коваленка, черг немає.', ["Богдан Коваленко"]),
    ("pl", "Mieszka przy ul. Marszałka Józefa Piłsudskiego.", []),
]


@pytest.mark.parametrize(("lang", "text", "people"), PEOPLE)
def test_people(lang, text, people):
    assert [mention.person for mention in odmiana.load(lang).extract(text)] == people


def test_a_woman_is_found_under_her_maiden_name(tmp_path):
    with odmiana.Index(tmp_path / "news.db", lang="ru") as index:
        index.add([{"id": "1", "text": "Слово дали Петровой (Орловой) Анне Ивановне."}])
        for query in ("Анна Петрова", "Анна Орлова"):
            assert [hit.found_as for hit in index.search(query).hits] == ["person"]


def test_names_found_by_older_rules_are_not_current():
    polish = odmiana.load("pl")
    for fingerprint, is_current in (polish.pack.manifest.fingerprint, False), (polish.fingerprint, True):
        saved = IndexSettings(packs={"pl": "pl"}, fingerprints=frozenset([fingerprint]))
        assert Analysis(saved.stored()).is_current is is_current
