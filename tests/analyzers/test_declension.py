"""Declension outside Polish, one name for each rule of the grammar. The expected forms are model-written."""

import pytest

import odmiana
from odmiana.names.word_forms import topic_forms
from odmiana.text import fold


@pytest.mark.parametrize(
    ("lang", "name", "gender", "case", "expected"),
    [
        ("uk", "Іван Петрович", "m", "voc", "Іване Петровичу"),
        ("uk", "Федір Савчук", "m", "gen", "Федора Савчука"),
        ("uk", "Ігор Савчук", "m", "gen", "Ігоря Савчука"),
        ("uk", "Мирон Білокінь", "m", "gen", "Мирона Білоконя"),
        ("uk", "Оксана Зелена", "f", "gen", "Оксани Зеленої"),
        ("uk", "Жизель Бондаренко", "f", "gen", "Жизелі Бондаренко"),
        ("ru", "Аркадий Полтавец", "m", "gen", "Аркадия Полтавца"),
        ("ru", "Матвей Луговской", "m", "inst", "Матвеем Луговским"),
        ("ru", "Вера Колючая", "f", "gen", "Веры Колючей"),
        ("cs", "Petr Vrbata", "m", "voc", "Petře Vrbato"),
        ("cs", "Radim Král", "m", "voc", "Radime Králi"),
        ("cs", "Václava", None, "voc", "Václavo"),
        ("cs", "Norberta", None, "voc", "Norberto"),
        ("ru", "Гаврило", "m", "gen", "Гаврилы"),
        ("sl", "Peter", "m", "gen", "Petra"),
        ("pl", "James Norton", "m", "gen", "Jamesa Nortona"),
        ("pl", "Herve Renard", "m", "gen", "Herve Renarda"),
        ("pl", "Henryk Poincare", "m", "dat", "Henrykowi Poincare"),
        ("pl", "Steve Norton", "m", "gen", "Steve'a Nortona"),
    ],
)
def test_the_grammars_classes(lang, name, gender, case, expected):
    assert odmiana.load(lang).inflect(name, gender=gender)[case] == expected


@pytest.mark.parametrize(
    ("lang", "name", "expected"),
    [
        ("pl", "prof. Anna Nowak", "prof. Annie Nowak"),
        ("pl", "dr Jan Nowak", "dr Janowi Nowakowi"),
        ("cs", "MUDr. Jana Nováková, Ph.D.", "MUDr. Janě Novákové, Ph.D."),
        ("ru", "проф. Иван Петров", "проф. Ивану Петрову"),
        ("uk", "Анна-Софія Гнатюк", "Анні-Софії Гнатюк"),
    ],
)
def test_titles_stay_and_both_halves_of_a_womans_name_decline(lang, name, expected):
    assert odmiana.load(lang).inflect(name)["dat"] == expected


@pytest.mark.parametrize(
    ("lang", "name", "base"),
    [
        ("cs", "Johna Galswortha", "John Galsworth"),
        ("cs", "Iona Iliescua", "Ion Iliescu"),
        ("cs", "Ježíše Krista", "Ježíš Kristus"),
        ("sk", "Blakea Stonea", "Blake Stone"),
        ("sl", "Marka Twaina", "Mark Twain"),
        ("hr", "Brucea Leeja", "Bruce Lee"),
        ("sr", "Nikolae Čaušesku", "Nikolae Čaušesku"),
        ("ru", "Алена Воронцова", "Алена Воронцова"),
        ("uk", "Лесеві Курбасу", "Лесь Курбас"),
    ],
)
def test_base_forms_of_names_from_abroad_and_at_home(lang, name, base):
    assert odmiana.load(lang).base(name) == base


def test_a_slovene_womans_possessive_is_linked_to_her():
    mentions = odmiana.load("sl").extract("Govorila je Emma Watson. Kot je dejala Watsonova, film še ni končan.")
    assert [mention.person for mention in mentions] == ["Emma Watson", "Emma Watson"]


def test_a_final_patronymic_puts_the_surname_first():
    best = odmiana.load("uk").reader.parse("Вітер Зоресвіт Олександрович")[0]
    assert (best.surnames[0], best.surnames[-1]) == (True, False)


def test_a_lone_given_name_is_not_taken_for_another_ones_vocative():
    assert [odmiana.load("pl").base(word) for word in ("Mario", "Julio", "Piotrze")] == ["Mario", "Julio", "Piotr"]


@pytest.mark.parametrize(
    ("lang", "base", "form"),
    [
        ("uk", "Київ", "Києва"),
        ("uk", "Харків", "Харкова"),
    ],
)
def test_a_city_and_its_altered_form_find_each_other(lang, base, form):
    language = odmiana.load(lang)
    assert fold(form.lower()) in topic_forms(language, base)[0]
    assert fold(base.lower()) in topic_forms(language, form)[0]


def test_with_a_small_dictionary_of_common_words_a_topic_declines_like_a_name():
    assert {"vlade", "vladi", "vlado"} <= set(topic_forms(odmiana.load("sl"), "vlada")[0])
