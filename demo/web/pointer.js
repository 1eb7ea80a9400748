// Turns Pointer Events into one gesture at a time, and keeps the resting hand out of it.

const PALM_PIXELS = 100; // a contact wider than this is no fingertip
const PEN_NEAR_MILLISECONDS = 700;
const SECOND_FINGER_MILLISECONDS = 250;
const ERASER_BUTTON = 32;
const MIDDLE_BUTTON = 4;

export class Pointers {
  #paper;
  #listener;
  #active = null; // the pointer that is using a tool
  #fingers = new Map();
  #penSeenAt = null;

  // listener.begin(isEraserEnd, mayChangeInk) gives a gesture with add(events), end() and cancel(), or none.
  // listener.onFirstPen() is called when fingers stop writing.
  constructor(canvas, paper, listener) {
    [this.#paper, this.#listener] = [paper, listener];
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event));
    canvas.addEventListener("pointercancel", (event) => this.#up(event));
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    // Safari would take quick strokes for a double tap, and Windows a slow one for a right click.
    for (const type of ["touchstart", "contextmenu"]) {
      canvas.addEventListener(type, (event) => event.preventDefault(), { passive: false });
    }
  }

  #down(event) {
    if (event.pointerType === "pen") this.#sawPen(event);
    if (event.pointerType === "touch" && !this.#takeFinger(event)) return;
    if (this.#active || (event.pointerType === "mouse" && event.button === 2)) return;
    const gesture = this.#listener.begin(Boolean(event.buttons & ERASER_BUTTON), this.#mayWrite(event));
    event.target.setPointerCapture(event.pointerId);
    if (!gesture || event.buttons & MIDDLE_BUTTON) return;
    this.#active = { id: event.pointerId, type: event.pointerType, since: event.timeStamp, gesture };
    gesture.add([event]);
  }

  #move(event) {
    if (event.pointerType === "pen") this.#sawPen(event);
    if (this.#fingers.has(event.pointerId) && isPalm(event)) return this.#reject(event.pointerId);
    if (this.#active?.id === event.pointerId) {
      const coalesced = event.getCoalescedEvents?.() ?? []; // browsers offer it on HTTPS and localhost only
      this.#active.gesture.add(coalesced.length ? coalesced : [event]);
    } else if (this.#fingers.has(event.pointerId) && this.#fingers.size === 2 && !this.#active) {
      this.#pinch(event);
    } else if (event.buttons & MIDDLE_BUTTON) {
      this.#paper.move(event.movementX, event.movementY, 1, event);
    }
    if (this.#fingers.has(event.pointerId)) this.#fingers.set(event.pointerId, event);
  }

  #up(event) {
    // A system cancels a touch that it takes for a palm. What a pen wrote before a cancel is kept.
    if (event.type === "pointercancel" && event.pointerType === "touch") return this.#reject(event.pointerId);
    this.#fingers.delete(event.pointerId);
    if (this.#active?.id !== event.pointerId) return;
    this.#active.gesture.end();
    this.#active = null;
  }

  #mayWrite(event) {
    return event.pointerType !== "touch" || this.#penSeenAt === null;
  }

  // Whether this finger may use a tool.
  #takeFinger(event) {
    const penIsNear = this.#penSeenAt !== null && event.timeStamp - this.#penSeenAt < PEN_NEAR_MILLISECONDS;
    if (isPalm(event) || penIsNear || this.#active?.type === "pen") return false;
    const first = this.#active;
    if (first?.type === "touch" && event.timeStamp - first.since < SECOND_FINGER_MILLISECONDS) this.#cancel();
    this.#fingers.set(event.pointerId, event);
    return this.#fingers.size === 1;
  }

  #sawPen(event) {
    if (this.#penSeenAt === null) this.#listener.onFirstPen();
    this.#penSeenAt = event.timeStamp;
    for (const id of this.#fingers.keys()) this.#reject(id);
  }

  #reject(id) {
    this.#fingers.delete(id);
    if (this.#active?.id === id) this.#cancel();
  }

  #cancel() {
    this.#active.gesture.cancel();
    this.#active = null;
  }

  #pinch(now) {
    const before = this.#fingers.get(now.pointerId);
    const other = [...this.#fingers.values()].find((finger) => finger !== before);
    const span = (finger) => Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY) || 1;
    const middle = { clientX: (before.clientX + other.clientX) / 2, clientY: (before.clientY + other.clientY) / 2 };
    const [dx, dy] = [now.clientX - before.clientX, now.clientY - before.clientY];
    this.#paper.move(dx / 2, dy / 2, span(now) / span(before), middle);
  }

  #wheel(event) {
    event.preventDefault();
    if (event.ctrlKey) this.#paper.move(0, 0, Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 150), event);
    else this.#paper.move(-event.deltaX, -event.deltaY, 1, event);
  }
}

function isPalm(event) {
  return Math.max(event.width, event.height) > PALM_PIXELS;
}
