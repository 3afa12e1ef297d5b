export const $ = (selector) => document.querySelector(selector);

/** Strings among `children` become text nodes, so a transcript's markup is never run. */
export function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

/** `refused` tells the app's own answer from none, after which nobody knows what was done. */
export async function call(path, query, body, signal) {
  const request = body === undefined ? { signal } : { method: "POST", body, signal };
  const response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, request)
    .catch(() => Promise.reject(new Error("The app did not answer. Is it still running?")));
  const result = await response.json().catch(() => ({ error: "The app failed. Its terminal has the details." }));
  if (!response.ok) throw Object.assign(new Error(result.error), { refused: true });
  return result;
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
