// What the page shows when it has no hits to show.
import { newSearch } from "./address.js";
import { element } from "./dom.js";
import { articles, words } from "./words.js";

export const notice = (title, advice, ...rest) =>
  element("div", { class: "notice" }, element("h1", {}, title), advice && element("p", {}, advice), rest);

export function welcome(documents, people) {
  const say = words();
  if (!documents) return notice(say.noDocuments, say.howToIndex);
  const card = ({ id, name, documents: own }) =>
    element("li", {}, element("a", { href: newSearch(`person:${id}`) }, name, element("small", {}, articles(own))));
  return element("div", { id: "welcome" },
    element("h1", {}, say.welcome),
    element("p", {}, say.introduction),
    people.length && [element("h2", {}, say.commonest), element("ul", {}, people.map(card))],
    element("small", {}, `${say.indexed} ${articles(documents)}`));
}

export function failure({ status, message }) {
  const say = words();
  const cause = status && message && element("p", {}, element("code", { lang: "en" }, message));
  if (message === "there is no index yet") return welcome(0, []);
  const button = (href, text) => element("a", { href, class: "button" }, text);
  return status === 400
    ? notice(say.badRequest, say.badRequestAdvice, cause, button(newSearch(""), say.startOver))
    : notice(say.failed, say.failedAdvice, cause, button(`./${location.search}`, say.retry));
}
