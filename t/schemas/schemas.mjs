// The published schemas, and stricter copies that tell when one has fallen behind the product.
import { readdirSync, readFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";

const folder = `${process.env.BUILD}/share/qosprof/schemas`;
const ajv = new Ajv({ strict: true, allowUnionTypes: true });

const isObject = (value) => typeof value === "object" && value !== null;

// Calls visit(value, path) for a value and all inside it.
export function walk(value, visit, path = []) {
    visit(value, path);
    if (!isObject(value)) return;
    for (const [key, inner] of Object.entries(value)) walk(inner, visit, [...path, key]);
}

// Allows only the fields that are listed, and of open sets only the values in `examples`.
function closed(schema) {
    const copy = structuredClone(schema);
    walk(copy, (node) => {
        if (node?.type === "object" && node.properties) node.additionalProperties = false;
        if (Array.isArray(node?.examples)) node.enum = [...node.examples, null];
    });
    return copy;
}

export const names = readdirSync(folder)
    .filter((file) => file.endsWith(".json"))
    .map((file) => file.replace(/\.schema\.json$/, ""));

export const schemaNamed = (name) =>
    JSON.parse(readFileSync(`${folder}/${name}.schema.json`, "utf8"));

export const nameOf = (document) => `${document.format}-${document.version}`;

const validators = new Map();

// What is wrong with the document, or null.
export function fault(name, document, isClosed) {
    if (!names.includes(name)) return `there is no schemas/${name}.schema.json`;
    const key = `${name} ${isClosed}`;
    if (!validators.has(key))
        validators.set(key, ajv.compile(isClosed ? closed(schemaNamed(name)) : schemaNamed(name)));
    const validate = validators.get(key);
    if (validate(document)) return null;
    const errors = validate.errors.map(
        (error) => `${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`,
    );
    return `${name}: ${errors.join("; ")}`;
}

// A file is one document, or JSON Lines whose first line names the format. It must be UTF-8.
export function documentsIn(file) {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
    const documents = file.endsWith(".jsonl")
        ? text
              .trimEnd()
              .split("\n")
              .map((line) => JSON.parse(line))
        : [JSON.parse(text)];
    return documents.map((document) => ({ name: nameOf(documents[0]), document }));
}

export function finish(faults) {
    for (const line of faults) console.error(line);
    process.exitCode = faults.length > 0 ? 1 : 0;
}
