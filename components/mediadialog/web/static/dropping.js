import { $, call, working } from "./common.js";

const UNREAD = /(^|\/)\.|\.(mp[34]|m4a|mov|wav|flac|ogg|webm)$/i;

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
    for (const child of some) found.push(...(await filesIn(child)));
  }
  return found.filter(([name]) => !UNREAD.test(name));
}

/** Calls `take` with a [name, file] for each file that is chosen, dropped, or in a dropped folder, and with where. */
export function onFiles(take) {
  const offer = (files, target) => files.length && take(files, target);
  const named = (files) => [...files].map((file) => [file.name, file]);
  for (const input of document.querySelectorAll("[type=file]")) {
    input.onchange = () => {
      offer(named(input.files), input);
      input.value = ""; // or else choosing the same file again would be no change
    };
  }
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, async (event) => {
      event.preventDefault();
      const zone = event.target.closest?.(".drop") ?? $("#drop");
      for (const each of document.querySelectorAll(".drop")) each.classList.toggle("over", each === zone && name === "dragover");
      if (name !== "drop") return;
      const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
      offer(entries.length ? (await Promise.all(entries.map(filesIn))).flat() : named(event.dataTransfer.files), event.target);
    });
  }
}

export function openStudy(files) {
  working("Uploading.", async (signal) => {
    const batch = crypto.getRandomValues(new Uint32Array(4)).join("-");
    for (const [number, [name, file]] of files.entries()) {
      $("#status").textContent = `Uploading ${name} (${number + 1} of ${files.length}).`;
      await call("uploads", { batch, name }, file, signal);
    }
    await call("study", { batch }, "", signal);
    location.assign("/overview");
    return "Opening.";
  });
}
