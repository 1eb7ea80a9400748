// The ink, its corrections and their history. They live here, so neither a lost connection nor a reload loses any.

const UNDO_STEPS = 1000;
const STORAGE_KEY = "inkrec-page";
const STORAGE_VERSION = 1;

function without(state, ids) {
  const gone = new Set(ids);
  return {
    strokes: state.strokes.filter((stroke) => !gone.has(stroke.id)),
    pins: state.pins.filter((pin) => !pin.strokes.some((id) => gone.has(id))),
  };
}

export class Page {
  fresh = new Set(); // the ids of strokes written, until the server has said whether they scratch anything out
  #states; // never changed in place
  #position = 0;
  #nextId;
  #onChange;

  constructor(domain, onChange) {
    const stored = JSON.parse(sessionStorage.getItem(STORAGE_KEY));
    const kept = stored?.version === STORAGE_VERSION ? stored : { domain, state: { strokes: [], pins: [] } };
    this.domain = kept.domain;
    this.format = kept.format;
    this.#states = [kept.state];
    this.#nextId = (this.strokes.at(-1)?.id ?? -1) + 1;
    this.#onChange = onChange;
    document.addEventListener("visibilitychange", () => this.#store());
    addEventListener("pagehide", () => this.#store());
  }

  get #state() { return this.#states[this.#position]; }
  get strokes() { return this.#state.strokes; }
  get pins() { return this.#state.pins.filter((pin) => pin.domain === this.domain); }
  get canUndo() { return this.#position > 0; }
  get canRedo() { return this.#position < this.#states.length - 1; }

  choose(choices) {
    Object.assign(this, choices);
    this.#onChange();
  }

  write(points) {
    const id = this.#nextId++;
    this.fresh.add(id);
    this.#step({ ...this.#state, strokes: [...this.strokes, { id, points }] });
  }

  erase(ids) {
    if (ids.length) this.#step(without(this.#state, ids));
  }

  clear() {
    this.erase(this.strokes.map((stroke) => stroke.id));
  }

  pinOn(ids) {
    return this.pins.find((pin) => pin.strokes.some((id) => ids.includes(id)));
  }

  // With no label, only takes off the pins that these strokes have.
  pin(ids, label) {
    const others = this.#state.pins.filter(
      (pin) => pin.domain !== this.domain || !pin.strokes.some((id) => ids.includes(id)),
    );
    this.#step({ ...this.#state, pins: label ? [...others, { domain: this.domain, strokes: ids, label }] : others });
  }

  // The step that wrote the scribble becomes one that erases, wherever the history has moved since.
  scratchOut(scribble, ids) {
    const holdsScribble = (state) => state.strokes.some((stroke) => stroke.id === scribble);
    this.#states = this.#states.map((state) => (holdsScribble(state) ? without(state, ids) : state));
    this.#onChange();
  }

  undo() {
    if (this.canUndo) this.#goTo(this.#position - 1);
  }

  redo() {
    if (this.canRedo) this.#goTo(this.#position + 1);
  }

  #step(state) {
    this.#states = [...this.#states.slice(0, this.#position + 1).slice(-UNDO_STEPS), state];
    this.#goTo(this.#states.length - 1);
  }

  #goTo(position) {
    this.#position = position;
    this.#onChange();
  }

  #store() {
    const stored = { version: STORAGE_VERSION, domain: this.domain, format: this.format, state: this.#state };
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(stored));
  }
}
