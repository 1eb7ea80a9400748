// Keeps the server's copy of the page in step. One edit is under way at a time, and holds what changed since
// the last, up to the first stroke that is fresh from the pen. A new connection knows nothing, and gets the whole page.

const POINTS_PER_EDIT = 50_000;
const ANSWER_MILLISECONDS = 45_000;
const PROBE_MILLISECONDS = 2000;
const RETRY_MILLISECONDS = [250, 500, 1000, 2000, 4000];

export class Link {
  #page;
  #listener;
  #socket;
  #held; // the stroke ids and choices that the server has
  #sent = null; // the edit that awaits its answer
  #refused; // the last edit, if the server would not take it
  #failures = 0;
  #timer;

  // The listener has onResult(result), onRefusal(cause) and onConnection("up", "down" or "locked").
  constructor(page, listener) {
    this.#page = page;
    this.#listener = listener;
    this.#connect();
  }

  update() {
    if (this.#sent || this.#socket.readyState !== WebSocket.OPEN) return;
    const edit = this.#nextEdit();
    const message = JSON.stringify(edit);
    if (message === this.#refused) return;
    if (!edit.add.length && !edit.erase.length && choices(edit) === this.#held.choices && !this.#refused) return;
    this.#sent = edit;
    this.#socket.send(message);
    this.#timer = setTimeout(() => this.#drop(), ANSWER_MILLISECONDS); // a sleeping tablet is not told of a drop
  }

  #nextEdit() {
    const { strokes, domain, format, fresh } = this.#page;
    const held = this.#held.ids;
    const onPage = new Set(strokes.map((stroke) => stroke.id));
    let points = 0;
    const unsent = strokes.filter((stroke) => !held.has(stroke.id));
    const firstFresh = unsent.find((stroke) => fresh.has(stroke.id))?.id ?? Infinity; // only the last may scratch out
    const add = unsent
      .filter((stroke) => stroke.id <= firstFresh)
      .filter((stroke, position) => (points += stroke.points.length) <= POINTS_PER_EDIT || position === 0);
    const known = new Set([...held, ...add.map((stroke) => stroke.id)]);
    const pins = this.#page.pins
      .filter((pin) => pin.strokes.every((id) => known.has(id)))
      .map(({ strokes, label }) => ({ strokes, label }));
    const erase = [...held].filter((id) => !onPage.has(id));
    return { domain, format, pins, erase, add, scratch_out: add.at(-1)?.id === firstFresh };
  }

  #receive(answer) {
    const edit = this.#sent;
    clearTimeout(this.#timer);
    this.#refused = answer.error && JSON.stringify(edit);
    if (answer.error) {
      this.#listener.onRefusal(answer.error);
    } else {
      const last = edit.add.at(-1)?.id;
      for (const id of edit.erase) this.#held.ids.delete(id);
      for (const { id } of edit.add) this.#held.ids.add(id);
      for (const id of answer.scratched) this.#held.ids.delete(id);
      this.#held.choices = choices(edit);
      this.#page.fresh.delete(last);
      if (answer.scratched.length) this.#page.scratchOut(last, answer.scratched);
      if (edit.domain === this.#page.domain) this.#listener.onResult(answer);
    }
    this.#sent = null;
    this.update();
  }

  #connect() {
    this.#held = { ids: new Set() };
    this.#sent = this.#refused = null;
    this.#socket = new WebSocket(`${location.origin.replace("http", "ws")}/live`);
    this.#socket.onopen = () => {
      this.#failures = 0;
      this.#listener.onConnection("up");
      this.update();
    };
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = () => this.#drop();
  }

  async #drop() {
    clearTimeout(this.#timer);
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    if (this.#failures === 0) this.#listener.onConnection("down");
    // A browser does not say why a WebSocket was refused.
    const probe = await fetch("/domains", { signal: AbortSignal.timeout(PROBE_MILLISECONDS) }).catch(() => null);
    this.#listener.onConnection(probe?.status === 401 ? "locked" : "down");
    setTimeout(() => this.#connect(), RETRY_MILLISECONDS[this.#failures++] ?? RETRY_MILLISECONDS.at(-1));
  }
}

function choices({ domain, format, pins }) {
  return JSON.stringify([domain, format, pins]);
}
