import { $, call, working } from "./common.js";

let file = null;
let latest = 0;

function analyze(host = "") {
  const request = ++latest;
  $("#result").replaceChildren();
  $("#save").hidden = true;
  return working("Analysing. The first use of question types trains a model, which takes some minutes.", async () => {
    const limit = Number(document.body.dataset.limit);
    if (file.size > limit) throw new Error(`${file.name} is over ${limit / 2 ** 20} MB. Use the command line for files of that size.`);
    const order = $("#order").value ? { date_order: $("#order").value } : {};
    const { page, speakers } = await call("analyze", { name: file.name, host, types: $("#types").checked, ...order }, file);
    if (request !== latest) return;
    $("#result").replaceChildren(...new DOMParser().parseFromString(page, "text/html").querySelector("main").childNodes);
    const chosen = speakers.find((row) => row.role === "host");
    $("#host").replaceChildren(...speakers.map((row) => new Option(row.speaker, row.speaker, false, row === chosen)));
    if (!chosen) $("#host").prepend(new Option("nobody", "", false, true));
    $("#host-choice").hidden = !speakers.length;
    URL.revokeObjectURL($("#save").href);
    Object.assign($("#save"), { href: URL.createObjectURL(new Blob([page], { type: "text/html" })), hidden: false });
  });
}

let correctedHost = "";

function open(chosen) {
  if (!chosen) return;
  [file, correctedHost] = [chosen, ""];
  $("#host-choice").hidden = true;
  analyze();
}

$("#file").onchange = (event) => open(event.target.files[0]);
$("#host").onchange = (event) => analyze((correctedHost = event.target.value));
$("#types").onchange = $("#order").onchange = () => file && analyze(correctedHost);
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    event.preventDefault();
    $("#drop").classList.toggle("over", name === "dragover");
    if (name === "drop") open(event.dataTransfer.files[0]);
  });
}
