// All that the page says. Names stand after a colon, so that no sentence has to inflect them.
import { current } from "./address.js";

const WORDS = {
  en: {
    name: "English",
    search: "Search",
    placeholder: "A person, and a topic if you like",
    articles: { one: "article", other: "articles" },
    welcome: "Find a person in every form of their name",
    introduction: "Type a name in any grammatical case, with or without diacritics. Add words to narrow the search, or put a phrase in quotes.",
    commonest: "Most often mentioned",
    indexed: "In the index:",
    noDocuments: "There are no articles here yet",
    howToIndex: "Add some with the command “odmiana index”, then reload this page.",
    understood: "Searched for",
    person: "person",
    word: "word",
    phrase: "as typed",
    corrected: (typed) => `Nobody is called “${typed}”, so this is the nearest spelling.`,
    takenFor: (typed, name) => `“${typed}” was taken for ${name}.`,
    scattered: "No article has this name. These have all its words, anywhere in the text.",
    or: "or",
    without: "without",
    foundAs: "How the articles were found",
    everyHit: "All",
    asPerson: "As a person",
    asWords: "As words",
    foundAsWords: "found as words",
    exactly: "Search for the exact words instead",
    inflected: "Search for every form instead",
    order: "Order",
    best: "Best match",
    newest: "Newest",
    since: "From",
    until: "To",
    form: "Form",
    remove: "Remove this filter",
    untitled: "Untitled",
    pages: "Pages",
    previous: "Previous",
    next: "Next",
    page: (page, last) => `Page ${page} of ${last}`,
    pastTheEnd: "The results end before this page",
    firstPage: "Go to the first page",
    nothing: "Nothing was found",
    advice: "Check the spelling, try the surname alone, or use fewer words.",
    filteredAdvice: "The filters may be leaving out what you need.",
    unfiltered: "Search without the filters",
    summary: "About these results",
    toSummary: "Forms, chart and people ↓",
    timeline: "Articles over time",
    forms: "Forms of the name",
    more: (count) => `${count} more`,
    companions: "Mentioned together",
    strongest: "Closest ties first.",
    lift: (times) => `${times} times as often as by chance`,
    namesakes: "Which person?",
    guessed: "These may be different people, going by the words around the name.",
    tellApart: "Tell namesakes apart",
    badRequest: "This search cannot be run",
    badRequestAdvice: "Shorten the query, or check the page’s address.",
    startOver: "Start over",
    failed: "Search is not available right now",
    failedAdvice: "The server or its index is not answering. Your search is kept in the address.",
    retry: "Try again",
  },
  pl: {
    name: "Polski",
    search: "Szukaj",
    placeholder: "Osoba i ewentualnie temat",
    articles: { one: "artykuł", few: "artykuły", many: "artykułów", other: "artykułu" },
    welcome: "Znajdź osobę w każdej formie nazwiska",
    introduction: "Wpisz imię i nazwisko w dowolnym przypadku, z polskimi znakami lub bez. Dodaj słowa, aby zawęzić wyniki, albo ujmij frazę w cudzysłów.",
    commonest: "Najczęściej wymieniani",
    indexed: "W indeksie:",
    noDocuments: "Nie ma tu jeszcze artykułów",
    howToIndex: "Dodaj je poleceniem „odmiana index” i odśwież stronę.",
    understood: "Szukano",
    person: "osoba",
    word: "słowo",
    phrase: "dosłownie",
    corrected: (typed) => `Nikt nie nazywa się „${typed}”, więc to najbliższa pisownia.`,
    takenFor: (typed, name) => `„${typed}” odczytano jako: ${name}.`,
    scattered: "Tej osoby nie ma w żadnym artykule. Poniższe zawierają wszystkie słowa, w dowolnym miejscu.",
    or: "lub",
    without: "bez",
    foundAs: "Jak znaleziono artykuły",
    everyHit: "Wszystkie",
    asPerson: "Jako osoba",
    asWords: "Jako słowa",
    foundAsWords: "znaleziony jako słowa",
    exactly: "Szukaj dokładnie tych słów",
    inflected: "Szukaj we wszystkich formach",
    order: "Kolejność",
    best: "Najtrafniejsze",
    newest: "Najnowsze",
    since: "Od",
    until: "Do",
    form: "Forma",
    remove: "Usuń ten filtr",
    untitled: "Bez tytułu",
    pages: "Strony",
    previous: "Poprzednia",
    next: "Następna",
    page: (page, last) => `Strona ${page} z ${last}`,
    pastTheEnd: "Wyniki kończą się przed tą stroną",
    firstPage: "Przejdź do pierwszej strony",
    nothing: "Niczego nie znaleziono",
    advice: "Sprawdź pisownię, wpisz samo nazwisko albo użyj mniejszej liczby słów.",
    filteredAdvice: "Filtry mogą pomijać to, czego szukasz.",
    unfiltered: "Szukaj bez filtrów",
    summary: "O tych wynikach",
    toSummary: "Formy, wykres i osoby ↓",
    timeline: "Artykuły w czasie",
    forms: "Formy nazwiska",
    more: (count) => `Jeszcze ${count}`,
    companions: "Wymieniani razem",
    strongest: "Od najsilniej powiązanych.",
    lift: (times) => `${times} razy częściej, niż wynikałoby z przypadku`,
    namesakes: "Która osoba?",
    guessed: "Sądząc po słowach wokół nazwiska, mogą to być różne osoby.",
    tellApart: "Rozróżnij imienników",
    badRequest: "Nie można wykonać tego wyszukiwania",
    badRequestAdvice: "Skróć zapytanie albo sprawdź adres strony.",
    startOver: "Zacznij od nowa",
    failed: "Wyszukiwarka jest chwilowo niedostępna",
    failedAdvice: "Serwer lub indeks nie odpowiada. Twoje zapytanie jest zachowane w adresie strony.",
    retry: "Spróbuj ponownie",
  },
};

/** What differs where the index holds another kind of name. */
const OF_KIND = {
  taxon: {
    en: {
      placeholder: "A species, and other words if you like",
      welcome: "Find a species however its name is written",
      introduction: "Type a genus and a species, in full or abbreviated, with or without authors. Add words to narrow the search, or put a phrase in quotes.",
      person: "taxon",
      asPerson: "As a taxon",
      advice: "Check the spelling, give both the genus and the species, or use fewer words.",
      toSummary: "Forms, chart and taxa ↓",
      strongest: "Closest ties first.",
    },
    pl: {
      placeholder: "Gatunek i ewentualnie inne słowa",
      welcome: "Znajdź gatunek w każdym zapisie nazwy",
      introduction: "Wpisz rodzaj i gatunek, w całości lub skrótem, z autorami lub bez. Dodaj słowa, aby zawęzić wyniki, albo ujmij frazę w cudzysłów.",
      commonest: "Najczęściej wymieniane",
      person: "takson",
      asPerson: "Jako takson",
      advice: "Sprawdź pisownię, podaj rodzaj i gatunek albo użyj mniejszej liczby słów.",
      toSummary: "Formy, wykres i taksony ↓",
      forms: "Formy nazwy",
      companions: "Wymieniane razem",
      strongest: "Od najsilniej powiązanych.",
    },
  },
};

let kind;

/** Takes the kind of name from an answer of the server, and hands the answer on. */
export function withKindNoted(answer) {
  kind = answer.kind;
  return answer;
}

const DATES = {
  day: { day: "numeric", month: "long", year: "numeric" },
  month: { month: "long", year: "numeric" },
  year: { year: "numeric" },
};

export function language() {
  const wanted = [current("lang"), ...navigator.languages.map((tag) => tag.split("-")[0])];
  return wanted.find((code) => Object.hasOwn(WORDS, code)) ?? "en";
}

export const otherLanguage = () => Object.keys(WORDS).find((code) => code !== language());

export const words = (code = language()) => ({ ...WORDS[code], ...OF_KIND[kind]?.[code] });

export const number = (value) => value.toLocaleString(language(), { maximumFractionDigits: 1 });

export const articles = (count) => `${number(count)} ${words().articles[new Intl.PluralRules(language()).select(count)]}`;

/** The day that the date itself shows, in whatever zone the reader is. */
export function date(text, unit = "day") {
  const day = new Date(`${text.slice(0, 10)}T00:00Z`);
  return isNaN(day) ? text : day.toLocaleDateString(language(), { ...DATES[unit], timeZone: "UTC" });
}
