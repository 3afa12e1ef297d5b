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

/** Calls `take` with a [name, file] for each file that is chosen, dropped, or in a dropped folder. */
export function onFiles(take) {
  const offer = (files) => files.length && take(files);
  const named = (files) => [...files].map((file) => [file.name, file]);
  $("#file").onchange = ({ target }) => {
    offer(named(target.files));
    target.value = ""; // or else choosing the same file again would be no change
  };
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, async (event) => {
      event.preventDefault();
      $("#drop").classList.toggle("over", name === "dragover");
      if (name !== "drop") return;
      const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
      offer(entries.length ? (await Promise.all(entries.map(filesIn))).flat() : named(event.dataTransfer.files));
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
