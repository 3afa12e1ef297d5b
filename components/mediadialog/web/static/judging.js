import { $, call, working } from "./common.js";

/** Runs a page of judgements. `describe` gives an item's nodes; `asks` says which questions apply to it. */
export function judge({ describe, asks = () => true, parse = (value) => value }) {
  const form = $("#judgement");
  const earlier = [];
  let query, shown, busy;
  let cursor = 0;
  const questions = () => [...form.querySelectorAll("fieldset:enabled")];

  function point(place) {
    cursor = Math.max(0, Math.min(place, questions().length));
    questions().forEach((fieldset, index) => fieldset.classList.toggle("current", index === cursor));
  }

  function show(item) {
    shown = item;
    form.reset();
    form.hidden = !item.item;
    if (!item.item) return `All ${item.total} are done.`;
    for (const fieldset of form.querySelectorAll("fieldset")) fieldset.hidden = fieldset.disabled = !asks(fieldset.dataset.name, item);
    $("#item").replaceChildren(...describe(item));
    for (const history of form.querySelectorAll(".history")) history.scrollTop = history.scrollHeight;
    document.activeElement.blur();
    point(0);
    return `${item.done} of ${item.total} done. Number keys answer, and Enter saves.`;
  }

  async function advance() {
    const item = await call("next", query);
    const kappas = Object.entries(item.agreement ?? {}).filter(([, found]) => found.pairs);
    const listed = kappas.map(([name, found]) => `${name} ${found.kappa?.toFixed(2) ?? "undefined"} (${found.pairs} shared)`);
    $("#agreement").textContent = !item.agreement ? ""
      : listed.length ? `Cohen's kappa: ${listed.join(", ")}.` : "Kappa appears once two people have labelled the same questions.";
    return show(item);
  }

  $("#start").judge.value = localStorage.getItem("judge") ?? "";
  $("#start").onsubmit = (event) => {
    event.preventDefault();
    query = new URLSearchParams(new FormData(event.target));
    localStorage.setItem("judge", query.get("judge"));
    earlier.length = 0;
    form.hidden = true;
    working("Loading.", advance);
  };

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    await working("Saving.", async () => {
      const answers = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, parse(value)]));
      await call("judgements", {}, JSON.stringify({ item: shown.item, judge: query.get("judge"), answers }));
      earlier.push(shown);
      return advance();
    });
    busy = false;
  };

  $("#back").onclick = () => {
    if (cursor > 0) point(cursor - 1);
    else if (earlier.length) working("", () => show(earlier.pop()) && "Saving this again replaces your earlier answer.");
  };

  document.addEventListener("keydown", (event) => {
    if (form.hidden || busy || event.ctrlKey || event.metaKey || event.altKey || event.target.closest("#start, header")) return;
    const option = questions()[cursor]?.querySelectorAll("input")[Number(event.key) - 1];
    if (option) {
      option.checked = true;
      point(cursor + 1);
    } else if (event.key === "Enter" && event.target !== $("#back")) form.requestSubmit();
    else if (event.key === "Backspace") $("#back").click();
    else return;
    event.preventDefault();
  });
}
