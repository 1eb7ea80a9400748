// Reads a JSON list of Mermaid charts from stdin, renders each, and prints its shapes, edges and visible words.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

const { window } = new JSDOM("<body></body>");
Object.assign(globalThis, { window, document: window.document, CSSStyleSheet: window.CSSStyleSheet });
window.SVGElement.prototype.getBBox = () => ({ x: 0, y: 0, width: 40, height: 20 }); // jsdom does no layout
globalThis.btoa = () => ""; // it only stores the points of edges, which mean nothing without a layout
const { default: mermaid } = await import("mermaid");
mermaid.initialize({ startOnLoad: false });

function words(label) {
  label.querySelectorAll("br").forEach((br) => br.replaceWith("\n"));
  return label.querySelector(":not(p)") ? `markup: ${label.innerHTML}` : label.textContent;
}

const charts = [];
for (const text of JSON.parse(readFileSync(0, "utf8"))) {
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(text);
  const shapes = Object.fromEntries([...db.getVertices()].map(([name, vertex]) => [name, vertex.type]));
  const edges = db.getEdges().map((edge) => [edge.start, edge.end]);
  const page = window.document.createElement("div");
  page.innerHTML = (await mermaid.render("chart", text)).svg;
  const labels = [...page.querySelectorAll("span.nodeLabel, span.edgeLabel")].map(words);
  charts.push({ shapes, edges, words: labels.filter((label) => label.trim()) });
}
console.log(JSON.stringify(charts));
