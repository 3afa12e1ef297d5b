import { $, call, patience, working } from "./common.js";
import { onFiles, openStudy } from "./dropping.js";

const MOST_LISTED = 40;
let isTyping = false;

async function follow(panel) {
  const status = await call("study", {}, undefined, patience()).catch((error) => ({ lost: error.message }));
  if (!status.lost && !status.working) {
    if (!isTyping && panel.dataset.reload !== "never") return location.reload();
    return (panel.textContent = status.error ?? "Your corrections are applied. Reload the page to see them.");
  }
  const count = status.done ? `: ${status.done.toLocaleString("en")}${status.total ? ` of ${status.total.toLocaleString("en")}` : ""}` : "";
  panel.querySelector("span").textContent = status.lost ?? `${status.step}${count}.`;
  if (status.total) Object.assign(panel.querySelector("progress") ?? {}, { max: status.total, value: status.done });
  setTimeout(follow, 300, panel);
}

function filtering(form) {
  const { column, comparison, chosen, typed } = form.elements;
  column.onchange = () => working("", async (signal) => {
    form.querySelector("fieldset").hidden = true;
    if (!column.value) return;
    const values = await call("values", { column: column.value }, undefined, signal);
    const isListed = values.length <= MOST_LISTED && column.value !== "date";
    (isListed ? chosen : $("#values")).replaceChildren(...values.map((value) => new Option(value, value)));
    Object.assign(typed, { hidden: isListed, required: !isListed, value: "", type: column.value === "date" ? "date" : "text" });
    chosen.hidden = !isListed;
    const isOrdered = values.some((value) => /^-?\d/.test(value));
    for (const option of [...comparison.options].slice(2)) option.hidden = option.disabled = !isOrdered;
    comparison.selectedIndex = column.value === "date" ? 2 : 0;
    form.querySelector("fieldset").hidden = false;
  });
  form.onsubmit = (event) => {
    event.preventDefault();
    const [query, value] = [new URLSearchParams(location.search), chosen.hidden ? typed.value : chosen.value];
    const isAmbiguous = comparison.value === "=" && value.startsWith("=");
    query.append("where", `${column.value}${isAmbiguous ? "==" : comparison.value}${value}`);
    query.delete("page");
    location.search = query;
  };
}

document.addEventListener("input", () => (isTyping = true));
for (const select of document.querySelectorAll("[data-on-change] select")) {
  // A choice loads a page, and the keyboard must find its place there again.
  select.onchange = () => {
    sessionStorage.setItem("focus", select.name);
    select.form.requestSubmit();
  };
  if (sessionStorage.getItem("focus") === select.name) select.focus({ preventScroll: true });
}
sessionStorage.removeItem("focus");
// After Back, the controls must show this address's state, and not the choice that led away from it.
addEventListener("pageshow", () => setTimeout(() => document.querySelectorAll("[data-on-change], #filter").forEach((form) => isTyping || form.reset())));
addEventListener("pagehide", () => (isTyping = false));
if ($("#progress")) follow($("#progress"));
if ($("#filter")) filtering($("#filter"));
if ($("#drop")) onFiles(openStudy);
