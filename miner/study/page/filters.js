// Select the hits that the address asks for, and keep the controls in step with it.
const TYPED_FILTERS = ["search", "probability", "from", "to"];
const parameterOf = (field) => `where.${field.name}`;
const valueOf = (hit, name) => hit.values[data.fields.findIndex((field) => field.name === name)];

// Return an expression for whole words, in which * stands for letters, as search.py does for --search.
function searchExpression(search) {
  let [pattern, followsWord] = ["", false];
  for (const piece of search.toLowerCase().replaceAll("’", "'").match(/n't|(?:(?!n't)[\p{L}\p{N}]|\*)+|\S/gu) ?? []) {
    const isWord = /^[\p{L}\p{N}*]/u.test(piece);
    if (pattern) pattern += followsWord && isWord && piece !== "n't" ? "\\s+" : "\\s*";
    else if (isWord && piece !== "n't") pattern = "(?<![\\p{L}\\p{N}])";
    pattern += [...piece].map((c) => ({ "'": "['’]", "*": "[\\p{L}\\p{N}]*" })[c] ?? `\\u{${c.codePointAt(0).toString(16)}}`).join("");
    followsWord = isWord;
  }
  return pattern ? new RegExp(pattern + (followsWord ? "(?![\\p{L}\\p{N}])" : ""), "giu") : null;
}

// A part of an id is enough if it is too long to be chance, and has a digit.
function isIdOf(id, search) {
  const typed = search.trim().toLowerCase();
  return id.toLowerCase() === typed || (typed.length >= 6 && /\d/.test(typed) && id.toLowerCase().includes(typed));
}

// Return a field's value as the page spells it, since an address may have been typed in another letter case.
function spelling(field, typed) {
  const values = field.rates.map(({ group }) => formatValue(group));
  return values.includes(typed) ? typed : (values.find((value) => value.toLowerCase() === typed.toLowerCase()) ?? typed);
}

const plainText = (hit) => (hit.plainText ??= hit.sentences.map(([, , tokens]) => tokens.join("")).join(" "));

function readSelection() {
  const parameters = address();
  const number = (name, otherwise) => (Number.isFinite(parseFloat(parameters.get(name))) ? parseFloat(parameters.get(name)) : otherwise);
  const search = parameters.get("search") ?? "";
  const [expression, least, from, to] = [searchExpression(search), number("probability", 0), number("from", 0), number("to", 1)];
  const filtered = data.fields.filter((field) => parameters.has(parameterOf(field)));
  const chosen = new Map(filtered.map((field) => [field, new Set(parameters.getAll(parameterOf(field)).map((value) => spelling(field, value)))]));
  const hasValues = (hit) => data.fields.every((field, n) => !chosen.has(field) || chosen.get(field).has(formatValue(hit.values[n])));
  const isLikely = (hit) => data.applied[hit.sluice_id] === "yes" || Number(formatScore(hit.probability ?? 1)) >= least;
  const hasConfidence = (hit) => (hit.confidence ?? 0) >= from && (hit.confidence ?? 0) <= to;
  const isFound = (hit) => !expression || plainText(hit).search(expression) >= 0 || isIdOf(hit.sluice_id, search) || isIdOf(hit.doc_id, search);
  const hits = data.hits.filter((hit) => hasValues(hit) && isLikely(hit) && hasConfidence(hit) && isFound(hit));
  return { hits, chosen, search, expression, least };
}

function drawControls({ chosen, least }) {
  for (const id of TYPED_FILTERS) {
    const value = address().get(id) ?? (id === "probability" ? "0" : "");
    if (byId(id).value !== value) byId(id).value = value;
  }
  byId("least").textContent = Math.max(least, byId("probability").min).toFixed(2);
  for (const [n, menu] of [...document.querySelectorAll(".facet")].entries()) {
    const values = chosen.get(data.fields[n]) ?? new Set();
    menu.classList.toggle("chosen", values.size > 0);
    menu.querySelector(".value").replaceChildren(...(values.size ? [...values].flatMap((value, k) => [k ? ", " : "", isolated(value)]) : ["all"]));
    for (const box of menu.querySelectorAll("input")) box.checked = values.has(box.value);
  }
}

function facet(field) {
  const boxes = field.rates.map(({ group }) => Object.assign(element("input", ""), { type: "checkbox", value: formatValue(group) }));
  const options = element("div", "options", ...boxes.map((box) => element("label", "", box, isolated(box.value))));
  const label = field.name === "shard" ? "file (shard)" : field.name;
  const menu = element("details", "facet", element("summary", "", element("span", "name", label), element("span", "value")), options);
  menu.dataset.field = field.name;
  options.addEventListener("change", () => go({ [parameterOf(field)]: boxes.filter((box) => box.checked).map((box) => box.value), page: null, hit: null }));
  return menu;
}

function closeFacets(except) {
  for (const menu of document.querySelectorAll(".facet[open]")) if (!menu.contains(except)) menu.open = false;
}

function addFilters() {
  byId("facets").prepend(...data.fields.map(facet));
  const lowest = data.hits.reduce((low, hit) => Math.min(low, hit.probability ?? 1), 0.5);
  byId("probability").min = Math.floor(lowest * 20) / 20; // The slider starts at a multiple of 0.05.
  byId("slider").hidden = data.hits.every((hit) => hit.probability === null);
  byId("more-filters").open = matchMedia("(min-width: 961px)").matches;
  for (const id of TYPED_FILTERS) {
    byId(id).addEventListener("input", () => go({ [id]: byId(id).value, page: null, hit: null }, address().has(id)));
  }
  byId("clear").addEventListener("click", () => go(Object.fromEntries([...address().keys()].filter((name) => name !== "by").map((name) => [name, null]))));
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  for (const name of ["click", "focusin"]) document.addEventListener(name, (event) => closeFacets(event.target));
  byId("facets").addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.target.closest(".facet")?.querySelector("summary").focus();
    closeFacets(null);
  });
}
