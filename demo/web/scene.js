// What the paper shows: the ink, what is doubtful or pinned in it, clean shapes and words, and where problems lie.

export function sceneOf(page, { symbols, doubtful, problems }, { tappable, aboutToErase, isWriting }) {
  const coloured = (parts, colour) => parts.flatMap(({ strokes }) => strokes.map((id) => [id, colour]));
  const haloes = new Map([
    ...coloured(tappable ? symbols : [], "tint"),
    ...coloured(doubtful, "doubt"),
    ...coloured(page.pins, "pinned"),
  ]);
  const newest = isWriting ? Math.max(...symbols.flatMap((symbol) => symbol.strokes)) : null;
  const shapes = symbols.filter((symbol) => symbol.outline.length);
  const blocks = symbols.filter((symbol) => symbol.text && !symbol.strokes.includes(newest));
  const words = blocks.map(({ text, box, strokes }) => ({ text, box, highlight: haloes.get(strokes[0]) }));
  for (const id of blocks.flatMap((block) => block.strokes)) haloes.delete(id);
  const badges = problems.flatMap(({ stroke }, position) => {
    const points = page.strokes.find(({ id }) => id === stroke)?.points;
    return points ? [{ number: position + 1, place: points[points.length >> 1] }] : [];
  });
  return {
    strokes: page.strokes,
    haloes,
    faded: new Set([...aboutToErase, ...[...shapes, ...blocks].flatMap((symbol) => symbol.strokes)]),
    outlines: shapes.flatMap((symbol) => symbol.outline),
    words,
    badges,
  };
}
