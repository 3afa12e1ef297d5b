/** Asks for suggestions, and shows each as it arrives. Those in sight are always for the conversation in sight. */
import { $, element, kept, streamed, working } from "./common.js";
import * as talk from "./conversation.js";
import { notes } from "./notes.js";

const REASONS = { answer: "Takes up the answer", unanswered: "Went unanswered", notes: "In your notes, and not yet raised" };
const LOADING = "Loading the model. On first use it may also have to be downloaded, which can take some minutes.";
const [list, form] = [$("#suggestions"), $("#wanted")];
const [last, chosen] = [kept("suggestions"), kept("kinds")];
const plain = (kind) => [...$("#kinds").querySelectorAll("option")].find((option) => option.value === kind)?.text ?? kind;
const wantedKinds = () => new FormData(form).getAll("kind").filter(Boolean);
let seed = 0;

function source({ title, passage, date, url }, quoted) {
  const name = /^https?:/i.test(url) ? Object.assign(element("a", "", title), { href: url, target: "_blank", rel: "noreferrer" }) : title;
  const line = ["Source: ", name, date ? ` (${date})` : ""];
  if (!passage || passage === quoted) return element("p", "source soft", ...line);
  return element("details", "source soft", element("summary", "", ...line), element("blockquote", "", passage));
}

function card({ question, kinds, as_requested, takes_up, reason, sources }) {
  const ask = Object.assign(element("button", "ask", "Ask this"), { value: question });
  const tags = kinds.map((kind) => element("span", `tag ${kind}`, plain(kind)));
  return element("li", "card", element("p", "question", question),
    ...(takes_up ? [element("p", "soft", `${REASONS[reason]}: `, element("q", "", takes_up))] : []),
    ...sources.map((each) => source(each, takes_up)),
    element("p", "kinds soft", ...tags, as_requested ? "" : "Not the kind that you asked for."), ask);
}

function show(suggestions) {
  list.append(...suggestions.slice(list.children.length).map(card));
  $("#suggest").textContent = suggestions.length ? "Suggest others" : "Suggest";
  last.write(suggestions);
}

function idle() {
  const advice = " The model's first use downloads and loads it, so try a turn before your interview begins.";
  return `Suggestions follow each answer.${talk.now.turns.length ? "" : advice}`;
}

function empty() {
  list.replaceChildren();
  show([]);
}

/** Also cancels a request that is under way. */
export function withdraw() {
  empty();
  working("", idle);
}

export function suggest({ others = false } = {}) {
  if (others) seed++;
  empty();
  working("Writing questions.", async (signal) => {
    const turns = talk.now.turns.map((turn) => ({ ...turn, role: talk.person(turn.speaker).role }));
    if (!turns.length) return "Add a turn first, such as your opening question and its answer.";
    if (!talk.now.people.some((each) => each.role === "host")) throw new Error("Say who hosts, above the conversation.");
    const given = new FormData(form);
    const request = { turns, seed, kinds: wantedKinds(), date: given.get("date"), model: given.get("model") ?? "", notes: await notes() };
    try {
      for await (const { loading, suggestions } of streamed("interview", JSON.stringify(request), signal)) {
        $("#status").textContent = loading ? LOADING : "Writing questions.";
        show(suggestions ?? []);
      }
    } catch (error) {
      if (!signal.aborted) empty();
      throw error;
    }
    return list.children.length ? "A model wrote these. Check any fact before you rely on it." : "The model wrote no question that passed the checks. Suggest again, or choose another kind.";
  });
}

/** After a guest's turn there is something to ask; after the host's, an answer to wait for. */
export function refresh() {
  const turn = talk.now.turns.at(-1);
  if (turn && !talk.isHost(turn.speaker)) suggest();
  else withdraw();
}

$("#suggest").onclick = () => suggest({ others: true });
$("#next").onchange = ({ target }) => {
  chosen.write(wantedKinds());
  if (target.type !== "file") refresh();
};
for (const option of $("#kinds").querySelectorAll("option")) option.selected = chosen.read()?.includes(option.value) ?? false;
show(last.read() ?? []);
working("", () => (list.children.length ? "" : idle()));
