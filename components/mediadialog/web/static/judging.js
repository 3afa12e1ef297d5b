import { Answering } from "./answering.js";
import { $, call, element, patience, working } from "./common.js";

const WORDS = { true: "yes", false: "no" };

/** Runs a page of judgements. `describe` gives an item's nodes, and `changed` is told whenever the store may have. */
export function judge({ describe, applies = () => true, changed = () => {} }) {
  const [start, form] = [$("#start"), $("#judgement")];
  const answering = new Answering(form, applies);
  let sitting, shown, busy;

  /** One job at a time, so that nothing is saved twice or to the wrong item. */
  async function alone(message, job) {
    if (busy) return;
    const mine = (busy = {});
    await working(message, job);
    if (busy === mine) busy = null;
  }

  function stop() {
    shown = busy = null;
    form.hidden = $("#moves").hidden = $("#mine").hidden = $("#warning").hidden = true;
    start.querySelector("button").hidden = false;
  }

  async function open(key, signal) {
    const query = [...sitting, ...(key ? [["key", key]] : [])];
    const item = await call("next", query, undefined, AbortSignal.any([signal, patience(60)]));
    history.replaceState(null, "", `?${new URLSearchParams(query)}`);
    shown = item;
    $("#moves").hidden = $("#mine").hidden = false;
    start.querySelector("button").hidden = $("#introduction").hidden = true;
    form.hidden = $("#save").disabled = !item.item;
    [$("#back").disabled, $("#forward").disabled] = [!item.previous, !item.revisited];
    Object.assign($("#warning"), { textContent: item.warning, hidden: !item.warning });
    list();
    if (!item.item) return `All ${item.total} are done.${item.withheld ? ` Another ${item.withheld} would not be blind, since they share a turn with one that you have seen.` : ""}`;
    $("#item").replaceChildren(...describe(item));
    answering.show(item.questions, item.answers);
    for (const before of form.querySelectorAll(".history, p.host")) before.scrollTop = before.scrollHeight;
    $("#item").focus({ preventScroll: true });
    if (form.getBoundingClientRect().top < 0) form.scrollIntoView();
    return `${item.done} of ${item.total} done. ${item.revisited ? "You judged this one before; saving replaces that." : ""}`;
  }

  async function store(item, answers) {
    const body = JSON.stringify({ item, judge: sitting.get("judge"), answers });
    await call("judgements", {}, body, patience()).catch((error) => {
      throw new Error(error.refused ? `Not saved. ${error.message}` : `${error.message} This may not have been saved, so save it again.`);
    });
    changed(sitting);
  }

  async function list() {
    if (!$("#mine").open) return;
    const rows = await call("judgements", sitting, undefined, patience()).catch(() => null);
    const button = (text, message, job) => Object.assign(element("button", "", text), { onclick: () => alone(message, job) });
    const line = ({ key, text, answers }) => element("li", "",
      element("span", "", text, element("span", "interval", Object.entries(answers).map(([name, value]) => `${name}: ${WORDS[value] ?? value}`).join(" · "))),
      button("Change", "Loading.", (signal) => open(key, signal)),
      button("Delete", "Deleting.", async (signal) => {
        await store((await call("next", [...sitting, ["key", key]], undefined, patience())).item, null);
        return `Deleted. ${await open(null, signal)}`;
      }));
    $("#mine ul").replaceChildren(...(rows?.length ? rows.map(line) : [element("li", "soft", rows ? "None yet." : "The list could not be fetched.")]));
  }

  function begin(key) {
    stop();
    if (!start.checkValidity()) return working("Give your name, and press Start.", () => "Give your name, and press Start.");
    sitting = new URLSearchParams(new FormData(start));
    localStorage.setItem("judge", sitting.get("judge"));
    changed(sitting);
    alone("Loading.", (signal) => open(key, signal));
  }

  const go = (key) => alone("Loading.", (signal) => open(key, signal));

  // What the controls show is always what a judgement is stored under.
  start.oninput = ({ target }) => {
    if (target.name !== "judge") return;
    stop();
    working("", () => "Press Start to go on under this name.");
  };
  start.addEventListener("change", ({ target }) => target.name !== "judge" && sitting && begin());
  start.onsubmit = (event) => {
    event.preventDefault();
    begin();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    alone("Saving.", async (signal) => {
      const { item, following } = shown;
      await store(item, answering.answers());
      return open(following, signal).catch((error) => {
        if (!signal.aborted) stop();
        throw new Error(`That was saved, but the next could not be fetched. ${error.message} Press Start to go on.`);
      });
    });
  };
  $("#back").onclick = () => go(shown.previous);
  $("#forward").onclick = () => go(shown.following);
  $("#mine").ontoggle = list;

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (!shown || busy || event.ctrlKey || event.metaKey || event.altKey || target.closest("input:not([type=radio]), select")) return;
    if (key === "Backspace") (!form.hidden && answering.move(-1)) || $("#back").click();
    else if (key.toLowerCase() === "n") $("#forward").click();
    else if (form.hidden) return;
    else if (key === "Enter" && !target.closest("a, button, summary")) form.requestSubmit();
    else if (answering.type(key)) $("#item").focus({ preventScroll: true });
    else return;
    event.preventDefault();
  });

  const asked = new URLSearchParams(location.search);
  // On a slow line a name may have been typed before this script arrived.
  start.judge.value = asked.get("judge") ?? (start.judge.value || localStorage.getItem("judge")) ?? "";
  if (asked.has("judge")) {
    start.task.value = asked.get("task") ?? start.task.value;
    start.task.dispatchEvent(new Event("input"));
    start.querySelectorAll("[name=of]:enabled").forEach((select, place) => (select.value = asked.getAll("of")[place] ?? select.value));
    if (asked.has("ask")) for (const box of start.querySelectorAll("[name=ask]")) box.checked = asked.getAll("ask").includes(box.value);
    begin(asked.get("key"));
  }
}
