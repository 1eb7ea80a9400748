// What a gesture does with each tool.

import { along } from "./strokes.js";

const ERASER_PIXELS = 10;

const rounded = (value) => Math.round(value * 100) / 100;

export function writing(page, paper, onInk) {
  const points = [];
  return {
    add(events) {
      for (const event of events) {
        const point = [...paper.onPaper(event).map(rounded), Math.round(event.timeStamp)];
        points.push(event.pointerType === "pen" ? [...point, rounded(event.pressure)] : point);
      }
      paper.showWet(points);
      onInk();
    },
    end() {
      onInk();
      page.write(points);
      paper.showWet(null);
    },
    cancel: () => paper.showWet(null),
  };
}

// `mark` is told the strokes that lifting the pen would erase.
export function erasing(page, paper, mark) {
  const touched = new Set();
  let last;
  return {
    add(events) {
      for (const point of events.map((event) => paper.onPaper(event))) {
        for (const place of along(last ?? point, point, ERASER_PIXELS / paper.zoom)) {
          for (const id of paper.strokesNear(place, ERASER_PIXELS)) touched.add(id);
        }
        last = point;
      }
      mark([...touched]);
    },
    end() {
      mark([]);
      page.erase([...touched]);
    },
    cancel: () => mark([]),
  };
}

export function tapping(paper, onTap) {
  let place;
  return {
    add: (events) => (place ??= paper.onPaper(events[0])),
    end: () => onTap(place),
    cancel() {},
  };
}
