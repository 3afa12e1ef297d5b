/** Shows the conversation and its people, where each can be changed. */
import { $, element } from "./common.js";
import * as talk from "./conversation.js";

const list = $("#turns");
let listed; // the people that the rows offer

const labelled = (node, ariaLabel, properties) => Object.assign(node, { ariaLabel, ...properties });

function row(place) {
  const speaker = labelled(element("select", "", ...talk.now.people.map(({ name }) => new Option(name, name))), "Who speaks", {
    onchange: () => talk.edit(place, { speaker: speaker.value }),
  });
  const words = labelled(element("p", ""), "What they said", { contentEditable: "plaintext-only", role: "textbox" });
  words.onblur = () => {
    const [text, before] = [words.innerText.replace(/\s+/g, " ").trim(), talk.now.turns[place]?.text];
    if (before === undefined || text === before) return;
    if (text) talk.edit(place, { text });
    else talk.remove(place);
  };
  words.onkeydown = (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") words.textContent = talk.now.turns[place].text;
    $("#words").focus();
  };
  return element("li", "", speaker, labelled(element("button", "", "×"), "Delete this turn", { onclick: () => talk.remove(place) }), words);
}

function personRow(place) {
  const name = () => talk.now.people[place].name;
  const field = labelled(element("input", ""), "Name", { maxLength: 60 });
  field.onchange = () => (field.value.trim() ? talk.rename(name(), field.value) : (field.value = name()));
  const box = Object.assign(element("input", ""), { type: "checkbox", onchange: () => talk.setHost(name(), box.checked) });
  return element("li", "", field, element("label", "check", box, " hosts"));
}

/** Rows are changed in place, so that the click or the Tab that ends an edit still lands. */
function fillRows(parent, values, make, fill) {
  while (parent.children.length > values.length) parent.lastChild.remove();
  values.forEach((value, place) => fill(parent.children[place] ?? parent.appendChild(make(place)), value));
}

function showPeople() {
  const { people } = talk.now;
  const hosts = people.filter((each) => each.role === "host").map((each) => each.name);
  const who = element("b", "", new Intl.ListFormat("en").format(hosts) || "nobody");
  $("#who summary").replaceChildren(`Taken for the host${hosts.length > 1 ? "s" : ""}: `, who, " (change)");
  fillRows($("#who ul"), people, personRow, (item, { name, role }) => {
    item.firstChild.value = name;
    labelled(item.querySelector("[type=checkbox]"), `${name} hosts`, { checked: role === "host" });
  });
  const option = ({ name }) => element("label", "option", Object.assign(element("input", ""), { type: "radio", name: "speaker", value: name }), name);
  $("#speakers").replaceChildren(...people.map(option));
}

export function showTurns() {
  const { people, turns } = talk.now;
  const grew = turns.length > list.children.length;
  if (listed !== people) {
    listed = people;
    list.replaceChildren();
    showPeople();
  }
  fillRows(list, turns, row, (item, { speaker, text }) => {
    item.className = talk.isHost(speaker) ? "host" : "";
    item.firstChild.value = speaker;
    if (item.lastChild.textContent !== text) item.lastChild.textContent = text;
  });
  [$("#drop").hidden, list.hidden, $("#save").hidden] = [turns.length > 0, !turns.length, !turns.length];
  [$("#undo").disabled, $("#redo").disabled, $("#clear").disabled] = [!talk.canUndo(), !talk.canRedo(), !turns.length];
  if (grew) list.scrollTop = list.scrollHeight;
}

export function editLastTurn() {
  const words = list.lastChild?.lastChild;
  if (!words) return;
  words.focus();
  getSelection().collapse(words, words.childNodes.length);
}

$("#undo").onclick = talk.undo;
$("#redo").onclick = talk.redo;
$("#clear").onclick = talk.clear;
$("#join").onclick = talk.addPerson;
$("#save").onclick = ({ target }) => {
  const line = ({ speaker, text }) => `${speaker}${talk.isHost(speaker) && speaker !== "Host" ? ", host" : ""}: ${text}\n`;
  URL.revokeObjectURL(target.href);
  target.href = URL.createObjectURL(new Blob(talk.now.turns.map(line), { type: "text/plain" }));
};
addEventListener("pagehide", () => document.activeElement.onblur?.());
