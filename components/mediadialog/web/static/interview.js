/** The Interview page: the box that turns are typed in, and the keys. */
import { $, call, kept } from "./common.js";
import * as talk from "./conversation.js";
import { onFiles } from "./dropping.js";
import { addNotes } from "./notes.js";
import { refresh, suggest, withdraw } from "./suggestions.js";
import { editLastTurn, showTurns } from "./turns.js";

const [form, words, draft] = [$("#say"), $("#words"), kept("draft")];
const hasKeys = matchMedia("(hover: hover)").matches; // a phone's keyboard would cover the suggestions
let speaker, reading, movesThings;

function remark(text, isFault = false) {
  Object.assign($("#remark"), { textContent: text, hidden: !text, className: isFault ? "notice" : "soft" });
  if (isFault) $("#remark").scrollIntoView({ block: "nearest" });
}

function setBox(name, text = words.value) {
  speaker = name;
  if (words.value !== text) words.value = text;
  words.placeholder = `What ${name} says`;
  for (const radio of form.querySelectorAll("[type=radio]")) radio.checked = radio.value === name;
  $("#speakers").scrollLeft = form.querySelector(":checked").parentNode.offsetLeft - 40;
  draft.write({ speaker, text });
}

/** Words that are half typed stay their speaker's. Otherwise the host and a guest take turns. */
function nextSpeaker(text) {
  const turn = talk.now.turns.at(-1);
  return (text && talk.person(speaker)?.name) || talk.latest(turn && talk.isHost(turn.speaker) ? "guest" : "host");
}

/** Empties the box, and returns its turn, if any. A speaker's name and a colon say whose it is. */
function typedTurns() {
  const text = words.value.replace(/\s+/g, " ").trim();
  const [, label, rest] = text.match(/^([^:]+): ?(.+)/) ?? [];
  const named = label && talk.person(label);
  words.value = "";
  return !text ? [] : [named ? { speaker: named.name, text: rest } : { speaker, text }];
}

function take(turns) {
  const replaced = talk.take(turns);
  remark(`Read ${turns.length} turn${turns.length > 1 ? "s" : ""}.${replaced ? " They open as the conversation did, so they replace it; Undo brings it back." : ""}`);
}

/** What is pasted is a transcript if the readers find turns in it, and else one speaker's words. */
async function readPasted() {
  const text = words.value;
  if (!/[:\n]/.test(text.trim())) return;
  try {
    const { turns } = await call("turns", {}, text);
    if (words.value !== text || (turns.length < 2 && !talk.person(turns[0].speaker))) return;
    words.value = "";
    take(turns);
    return true;
  } catch (error) {
    if (text.trim().includes("\n") && words.value === text) remark(`Enter adds this as one turn. ${error.message}`);
  }
}

words.oninput = ({ inputType }) => {
  setBox(speaker);
  reading = inputType === "insertFromPaste" ? readPasted().finally(() => (reading = null)) : null;
};
form.onchange = ({ target }) => target.type === "radio" && setBox(target.value);
form.onsubmit = async (event) => {
  event.preventDefault();
  if (reading && (await reading)) return;
  const turns = typedTurns();
  if (turns.length) talk.add(...turns);
  else suggest({ others: true });
  if (hasKeys || talk.isHost(turns[0]?.speaker ?? "")) return words.focus();
  words.blur();
  form.scrollIntoView();
};
$("#suggestions").onclick = ({ target }) => {
  if (!target.matches(".ask")) return;
  talk.add(...typedTurns(), { speaker: talk.latest("host"), text: target.value });
  words.focus();
};
// The second of a double click would land on whatever the first had moved under it.
for (const name of ["mousedown", "click"]) {
  document.addEventListener(name, (event) => {
    if (event.detail < 2) movesThings = event.target.closest(".ask, #turns button, #say button");
    else if (movesThings) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, true);
}

onFiles(async (files, target) => {
  try {
    if (target.closest("#notes")) return await addNotes(files);
    if (files.length > 1) throw new Error("Drop one transcript here. Notes and articles go under “Your notes”.");
    remark(`Reading ${files[0][0]}.`);
    take((await call("turns", { name: files[0][1].name }, files[0][1])).turns);
  } catch (error) {
    remark(error.message, true);
  }
});

document.addEventListener("keydown", (event) => {
  const { key, target, shiftKey } = event;
  const [isCommand, asks] = [event.ctrlKey || event.metaKey, [...document.querySelectorAll(".ask")]];
  const inField = target.closest("textarea, select, [contenteditable], input:not([type=radio], [type=checkbox])");
  if (event.isComposing || event.altKey) return;
  if (target === words && key === "Enter" && !shiftKey) form.requestSubmit();
  else if (inField && (target !== words || words.value)) return;
  else if (isCommand && key.toLowerCase() === "z") (shiftKey ? talk.redo : talk.undo)();
  else if (target === words && ["ArrowLeft", "ArrowRight"].includes(key)) {
    const { people } = talk.now;
    setBox(people.at((people.indexOf(talk.person(speaker)) + (key === "ArrowLeft" ? -1 : 1)) % people.length).name);
  } else if (target === words && key === "ArrowUp") editLastTurn();
  else if ((target === words || asks.includes(target)) && ["ArrowUp", "ArrowDown"].includes(key)) {
    (asks[asks.indexOf(target) + (key === "ArrowUp" ? -1 : 1)] ?? words).focus();
  } else {
    // Typing or pasting anywhere else goes to the box.
    if (key === "Escape" || (isCommand ? key.toLowerCase() === "v" : /^\S$/u.test(key))) words.focus();
    return;
  }
  event.preventDefault();
});

talk.onChange((isOwn) => {
  showTurns();
  setBox(nextSpeaker(words.value));
  remark("");
  (isOwn ? refresh : withdraw)();
});
const typed = draft.read() ?? { speaker: "", text: "" };
speaker = typed.speaker;
showTurns();
setBox(nextSpeaker(typed.text), words.value || typed.text);
if (hasKeys) words.focus();
