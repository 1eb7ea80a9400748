// The result beside the paper, copying it, and short notices.

import { byId, element } from "./dom.js";

const TOAST_MILLISECONDS = 2500;
const SMALLEST_PIXELS = 17;
const LONGEST_HEADLINE = 48; // characters
const ONE_COMMAND = /^\\\w+(\{\w\})?$/;
const RIVAL_COPIED = "Copied that reading. Use Correct to change the result.";

let toastTimer;
addEventListener("resize", fitReading);

export function toast(message) {
  Object.assign(byId("toast"), { textContent: message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), TOAST_MILLISECONDS);
}

export function showStatus(message) {
  Object.assign(byId("status"), { textContent: message, hidden: !message });
}

// A label or reading as MathML, where the server sent some for it.
function typeset(text, result) {
  if (!Object.hasOwn(result.mathml, text)) return text;
  return new DOMParser().parseFromString(result.mathml[text], "application/xml").documentElement;
}

// With its command and package beneath: several commands may look alike, and the command is what gets copied.
export function captioned(text, result) {
  const caption = [];
  if (ONE_COMMAND.test(text) && Object.hasOwn(result.mathml, text)) caption.push(text);
  if (Object.hasOwn(result.packages, text)) caption.push(result.packages[text]);
  return [typeset(text, result), ...(caption.length ? [element("small", {}, caption.join("\n"))] : [])];
}

export function showResult(result, notation) {
  const line = (text) => element(Object.hasOwn(result.mathml, text) ? "div" : "p", {}, ...captioned(text, result));
  const isCode = notation.is_sketch && (result.text.length > LONGEST_HEADLINE || result.text.includes("\n"));
  const parts = isCode ? [element("pre", {}, result.export || result.text)] : result.lines.map(line);
  byId("reading").replaceChildren(...parts);
  byId("source").hidden = isCode; // it would say the same
  byId("problems").replaceChildren(...result.problems.map(({ text }) => element("li", {}, text)));
  byId("rivals").hidden = !result.alternatives.length;
  byId("rival-readings").replaceChildren(
    ...result.alternatives.map((text) =>
      element("button", { title: text, onclick: () => copy(text, RIVAL_COPIED) }, ...captioned(text, result)),
    ),
  );
  const format = byId("format");
  const options = Object.entries(result.formats).map(([value, name]) => element("option", { value }, name));
  if (options.map((option) => option.value).join() !== [...format.options].map((option) => option.value).join()) {
    format.replaceChildren(...options); // only then, as it would close an open list
  }
  format.value = result.format;
  byId("source").value = result.text && result.export;
  byId("copy").disabled = !byId("source").value;
  fitReading();
}

function fitReading() {
  const reading = byId("reading");
  reading.style.fontSize = "";
  const share = Math.min(reading.clientWidth / reading.scrollWidth, reading.clientHeight / reading.scrollHeight);
  const pixels = parseFloat(getComputedStyle(reading).fontSize);
  if (share < 1) reading.style.fontSize = `${Math.max(SMALLEST_PIXELS, pixels * share * 0.94)}px`;
}

// navigator.clipboard does not exist on plain HTTP, which is how a tablet reaches the server.
export function copy(text, notice = "Copied") {
  const holder = element("textarea", { value: text, readOnly: true });
  Object.assign(holder.style, { position: "fixed", opacity: 0 });
  document.body.append(holder);
  holder.select();
  toast(document.execCommand("copy") ? notice : "This browser will not copy: select the text instead");
  holder.remove();
}
