// The OpenAPI document, laid out for reading.

import { $, element } from "./common/dom.js";

const { paths, components } = await (await fetch("/openapi.json")).json();

function typeOf(schema) {
  if (schema.$ref) return schema.$ref.split("/").pop();
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.prefixItems) return `[${schema.prefixItems.map(typeOf).join(", ")}]`;
  if (schema.type === "array") return `[${typeOf(schema.items)}]`;
  return schema.type;
}

const bodyOf = (part) => (part?.content ? typeOf(part.content["application/json"].schema) : "nothing");
const card = (title, text, lines) =>
  $("api").append(
    element(
      "section",
      { className: "card" },
      element("h2", {}, title),
      element("p", {}, text ?? ""),
      element("pre", {}, lines.join("\n")),
    ),
  );

for (const [path, methods] of Object.entries(paths)) {
  for (const [method, route] of Object.entries(methods)) {
    const query = (route.parameters ?? [])
      .filter((p) => p.in === "query")
      .map((p) => `query    ${p.name}: ${typeOf(p.schema)}`);
    card(`${method.toUpperCase()} ${path}`, route.description, [
      ...query,
      `takes    ${bodyOf(route.requestBody)}`,
      `returns  ${bodyOf(Object.values(route.responses)[0])}`,
    ]);
  }
}
for (const [name, { description, properties, required = [] }] of Object.entries(components.schemas)) {
  card(
    name,
    description,
    Object.entries(properties).map(
      ([field, schema]) =>
        `${field}${required.includes(field) ? "" : "?"}: ${typeOf(schema)}${schema.description ? `   ${schema.description}` : ""}`,
    ),
  );
}
