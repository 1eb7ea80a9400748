// The alternatives for one symbol, next to its ink.

import { byId, element, press } from "./dom.js";
import { captioned } from "./panel.js";

const GAP = 16;

export function closeChooser() {
  byId("chooser").hidden = byId("chosen").hidden = true;
}

export function openChooser({ symbol, result, notation, page, paper }) {
  const choose = (label) => page.pin(symbol.strokes, label);
  const buttons = symbol.choices.map((label) =>
    element("button", { title: label, onclick: () => choose(label) }, ...captioned(label, result)),
  );
  press(buttons[0], true);
  byId("choices").replaceChildren(...buttons);
  Object.assign(byId("other-label"), {
    value: "",
    onkeydown: ({ key, target }) => key === "Enter" && target.value.trim() && choose(target.value.trim()),
  });
  byId("label-hint").textContent = notation.label_hint;
  Object.assign(byId("unpin"), { hidden: !page.pinOn(symbol.strokes), onclick: () => choose(null) });
  byId("toast").hidden = true;
  frame(byId("chosen"), paper.onCanvas(symbol.box));
  place(byId("chooser"), paper.onCanvas(symbol.box));
}

function frame(outline, [left, top, right, bottom]) {
  outline.hidden = false;
  for (const [name, pixels] of Object.entries({ left, top, width: right - left, height: bottom - top })) {
    outline.style[name] = `${pixels}px`;
  }
}

// Above the symbol if there is room, where the hand does not cover it.
function place(chooser, [left, top, right, bottom]) {
  chooser.hidden = false;
  const { clientWidth, clientHeight } = chooser.parentElement;
  const { offsetWidth: width, offsetHeight: height } = chooser;
  const within = (value, most) => `${Math.max(GAP / 2, Math.min(most - GAP / 2, value))}px`;
  chooser.style.left = within((left + right - width) / 2, clientWidth - width);
  chooser.style.top = within(top > height + GAP ? top - height - GAP : bottom + GAP, clientHeight - height);
}
