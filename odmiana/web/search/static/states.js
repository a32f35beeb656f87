// What the page shows when it has no hits to show.
import { NO_FILTERS, address, freshAddress, isFiltered } from "./address.js";
import { element } from "./dom.js";
import { words } from "./words.js";

export const notice = (title, advice, ...rest) =>
  element("div", { class: "notice" }, element("h1", {}, title), advice && element("p", {}, advice), rest);

export const button = (href, text) => element("a", { href, class: "button" }, text);

/** The server's messages are in English, so the page goes by their codes. */
export function failure({ code }) {
  const say = words();
  const startOver = button(freshAddress({}), say.startOver);
  const wayOut = isFiltered() ? button(address(NO_FILTERS), say.unfiltered) : startOver;
  const retry = button(`./${location.search}`, say.retry);
  switch (code) {
    case "no_index": return notice(say.noDocuments, say.howToIndex);
    case "unknown_person": return notice(say.unknownPerson, say.unknownPersonAdvice, startOver);
    case "bad_date": return notice(say.badRequest, say.badDate, wayOut);
    case "unknown_field": return notice(say.badRequest, say.unknownField, wayOut);
    case "bad_parameter":
    case "bad_query": return notice(say.badRequest, say.badRequestAdvice, wayOut);
    case "timeout": return notice(say.tooSlow, say.failedAdvice, retry);
    default: return notice(say.failed, say.failedAdvice, retry);
  }
}
