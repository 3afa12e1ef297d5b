import { $, call, element, filled, patience } from "./common.js";
import { judge } from "./judging.js";
import "./study.js";

let timer, latest;

/** The figures take longer than a label does, so they wait for a pause. */
function refresh() {
  clearTimeout(timer);
  timer = setTimeout(async () => {
    const query = new URLSearchParams({ task: $("#start").task.value, margin: Number($("#margin").value) > 0 ? $("#margin").value : 5 });
    const mine = (latest = fetch(`/validate/figures?${query}`).then((response) => (response.ok ? response.text() : null), () => null));
    const html = await mine;
    if (mine === latest) $("#figures").innerHTML = html ?? '<p class="notice">The figures could not be fetched.</p>';
  }, latest ? 900 : 0);
}

const turn = (className, who, text) => element("div", `said ${className}`, element("b", "", who), element("p", className, text));

judge({
  describe: (item) => [
    turn("history", "Before: the guest, or another speaker", item.history || "(The host opens.)"),
    turn("host", "Host: label this turn, by its last question", item.question),
    turn("reply", "The guest's reply", item.answer ?? "(None.)"),
    ...(item.questions.includes("followed_up") ? [turn("reply", "The host's next turn", item.next_turn)] : []),
  ],
  applies: (name, fields) => name === "asks" || fields.asks.value !== "false",
  changed: refresh,
});

$("#start").addEventListener("change", ({ target }) => {
  if (!$("#start [name=ask]:checked")) target.checked = true; // there must be something to answer
}, true);
$("#margin").oninput = refresh;
$("#define").onsubmit = async (event) => {
  event.preventDefault();
  try {
    const { name } = await call("attributes", filled(event.target), "", patience());
    location.assign($("#start").judge.value ? `?${new URLSearchParams([...new FormData($("#start")), ["ask", name]])}` : "/validate");
  } catch (error) {
    Object.assign($("#refusal"), { textContent: error.message, hidden: false });
  }
};
refresh();
