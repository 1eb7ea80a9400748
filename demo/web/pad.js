// Wires the pad together.

import { closeChooser, openChooser } from "./chooser.js";
import { byId, element, press } from "./dom.js";
import { Link } from "./link.js";
import { Page } from "./page.js";
import { copy, showResult, showStatus, toast } from "./panel.js";
import { Paper } from "./paper.js";
import { Pointers } from "./pointer.js";
import { sceneOf } from "./scene.js";
import { erasing, tapping, writing } from "./tools.js";

const WORD_PAUSE_MILLISECONDS = 1500;
const TAP_PIXELS = 18;
const CONNECTION_NOTICES = {
  up: "",
  down: "Reconnecting… You can go on writing.",
  locked: "The server has printed a new link. Open it in another tab, and this one carries on.",
};
const NO_RESULT = { text: "", lines: [], alternatives: [], symbols: [], problems: [], formats: {} };

history.replaceState(null, "", "/"); // a cookie holds the token now
const { first, notations } = await (await fetch("/domains")).json();

let tool = "pen";
let result = NO_RESULT;
let aboutToErase = [];
let wordPause = null; // the timer that runs while the newest words may be unfinished

const page = new Page(first, () => {
  closeChooser();
  link.update();
  refresh();
});
const paper = new Paper(byId("ink"), byId("wet"), () => {
  if (document.activeElement !== byId("other-label")) closeChooser(); // an on-screen keyboard resizes the page
  byId("fit").hidden = !paper.hidesInk;
});
const link = new Link(page, {
  onResult: setResult,
  onRefusal: (cause) => showStatus(`Not read: ${cause}`),
  onConnection: (state) => showStatus(CONNECTION_NOTICES[state]),
});
new Pointers(byId("wet"), paper, {
  begin(isEraserEnd, mayChangeInk) {
    closeChooser();
    if (tool === "correct" && !isEraserEnd) return tapping(paper, correctAt);
    if (!mayChangeInk) return null;
    return tool === "eraser" || isEraserEnd ? erasing(page, paper, markForErasing) : writing(page, paper, noteWriting);
  },
  onFirstPen: () => toast("With a pen, your hand can rest. Two fingers move the page."),
});

function setResult(newResult) {
  result = newResult;
  if (result !== NO_RESULT) showStatus("");
  showResult(result, notations[page.domain]);
  refresh();
}

function markForErasing(ids) {
  aboutToErase = ids;
  refresh();
}

function noteWriting() {
  clearTimeout(wordPause);
  wordPause = setTimeout(() => {
    wordPause = null;
    refresh();
  }, WORD_PAUSE_MILLISECONDS);
}

// The result may lag behind the ink.
function symbolsOnPage() {
  const ids = new Set(page.strokes.map((stroke) => stroke.id));
  return result.symbols.filter((symbol) => symbol.strokes.every((id) => ids.has(id)));
}

function correctAt([x, y]) {
  const [nearest] = paper.strokesNear([x, y], TAP_PIXELS);
  const symbols = symbolsOnPage();
  const symbol =
    symbols.find(({ strokes }) => strokes.includes(nearest)) ??
    symbols.find(({ box: [left, top, right, bottom] }) => left <= x && x <= right && top <= y && y <= bottom);
  if (symbol) openChooser({ symbol, result, notation: notations[page.domain], page, paper });
}

function refresh() {
  const symbols = symbolsOnPage();
  const doubtful = symbols.filter((symbol) => symbol.doubtful && !page.pinOn(symbol.strokes));
  const state = { tappable: tool === "correct", aboutToErase, isWriting: wordPause !== null };
  paper.show(sceneOf(page, { symbols, doubtful, problems: result.problems }, state));
  Object.assign(byId("doubts"), { textContent: doubtful.length, hidden: !doubtful.length });
  byId("fit").hidden = !paper.hidesInk;
  byId("undo").disabled = !page.canUndo;
  byId("redo").disabled = !page.canRedo;
  byId("clear").disabled = !page.strokes.length;
  byId("invitation").hidden = page.strokes.length > 0;
  byId("invitation").replaceChildren(
    element("strong", {}, notations[page.domain].invitation),
    "Scribble over a mistake to erase it.",
  );
  document.querySelector("main").dataset.tool = tool;
  for (const button of toolButtons) press(button, button.dataset.tool === tool);
  for (const button of byId("domains").children) press(button, button.value === page.domain);
}

function useTool(name) {
  tool = name;
  closeChooser();
  if (tool === "correct") toast(`Tap a ${notations[page.domain].unit} to change it`);
  refresh();
}

function useDomain(domain) {
  if (domain === page.domain) return;
  page.choose({ domain, format: null });
  setResult(NO_RESULT);
}

function clear() {
  page.clear();
  useTool("pen");
}

const copyResult = () => byId("source").value && copy(byId("source").value);
const toolButtons = document.querySelectorAll("button[data-tool]");
for (const button of toolButtons) button.onclick = () => useTool(button.dataset.tool);
byId("domains").append(
  ...Object.entries(notations).map(([value, { title }]) =>
    element("button", { value, onclick: () => useDomain(value) }, title),
  ),
);
byId("undo").onclick = () => page.undo();
byId("redo").onclick = () => page.redo();
byId("clear").onclick = clear;
byId("fit").onclick = () => paper.fit();
byId("copy").onclick = copyResult;
byId("format").onchange = ({ target }) => page.choose({ format: target.value });

const SHORTCUTS = {
  "ctrl z": () => page.undo(),
  "ctrl shift z": () => page.redo(),
  "ctrl y": () => page.redo(),
  "ctrl c": copyResult,
  p: () => useTool("pen"),
  e: () => useTool("eraser"),
  c: () => useTool("correct"),
  escape: closeChooser,
};
addEventListener("keydown", (event) => {
  const held = [(event.ctrlKey || event.metaKey) && "ctrl", event.shiftKey && "shift", event.altKey && "alt"];
  const shortcut = SHORTCUTS[[...held.filter(Boolean), event.key.toLowerCase()].join(" ")];
  const isTyping = event.target.matches("input, textarea, select") && event.key !== "Escape";
  if (!shortcut || isTyping || getSelection().toString()) return;
  event.preventDefault();
  shortcut();
});

refresh();
