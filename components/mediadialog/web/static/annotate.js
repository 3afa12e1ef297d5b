import { element } from "./common.js";
import { judge } from "./judging.js";

judge({
  describe: (item) => [
    element("blockquote", "history", item.history || "(The host opens.)"),
    element("div", "card", element("b", "", "Host"), element("p", "", item.question)),
  ],
  parse: (value) => value === "true",
});
