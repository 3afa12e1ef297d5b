/** The user's own notes, kept in this browser: typed text, and files, which are too large for localStorage. */
import { $, element, kept } from "./common.js";

const TYPED = "Your notes.txt";
const [box, typed] = [$("#notes textarea"), kept("notes")];
const done = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));
const database = done(Object.assign(indexedDB.open("mediadialog"), { onupgradeneeded: ({ target }) => target.result.createObjectStore("notes", { keyPath: "name" }) }));
const files = async (use) => done(use((await database).transaction("notes", "readwrite").objectStore("notes")));
const stored = () => files((store) => store.getAll());

function base64(blob) {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise((resolve) => (reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "")));
}

async function show() {
  const names = (await stored()).map(({ name }) => name);
  const remove = (name) => Object.assign(element("button", "", "Remove"), { onclick: () => files((store) => store.delete(name)).then(changed) });
  $("#notes ul").replaceChildren(...names.map((name) => element("li", "", element("span", "", name), remove(name))));
  const held = [box.value.trim() && "typed", names.length && `${names.length} file${names.length > 1 ? "s" : ""}`].filter(Boolean);
  $("#notes summary span").textContent = held.length ? ` (${held.join(", and ")})` : "";
}

const changed = () => box.dispatchEvent(new Event("change", { bubbles: true }));

/** Each file's content by its name, as a request takes them. */
export async function notes() {
  const own = box.value.trim() ? [[TYPED, await base64(new Blob([box.value]))]] : [];
  return Object.fromEntries([...(await stored()).map(({ name, content }) => [name, content]), ...own]);
}

export async function addNotes(dropped) {
  const most = Number(document.body.dataset.limit) / 2; // the request also holds the conversation, and base64 adds a third
  const others = (await stored()).filter(({ name }) => !dropped.some(([each]) => each === name));
  if ([...others, ...dropped.map(([, file]) => file)].reduce((sum, { size }) => sum + size, 0) > most) {
    throw new Error(`Notes on this page can come to ${most / 2 ** 20} MB. For more, start the app with --notes PATH.`);
  }
  for (const [name, file] of dropped) {
    const content = await base64(file);
    await files((store) => store.put({ name, content, size: file.size }));
  }
  changed();
}

box.value = typed.read() ?? "";
box.oninput = () => typed.write(box.value);
box.onchange = show;
show();
