import { $, element } from "./common.js";
import { judge } from "./judging.js";

const history = (turns, speakers) => element("blockquote", "history", ...turns.map((text, place) => element("p", "", element("b", "", speakers[place] ?? "Someone"), `: ${text}`)));
const card = (title, text) => element("div", "card", element("b", "", title), element("p", "", text || "(Nothing.)"));

function describe(item) {
  if (!item.turns) return [element("h3", "", item.title ?? item.episode), history(item.opening, item.speakers), card(item.headline, item.passage)];
  const grounding = item.grounding.length ? [element("p", "soft", `Grounding: ${item.grounding.join(" · ")}`)] : [];
  return [history(item.history, item.speakers), ...grounding, element("div", "cards", card("A", item.turns[0]), card("B", item.turns[1]))];
}

function showChoices() {
  for (const group of document.querySelectorAll("[data-task]")) group.hidden = group.disabled = group.dataset.task !== $("#start").task.value;
}

$("#start").task.oninput = showChoices;
showChoices();
judge({ describe });
