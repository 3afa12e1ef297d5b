export const $ = (selector) => document.querySelector(selector);

/** Strings among `children` become text nodes, so a transcript's markup is never run. */
export function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

const silence = () => Promise.reject(new Error("The app did not answer. Is it still running?"));
const FAILED = "The app failed. Its terminal has the details.";

/** `refused` tells the app's own answer from none, after which nobody knows what was done. */
async function respond(path, query, body, signal) {
  const request = body === undefined ? { signal } : { method: "POST", body, signal };
  const response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, request).catch(silence);
  if (response.ok) return response;
  throw Object.assign(new Error((await response.json().catch(() => ({ error: FAILED }))).error), { refused: true });
}

export const call = async (...request) => (await respond(...request)).json().catch(silence);

/** The records of a reply in JSON lines, as they arrive. */
export async function* streamed(path, body, signal) {
  const reader = (await respond(path, {}, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", piece; !(piece = await reader.read().catch(silence)).done;) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    for (const record of lines.map((line) => JSON.parse(line))) {
      signal.throwIfAborted();
      if (record.error) throw new Error(record.error);
      yield record;
    }
  }
}

/** A value that this browser keeps between visits. */
export function kept(name) {
  const key = `mediadialog.${name}`;
  return { key, read: () => JSON.parse(localStorage.getItem(key)), write: (value) => localStorage.setItem(key, JSON.stringify(value)) };
}

export const patience = (seconds = 15) => AbortSignal.timeout(1000 * seconds);

export const filled = (form) => [...new FormData(form)].filter(([, value]) => value !== "");

let latest = new AbortController();

/** Runs `job`, showing `message` meanwhile, and then what it returns or why it failed. A later job takes its place. */
export async function working(message, job) {
  latest.abort();
  const { signal } = (latest = new AbortController());
  $("#error").hidden = true;
  $("#status").textContent = message;
  try {
    const outcome = await job(signal);
    if (!signal.aborted) $("#status").textContent = outcome ?? "";
  } catch (error) {
    if (signal.aborted) return;
    $("#status").textContent = "";
    Object.assign($("#error"), { textContent: error.message, hidden: false });
  }
}

// A form with data-post calls that endpoint, and only then moves on.
document.addEventListener("submit", (event) => {
  const { post, then } = event.target.dataset;
  if (!post) return;
  event.preventDefault();
  working("Saving.", async () => {
    await call(post, filled(event.target), "", patience());
    if (then) location.assign(then);
    else location.reload();
  }).then(() => $("#error").scrollIntoView({ block: "nearest" }));
});
