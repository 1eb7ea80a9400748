// Shows the OpenAPI document, with a way to try each request.

import { element } from "./dom.js";

const api = await (await fetch("/openapi.json")).json();

const nameOf = (reference) => reference.split("/").at(-1);
const bodyOf = (message) => message.content["application/json"].schema;
const table = (rows) =>
  element("table", {}, ...rows.map((row) => element("tr", {}, ...row.map((cell) => element("td", {}, cell ?? "")))));

function typeOf(schema) {
  if (schema.$ref) return nameOf(schema.$ref);
  if (schema.anyOf) return typeOf(schema.anyOf[0]);
  return schema.type === "array" ? `${typeOf(schema.items)}[]` : schema.type;
}

function fields(schema) {
  const { properties, required = [] } = schema.$ref ? api.components.schemas[nameOf(schema.$ref)] : schema;
  return table(
    Object.entries(properties).map(([name, field]) => [
      required.includes(name) ? name : `${name}?`,
      typeOf(field),
      field.description,
    ]),
  );
}

function trial(path, example) {
  const request = element("textarea", { value: JSON.stringify(example), rows: 3, spellcheck: false });
  const answer = element("pre", { hidden: true });
  async function send() {
    const response = await fetch(path, { method: "POST", body: request.value });
    Object.assign(answer, { hidden: false, textContent: `${response.status} ${await response.text()}` });
  }
  return [request, element("button", { className: "primary", onclick: send }, "Send"), answer];
}

const section = (title, ...parts) => element("section", {}, element("h2", {}, ...title), ...parts);
const heading = (text) => element("h3", {}, text);
const operations = Object.entries(api.paths).map(([path, { post }]) => ({ path, ...post }));
const refusals = Object.entries(operations[0].responses).filter(([status]) => status !== "200");
const answers = operations.map(({ responses }) => nameOf(bodyOf(responses[200]).$ref));

document.querySelector("main").append(
  ...operations.map(({ path, description, requestBody, responses }) =>
    section(
      [element("span", {}, "POST"), path],
      element("p", {}, description),
      heading("Request"),
      fields(bodyOf(requestBody)),
      heading("Answer"),
      fields(bodyOf(responses[200])),
      heading("Try it"),
      ...trial(path, bodyOf(requestBody).examples[0]),
    ),
  ),
  section(["Refusals"], element("p", {}), table(refusals.map(([status, { description }]) => [status, description]))),
  section(
    ["Types"],
    ...Object.entries(api.components.schemas)
      .filter(([name]) => !answers.includes(name))
      .flatMap(([name, schema]) => [heading(name), fields(schema)]),
  ),
);
