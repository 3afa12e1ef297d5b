export const $ = (selector) => document.querySelector(selector);

/** Strings among `children` become text nodes, so a transcript's markup is never run. */
export function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

export async function call(path, query, body) {
  const response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, body === undefined ? {} : { method: "POST", body })
    .catch(() => Promise.reject(new Error("The app did not answer, so nothing was saved. Is it still running?")));
  const result = await response.json().catch(() => ({ error: "The app failed. Its terminal has the details." }));
  if (!response.ok) throw new Error(result.error);
  return result;
}

/** Runs `job`, showing `message` meanwhile, and then what it returns or why it failed. */
export async function working(message, job) {
  $("#error").hidden = true;
  $("#status").textContent = message;
  try {
    $("#status").textContent = (await job()) ?? "";
  } catch (error) {
    $("#status").textContent = "";
    Object.assign($("#error"), { textContent: error.message, hidden: false });
  }
}
