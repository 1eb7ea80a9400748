// The geometry of a stroke: its shape on the paper, and what it touches.

const RADIUS = 1.5;
const LONGEST_PIECE = 4;

const radius = (point) => RADIUS * (point[3] === undefined ? 1 : 0.45 + 1.25 * point[3]);
const between = (a, b, share) => a.map((value, axis) => value + (b[axis] - value) * share);

// Quadratic curves between the midpoints of the segments, which rounds the corners that sparse points leave.
function smoothed(points) {
  const smooth = [points[0]];
  for (let i = 1; i < points.length - 1; i++) {
    const [from, to] = [between(points[i - 1], points[i], 0.5), between(points[i], points[i + 1], 0.5)];
    const pieces = Math.min(8, Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / LONGEST_PIECE));
    for (let piece = 0; piece < pieces; piece++) {
      const share = piece / pieces;
      smooth.push(between(between(from, points[i], share), between(points[i], to, share), share));
    }
  }
  return [...smooth, points.at(-1)];
}

// A disc at each point and a band between them, all wound the same way so that one fill covers them.
export function shapeOf(points, margin = 0) {
  const path = new Path2D();
  let last;
  for (const point of smoothed(points)) {
    const [x, y, r] = [point[0], point[1], radius(point) + margin];
    path.moveTo(x + r, y);
    path.arc(x, y, r, 0, 2 * Math.PI);
    if (last) {
      const angle = Math.atan2(y - last.y, x - last.x);
      const [across, down] = [Math.sin(angle), -Math.cos(angle)];
      path.moveTo(last.x + across * last.r, last.y + down * last.r);
      path.lineTo(x + across * r, y + down * r);
      path.lineTo(x - across * r, y - down * r);
      path.lineTo(last.x - across * last.r, last.y - down * last.r);
    }
    last = { x, y, r };
  }
  return path;
}

export function boxOf(points) {
  return points.reduce(
    (box, [x, y]) => [Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y)],
    [Infinity, Infinity, -Infinity, -Infinity],
  );
}

export function distanceTo(points, [x, y]) {
  return points.reduce((least, [toX, toY], i) => {
    const [fromX, fromY] = points[i - 1] ?? points[i];
    const [dx, dy] = [toX - fromX, toY - fromY];
    const share = Math.max(0, Math.min(1, ((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy || 1)));
    return Math.min(least, Math.hypot(fromX + share * dx - x, fromY + share * dy - y));
  }, Infinity);
}

// Points from `from` to `to`, at most `step` apart.
export function along(from, to, step) {
  const count = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / step) || 1;
  return Array.from({ length: count }, (_, i) => between(from, to, (i + 1) / count));
}

// Remembers a value for each stroke for as long as the stroke lives.
export function perStroke(compute) {
  const known = new WeakMap();
  return (stroke) => known.get(stroke) ?? known.set(stroke, compute(stroke.points)).get(stroke);
}
