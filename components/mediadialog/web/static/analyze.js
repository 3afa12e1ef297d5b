import { $, call, element, filled, working } from "./common.js";
import { onFiles, openStudy } from "./dropping.js";

const form = $("#options");
let upload = null; // its name, and its content or the review that holds it
let people = { host: [], guest: [], apart: [] };
let shown = null;

function clear() {
  shown = null;
  $("#result").replaceChildren();
  $("#save").hidden = true;
}

function checkbox(text, checked, onchange) {
  const box = Object.assign(element("input", ""), { type: "checkbox", checked, onchange });
  return element("label", "check", box, ` ${text}`);
}

function showCast(speakers, spellings) {
  const names = [...new Set(speakers.map((row) => row.speaker))];
  const hosts = new Set(speakers.filter((row) => row.role === "host").map((row) => row.speaker));
  const toggle = (name) => () => {
    const isHost = !hosts.delete(name) && hosts.add(name);
    people.host = [...hosts];
    people.guest = [...people.guest.filter((other) => other !== name), ...(isHost ? [] : [name])];
    analyze();
  };
  const part = (label) => ({ target }) => {
    people.apart = [...people.apart.filter((other) => other !== label), ...(target.checked ? [] : [label])];
    analyze();
  };
  const merged = names.flatMap((name) => (spellings[name] ?? []).filter((label) => label !== name).map((label) => checkbox(`${label} is ${name}`, true, part(label))));
  merged.push(...people.apart.map((label) => checkbox(`${label} is one of the others`, false, part(label))));
  const group = (id, title, boxes) => Object.assign(element("fieldset", "controls", element("legend", "soft", title), ...boxes), { id, hidden: !boxes.length });
  $("#cast").replaceChildren(group("hosts", "Who hosts", names.map((name) => checkbox(name, hosts.has(name), toggle(name)))), group("merged", "Labels read as one person", merged));
  $("#cast").hidden = !names.length;
}

function show({ page, speakers, spellings, review, wanted }) {
  [shown, upload] = [review, { ...upload, name: wanted.name, review }];
  people = { host: wanted.host, guest: wanted.guest, apart: wanted.apart };
  for (const field of form.querySelectorAll("[name]")) field[field.type === "checkbox" ? "checked" : "value"] = wanted[field.name] ?? "";
  const parsed = new DOMParser().parseFromString(page, "text/html");
  $("#result").replaceChildren(...parsed.querySelector("main").childNodes);
  document.title = parsed.title;
  showCast(speakers, spellings);
  URL.revokeObjectURL($("#save").href);
  const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
  Object.assign($("#save"), { href, download: `${wanted.name.replace(/\.[^.]*$/, "")}-review.html`, hidden: false });
}

function analyze() {
  const [{ name, content, review }, started] = [upload, Date.now()];
  clear();
  return working(`Reading ${name}.`, async (signal) => {
    const tick = () => signal.aborted || ($("#status").textContent = `Reading and labelling ${name}: ${Math.round((Date.now() - started) / 1000)} s so far.`);
    const clock = setInterval(tick, 1000);
    try {
      const chosen = Object.entries(people).flatMap(([key, names]) => names.map((each) => [key, each]));
      const query = [["name", name], ["types", form.types.checked], ...filled(form).filter(([key]) => key !== "types"), ...chosen];
      const result = await call("analyze", content ? query : [...query, ["review", review]], (await content) ?? "", signal);
      if (signal.aborted) return;
      history[review ? "replaceState" : "pushState"](null, "", `?review=${result.review}`);
      show(result);
    } catch (error) {
      if (error.message.includes("“")) $("#reading").open = true; // it names one of them
      throw error;
    } finally {
      clearInterval(clock);
    }
  });
}

/** At once, since a browser will not read a file that has changed since it was chosen. */
async function contentOf(file) {
  const limit = Number(document.body.dataset.limit);
  if (file.size > limit) throw new Error(`${file.name} is over ${limit / 2 ** 20} MB. Open it as a study, under Overview.`);
  return file.arrayBuffer();
}

function restore() {
  const review = new URLSearchParams(location.search).get("review");
  if (review === shown) return;
  clear();
  [upload, $("#cast").hidden] = [null, true];
  if (review) working("Loading.", async (signal) => show(await call("analyze", { review }, undefined, signal)));
}

onFiles((files) => {
  const [[name, file]] = files;
  if (files.length > 1 || /\.zip$/i.test(name)) return openStudy(files);
  [upload, people, $("#cast").hidden] = [{ name: file.name, content: contentOf(file) }, { host: [], guest: [], apart: [] }, true];
  analyze();
});
form.onchange = ({ target }) => target.name && upload && analyze();
form.onsubmit = (event) => event.preventDefault();
addEventListener("popstate", restore);
restore();
