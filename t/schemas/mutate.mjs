// mutate.mjs FILE...: changes each field of these good documents in turn. The published schema must
// reject a value of another type, and accept a field that it does not know. Prints a count.
import { documentsIn, fault, finish, walk } from "./schemas.mjs";

const faults = [];
const tried = new Set();

// A comment may be anything, and a model has a schema of its own.
const isFree = (path) => path.includes("comment") || path.slice(0, -1).includes("model");

// The keys of these are users' names, not fields.
const isKeyed = (path) => ["mapping", "parameter", "repetitions"].includes(path.at(-1));

function faultWith(name, document, path, value) {
    const holder = path.slice(0, -1).reduce((outer, key) => outer[key], document);
    const key = path.at(-1);
    const old = Object.getOwnPropertyDescriptor(holder, key);
    holder[key] = value;
    const found = fault(name, document, false);
    if (old) holder[key] = old.value;
    else delete holder[key];
    return found;
}

function mutate(name, document, value, path) {
    const place = `${name} /${path.join("/").replace(/\b\d+\b/g, "*")}`;
    if (tried.has(place) || value === null || isFree(path)) return;
    tried.add(place);
    if (path.length > 0 && !faultWith(name, document, path, typeof value === "boolean" ? 1 : true))
        faults.push(`${place}: a value of another type is accepted`);
    if (isKeyed(path)) return;
    if (value.constructor === Object && faultWith(name, document, [...path, "added_later"], 1))
        faults.push(`${place}: a new field is rejected`);
}

for (const { name, document } of process.argv.slice(2).flatMap(documentsIn))
    walk(document, (value, path) => mutate(name, document, value, path));
console.log(tried.size);
finish(faults);
