// All that the page says is in words/, a file for each language.
// Names stand after a colon there, so that no sentence has to inflect them.
import { current } from "./address.js";

export const LANGUAGES = {
  en: "English", pl: "Polski", cs: "Čeština", sk: "Slovenčina", sl: "Slovenščina", hr: "Hrvatski",
  sr: "Српски", ru: "Русский", uk: "Українська", bg: "Български",
};
const DATES = {
  day: { day: "numeric", month: "long", year: "numeric" },
  month: { month: "long", year: "numeric" },
  year: { year: "numeric" },
};
let loaded = { code: "", table: {} };
let kind;

/** Fetches the words that the address or the browser asks for. If that fails, the present ones stay. */
export async function loadWords() {
  const wanted = [current("lang"), ...navigator.languages.map((tag) => tag.split("-")[0])];
  const code = wanted.find((own) => Object.hasOwn(LANGUAGES, own)) ?? "en";
  if (code === loaded.code) return;
  const table = await fetch(`words/${code}.json`).then((response) => response.json()).catch(() => null);
  if (table) loaded = { code, table };
}

export const language = () => loaded.code || "en";

/** Some words differ where the index holds another kind of name, such as taxa. */
export const noteKind = (own) => (kind = own);

/** All the words, or one sentence with its {gaps} filled. */
export function words(key, values) {
  const all = { ...loaded.table, ...loaded.table.kinds?.[kind] };
  return key ? all[key].replace(/\{(\w+)\}/g, (_, name) => values[name]) : all;
}

export const number = (value) => value.toLocaleString(language(), { maximumFractionDigits: 1 });

export const articles = (count) => `${number(count)} ${words().articles[new Intl.PluralRules(language()).select(count)]}`;

const dayOf = (text) => new Date(/^\d{4}-\d\d-\d\d/.test(text) ? `${text.slice(0, 10)}T00:00Z` : NaN);
const format = (unit) => new Intl.DateTimeFormat(language(), { ...DATES[unit], timeZone: "UTC" });

/** The day that the date itself shows, in whatever zone the reader is. */
export const date = (text, unit = "day") => (isNaN(dayOf(text)) ? text : format(unit).format(dayOf(text)));

export const dates = (since, until, unit = "day") =>
  dayOf(since) <= dayOf(until) ? format(unit).formatRange(dayOf(since), dayOf(until)) : `${date(since)} – ${date(until)}`;
