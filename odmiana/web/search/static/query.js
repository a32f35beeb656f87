// A chosen person is searched for as person:ID, and shown by name.
import { NO_PERSON_FILTERS, address, current, isExact } from "./address.js";

const LEADING = /^(?:person:[\p{L}\p{N}_.:~/-]+(?:\s+|$))*/u;
const TRAILING = /(?:\s+person:[\p{L}\p{N}_.:~/-]+)*$/u;
const names = new Map();
let firstPerson = "";

export const token = (id) => `person:${id}`;
export const rememberName = (id, name) => names.set(token(id), name);
/** Text with each person:ID replaced by the name, where an answer has given it. */
export const withNames = (text) => text.replace(/person:[^\s()]+/g, (own) => names.get(own) ?? own);

/** Takes the persons from a search's answer. */
export function notePersons(persons) {
  firstPerson = persons[0]?.typed ?? "";
  for (const { typed, name } of persons) {
    if (typed.startsWith("person:") && name !== typed) names.set(typed, name);
  }
}

function hasOuterOr(text) {
  let outer = text.replace(/["„“«][^"„“”«»]*["”“»]/g, "x");
  while (/\([^()]*\)/.test(outer)) outer = outer.replace(/\([^()]*\)/g, "x");
  return /(^|\s)OR(\s|$)/.test(outer);
}

/** The chosen people before and after the typed text. Those that an operator binds stay in the text. */
export function split(query) {
  const whole = query.trim();
  const leading = whole.match(LEADING)[0];
  const rest = whole.slice(leading.length);
  const trailing = rest.match(TRAILING)[0];
  const text = rest.slice(0, rest.length - trailing.length);
  if (hasOuterOr(whole) || /^AND\b|\b(AND|NOT)$/.test(text)) return { before: [], text: whole, after: [] };
  const tokens = (run) => run.split(/\s+/).filter(Boolean);
  return { before: tokens(leading), text, after: tokens(trailing) };
}

export function join({ before, text, after }) {
  const isBound = before.length + after.length > 0 && hasOuterOr(text);
  return [...new Set([...before, isBound ? `(${text})` : text.trim(), ...after])].filter(Boolean).join(" ");
}

/** The changes of address that add a person to the present search. */
export function withCompanion(id) {
  // An exact search reads no syntax, so its words are quoted one by one instead.
  const quoted = () => (current("q").match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).map((word) => `"${word}"`).join(" ");
  const parts = split(isExact() ? quoted() : current("q"));
  return { q: join({ ...parts, after: [...parts.after, token(id)] }), exact: "" };
}

/** The address of another query with the same filters. A form or a namesake stays as long as its person does. */
export function searchFor(q) {
  const at = firstPerson ? current("q").indexOf(firstPerson) : -1;
  const isSamePerson = at >= 0 && `${q} `.startsWith(`${current("q").slice(0, at + firstPerson.length).trim()} `);
  return address({ ...(isSamePerson ? {} : NO_PERSON_FILTERS), q, exact: "" });
}
