import { $, call, element, working } from "./common.js";

const conversation = $("#conversation");
let seed = 0;

function card(suggestion, host) {
  const use = element("button", "", "Ask this");
  use.onclick = () => {
    conversation.value = `${conversation.value.trimEnd()}\n${host ?? "Host"}: ${suggestion.question}\n`;
    conversation.focus();
  };
  const tags = suggestion.kinds.map((kind) => element("span", `tag ${kind}`, kind));
  const note = element("span", "soft", suggestion.as_requested ? "" : "Not the kind that you asked for.");
  return element("div", "card", element("p", "", suggestion.question), ...tags, note, use);
}

$("#form").onsubmit = (event) => {
  event.preventDefault();
  working("Writing questions. The first request also loads the model.", async () => {
    const query = [...new FormData(event.target), ["name", "conversation.txt"], ["seed", seed++]];
    const { suggestions, host, model, protocol } = await call("suggest", query, conversation.value);
    $("#suggestions").replaceChildren(...suggestions.map((suggestion) => card(suggestion, host)));
    const sources = (suggestions[0]?.sources ?? []).map((source) => element("li", "", `${source.title} (${source.date})`));
    $("#sources").replaceChildren(...(sources.length ? [element("h3", "", "Articles that the model was given"), element("ul", "", ...sources)] : []));
    if (!suggestions.length) return `The model ${model} wrote no complete question. Try again, or train it on more transcripts.`;
    return `Written by the model ${model}${protocol === "oracle" ? " (oracle)" : ""}, which can invent facts. Ask again for others.`;
  });
};
