// Draws the page. Finished ink is on one canvas, and the stroke under the pen on another above it.

import { boxOf, distanceTo, perStroke, shapeOf } from "./strokes.js";

const GRID = 32;
const ZOOM_RANGE = [0.2, 5];
const MARGIN = 40;
const LARGEST_WORDS = 64;
const LINE_HEIGHT = 1.2;

const colours = getComputedStyle(document.documentElement);
const colour = (name) => colours.getPropertyValue(`--${name}`);
const shape = perStroke(shapeOf);
const halo = perStroke((points) => shapeOf(points, 5));
const box = perStroke(boxOf);

export class Paper {
  #ink;
  #wet;
  #onView;
  #view = { x: 0, y: 0, zoom: 1 }; // where the paper's origin is on the canvas
  #scene = { strokes: [], haloes: new Map(), faded: new Set(), outlines: [], words: [], badges: [] };
  #wetPoints = null;
  #queued = false;

  constructor(ink, wet, onView) {
    [this.#ink, this.#wet, this.#onView] = [ink, wet, onView];
    new ResizeObserver(() => this.#moved()).observe(ink);
  }

  get zoom() { return this.#view.zoom; }

  get hidesInk() {
    return this.#scene.strokes.some((stroke) => !this.#shows(stroke));
  }

  onPaper({ clientX, clientY }) {
    const { left, top } = this.#ink.getBoundingClientRect();
    const { x, y, zoom } = this.#view;
    return [(clientX - left - x) / zoom, (clientY - top - y) / zoom];
  }

  onCanvas(paperBox) {
    const { x, y, zoom } = this.#view;
    return paperBox.map((value, i) => value * zoom + (i % 2 ? y : x));
  }

  // The strokes within so many screen pixels of a point on the paper, nearest first.
  strokesNear([x, y], pixels) {
    const reach = pixels / this.zoom;
    const isAround = ([left, top, right, bottom]) =>
      x > left - reach && x < right + reach && y > top - reach && y < bottom + reach;
    return this.#scene.strokes
      .filter((stroke) => isAround(box(stroke)))
      .map((stroke) => ({ id: stroke.id, distance: distanceTo(stroke.points, [x, y]) }))
      .filter(({ distance }) => distance < reach)
      .sort((a, b) => a.distance - b.distance)
      .map(({ id }) => id);
  }

  // Moves by screen pixels, after zooming about the place of a pointer event.
  move(dx, dy, factor, about) {
    const [x, y] = this.onPaper(about);
    const view = this.#view;
    const zoom = Math.max(ZOOM_RANGE[0], Math.min(ZOOM_RANGE[1], view.zoom * factor));
    this.#view = { x: view.x + dx + x * (view.zoom - zoom), y: view.y + dy + y * (view.zoom - zoom), zoom };
    this.#moved();
  }

  fit() {
    const corners = this.#scene.strokes.map(box).flatMap((edges) => [edges.slice(0, 2), edges.slice(2)]);
    const [left, top, right, bottom] = boxOf(corners);
    const [width, height] = [this.#ink.clientWidth, this.#ink.clientHeight - 2 * MARGIN]; // clear of the tools
    const zoom = Math.min(1, (width - MARGIN) / (right - left), (height - MARGIN) / (bottom - top));
    this.#view = { x: (width - (left + right) * zoom) / 2, y: (height - (top + bottom) * zoom) / 2, zoom };
    this.#moved();
  }

  show(scene) {
    this.#scene = scene;
    this.#queueDrawing();
  }

  // The unfinished stroke, or none. A finished one stays until the ink below has it.
  showWet(points) {
    this.#wetPoints = points;
    if (points) this.#drawWet();
    else this.#queueDrawing();
  }

  #shows(stroke) {
    const [left, top, right, bottom] = this.onCanvas(box(stroke));
    return right > 0 && bottom > 0 && left < this.#ink.clientWidth && top < this.#ink.clientHeight;
  }

  #moved() {
    this.#queueDrawing();
    this.#onView();
  }

  #queueDrawing() {
    if (this.#queued) return;
    this.#queued = true;
    requestAnimationFrame(() => {
      this.#queued = false;
      this.#draw();
      this.#drawWet();
    });
  }

  #cleared(canvas) {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((css) => Math.round(css * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    const { x, y, zoom } = this.#view;
    context.setTransform(...[zoom, 0, 0, zoom, x, y].map((value) => value * devicePixelRatio));
    return context;
  }

  #drawWet() {
    const context = this.#cleared(this.#wet);
    if (this.#wetPoints) fill(context, shapeOf(this.#wetPoints), "ink");
  }

  #draw() {
    const context = this.#cleared(this.#ink);
    const { haloes, faded, outlines, words, badges } = this.#scene;
    const strokes = this.#scene.strokes.filter((stroke) => this.#shows(stroke));
    this.#drawGrid(context);
    for (const stroke of strokes) if (haloes.has(stroke.id)) fill(context, halo(stroke), haloes.get(stroke.id));
    for (const stroke of strokes) fill(context, shape(stroke), faded.has(stroke.id) ? "faded" : "ink");
    Object.assign(context, { strokeStyle: colour("accent"), lineWidth: 2.5, lineCap: "round", lineJoin: "round" });
    for (const { points, dashed } of outlines) {
      context.setLineDash(dashed ? [9, 9] : []);
      context.beginPath();
      for (const [x, y] of points) context.lineTo(x, y);
      context.stroke();
    }
    Object.assign(context, { textAlign: "center", textBaseline: "middle" });
    for (const block of words) drawWords(context, block);
    for (const badge of badges) drawBadge(context, badge, 1 / this.zoom);
  }

  #drawGrid(context) {
    const { x, y, zoom } = this.#view;
    const step = GRID * 2 ** Math.max(0, Math.round(-Math.log2(zoom)));
    const first = (offset) => Math.ceil(-offset / zoom / step) * step;
    const [right, bottom, size] = [(this.#ink.clientWidth - x) / zoom, (this.#ink.clientHeight - y) / zoom, 2 / zoom];
    context.fillStyle = colour("grid");
    for (let across = first(x); across < right; across += step) {
      for (let down = first(y); down < bottom; down += step) context.fillRect(across, down, size, size);
    }
  }
}

// Nearly as tall as the handwriting, and no wider.
function drawWords(context, { text, box: [left, top, right, bottom], highlight }) {
  const lines = text.split("\n");
  context.font = `${LARGEST_WORDS}px sans-serif`;
  const glyphs = lines.map((line) => context.measureText(line));
  const widths = glyphs.map(({ width }) => width / LARGEST_WORDS);
  const tallest = Math.max(...glyphs.map((each) => each.actualBoundingBoxAscent + each.actualBoundingBoxDescent));
  const tall = tallest / LARGEST_WORDS + (lines.length - 1) * LINE_HEIGHT;
  const room = Math.max(right - left, (bottom - top) / 2); // an I has next to no width
  const size = Math.min(((bottom - top) / tall) * 0.85, room / Math.max(...widths), LARGEST_WORDS);
  context.font = `${size}px sans-serif`;
  for (const [row, line] of lines.entries()) {
    const [width, height] = [widths[row] * size + 6, size * LINE_HEIGHT];
    const [x, y] = [(left + right) / 2, (top + bottom) / 2 + (row - (lines.length - 1) / 2) * height];
    const behind = new Path2D();
    behind.roundRect(x - width / 2, y - height / 2, width, height, 4);
    if (highlight) fill(context, behind, highlight);
    context.fillStyle = colour("accent");
    context.fillText(line, x, y);
  }
}

function drawBadge(context, { number, place }, pixel) {
  const [x, y] = [place[0] + 11 * pixel, place[1] - 11 * pixel];
  const disc = new Path2D();
  disc.arc(x, y, 9 * pixel, 0, 2 * Math.PI);
  fill(context, disc, "warning");
  Object.assign(context, { fillStyle: "white", font: `${11 * pixel}px sans-serif` });
  context.fillText(number, x, y + pixel);
}

function fill(context, path, name) {
  context.fillStyle = colour(name);
  context.fill(path);
}
