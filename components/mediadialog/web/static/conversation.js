/** The conversation, kept in this browser: `people` ({name, role}) and `turns` ({speaker, text}). A change makes a new one. */
import { kept } from "./common.js";

const BLANK = { people: [{ name: "Host", role: "host" }, { name: "Guest", role: "guest" }], turns: [] };
const store = kept("conversation");
let [past, future] = [[], []];
let changed;

export let now = store.read() ?? BLANK;

function show(next, isOwn = true) {
  now = next;
  changed(isOwn);
  if (isOwn) store.write(now);
}

function change(parts) {
  past.push(now);
  future = [];
  show({ ...now, ...parts });
}

/** `listener` is told whether the change was made here, and not in another tab. */
export function onChange(listener) {
  changed = listener;
  const follow = () => {
    const stored = store.read() ?? BLANK;
    if (JSON.stringify(stored) === JSON.stringify(now)) return;
    past = [];
    future = [];
    show(stored, false);
  };
  addEventListener("storage", ({ key }) => key === store.key && follow());
  addEventListener("pageshow", ({ persisted }) => persisted && follow());
}

export const person = (name, people = now.people) => people.find((each) => each.name.toLowerCase() === name.trim().toLowerCase());
export const isHost = (name) => person(name)?.role === "host";

/** The host or the guest who spoke last, or else the first of them. */
export function latest(role) {
  const spoken = now.turns.map((turn) => person(turn.speaker)).reverse();
  return ([...spoken, ...now.people].find((each) => each.role === role) ?? now.people[0]).name;
}

export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;
export const undo = () => canUndo() && future.push(now) && show(past.pop());
export const redo = () => canRedo() && past.push(now) && show(future.pop());
export const clear = () => change(BLANK);
export const add = (...turns) => change({ turns: [...now.turns, ...turns] });
export const edit = (place, parts) => change({ turns: now.turns.with(place, { ...now.turns[place], ...parts }) });
export const remove = (place) => change({ turns: now.turns.toSpliced(place, 1) });

export function addPerson() {
  let number = now.people.length + 1;
  while (person(`Speaker ${number}`)) number++;
  change({ people: [...now.people, { name: `Speaker ${number}`, role: "guest" }] });
}

/** To another's name, it makes the two one person. */
export function rename(old, typed) {
  const other = person(typed, now.people.filter((each) => each.name !== old));
  const name = other?.name ?? typed.trim();
  change({
    people: now.people.flatMap((each) => (each.name !== old ? [each] : other ? [] : [{ ...each, name }])),
    turns: now.turns.map((turn) => (turn.speaker === old ? { ...turn, speaker: name } : turn)),
  });
}

/** Of two people, the other takes the other part. */
export function setHost(name, hosts) {
  const role = (holds) => (holds ? "host" : "guest");
  const cast = (each) => (each.name === name ? role(hosts) : now.people.length === 2 ? role(!hosts) : each.role);
  change({ people: now.people.map((each) => ({ ...each, role: cast(each) })) });
}

/** Adds a transcript's turns. One that opens as the conversation does is a later copy, and replaces it, which is returned. */
export function take(read) {
  const replaces = now.turns.length > 0 && read[0].text.startsWith(now.turns[0].text) && read.length > 1;
  const earlier = replaces ? [] : now.turns;
  const speaking = [...earlier, ...read].map((turn) => turn.speaker.toLowerCase());
  const people = now.people.filter((each) => speaking.includes(each.name.toLowerCase()));
  // In a sequel, the readers' guess from a few turns is worse than what is known.
  const isHosted = people.some((each) => each.role === "host") && read.some((turn) => person(turn.speaker, people));
  for (const { speaker, role } of read) {
    if (!person(speaker, people)) people.push({ name: speaker, role: isHosted && role === "host" ? "guest" : role });
  }
  if (people.length < 2) people.push(...now.people.filter((each) => !people.includes(each) && each.role !== people[0].role));
  change({ people, turns: [...earlier, ...read.map(({ speaker, text }) => ({ speaker: person(speaker, people).name, text }))] });
  return replaces;
}
