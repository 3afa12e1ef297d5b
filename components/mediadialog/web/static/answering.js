/** A form of questions that are answered in turn, by key or by pointer. `applies` may rule one out by the others' answers. */
export class Answering {
  #form;
  #applies;
  #asked = [];
  #cursor = 0;

  constructor(form, applies) {
    [this.#form, this.#applies] = [form, applies];
    form.addEventListener("click", ({ target }) => target.type === "radio" && this.#answered(target));
  }

  get #open() {
    return [...this.#form.querySelectorAll("fieldset:enabled")];
  }

  get #firstGap() {
    const place = this.#open.findIndex((fieldset) => !fieldset.querySelector(":checked"));
    return place < 0 ? null : place;
  }

  show(asked, answers) {
    this.#asked = asked;
    for (const input of this.#form.querySelectorAll("input")) input.checked = input.value === String(answers[input.name]);
    this.#enable();
    this.#point(this.#firstGap ?? 0, false);
  }

  /** Returns whether the key was one of the current question's. */
  type(key) {
    const option = [...(this.#open[this.#cursor]?.querySelectorAll("input") ?? [])].find((input) => input.dataset.key === key);
    if (option) this.#answered(Object.assign(option, { checked: true }));
    return Boolean(option);
  }

  /** Returns whether there was a question to move to. */
  move(step) {
    const before = this.#cursor;
    this.#point(before + step);
    return this.#cursor !== before;
  }

  /** Null for a question that the others rule out. Throws if one is open. */
  answers() {
    if (this.#firstGap !== null) {
      this.#point(this.#firstGap);
      throw new Error(`Answer “${this.#open[this.#cursor].querySelector("b").textContent}”, or choose Unsure.`);
    }
    const given = new FormData(this.#form);
    return Object.fromEntries(this.#asked.map((name) => [name, { true: true, false: false }[given.get(name)] ?? given.get(name)]));
  }

  #answered(input) {
    this.#enable();
    this.#point(this.#open.indexOf(input.closest("fieldset")) + 1);
  }

  #enable() {
    for (const fieldset of this.#form.querySelectorAll("fieldset")) {
      fieldset.hidden = !this.#asked.includes(fieldset.dataset.name);
      fieldset.disabled = fieldset.hidden || !this.#applies(fieldset.dataset.name, this.#form.elements);
    }
  }

  #point(place, scroll = true) {
    const open = this.#open;
    this.#cursor = Math.max(0, Math.min(place, open.length));
    for (const fieldset of this.#form.querySelectorAll("fieldset")) fieldset.classList.toggle("current", fieldset === open[this.#cursor]);
    if (scroll) open[this.#cursor]?.scrollIntoView({ block: "nearest" });
  }
}
