"use strict";
// Draw the report from the data of page.py. Corpus text enters it only as text nodes, through element() and Option().
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const formatCount = (value) => value.toLocaleString("en");
const formatFigure = (value) => value.toLocaleString("en", value < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 });
const formatValue = (value) => value ?? "(none)";
const HITS_PER_PAGE = 25;
const MAX_BARS = 40;
const SUMMARY_FIELDS = ["wh_type", "kind", "construction", "preposition"];
const facets = new Map(); // from each field to its <select>
let chosen = new Map(); // from each filtered field to its selected value
let matching = [];
let page = 0;

function element(name, className, ...children) {
  const node = document.createElement(name);
  node.className = className;
  node.append(...children);
  return node;
}

function passage(segments) {
  const marked = ([text, role]) => (role ? element(role === "speaker" ? "span" : "mark", role, text) : text);
  return element("div", "passage", ...segments.map(marked));
}

function bracketed(hit) {
  return hit.whole.map(([text, role]) => (role === "remnant" ? `[${text}]` : text)).join("");
}

function hitRow(hit) {
  const valueOf = (name) => hit.values[data.fields.findIndex((field) => field.name === name)];
  const text = element("div", "", passage(hit.near), element("div", "question", hit.question ?? "no antecedent in the text"));
  const probability = hit.probability === null ? [] : [`probability ${hit.probability.toFixed(2)}`];
  const facts = [SUMMARY_FIELDS.map(valueOf).filter(Boolean).join(" · "), ...probability, hit.doc_id].map((fact) => element("span", "", fact));
  const details = element("details", "hit", element("summary", "", text, element("div", "facts", ...facts)));
  details.addEventListener("toggle", () => details.append(hitDetails(hit)), { once: true });
  return details;
}

function hitDetails(hit) {
  const values = data.fields.flatMap((field, n) => (hit.values[n] === null ? [] : [`${field.name}: ${hit.values[n]}`]));
  const confidence = hit.confidence === null ? [] : [`confidence: ${hit.confidence.toFixed(2)}`];
  const ranked = hit.candidates.map(([score, text]) => element("li", "", text, " ", element("small", "", score.toFixed(2))));
  return element("div", "more",
    element("h3", "", "Context"), passage(hit.whole),
    element("h3", "", "Candidate clauses"), element("ol", "", ...ranked),
    element("p", "note", [...values, ...confidence, hit.sluice_id].join(" · ")));
}

function showPage(number) {
  const pages = Math.max(Math.ceil(matching.length / HITS_PER_PAGE), 1);
  const rows = matching.slice(number * HITS_PER_PAGE, (number + 1) * HITS_PER_PAGE).map(hitRow);
  page = number;
  byId("hits").replaceChildren(...(rows.length ? rows : [element("p", "", "No sluice passes these filters.")]));
  byId("page").textContent = `Page ${formatCount(page + 1)} of ${formatCount(pages)}`;
  byId("back").disabled = page === 0;
  byId("next").disabled = page + 1 === pages;
}

function barRow(label, value, scale, bounds, count) {
  const [bar, line] = [element("div", "bar"), element("div", "interval")];
  const [low, high] = bounds ?? [];
  bar.style.width = `${(100 * value) / scale}%`;
  Object.assign(line.style, { left: `${(100 * low) / scale}%`, width: `${(100 * (high - low)) / scale}%` });
  const heading = Object.assign(element("th", "", label), { scope: "row" });
  return element("tr", "", heading, element("td", "", element("div", "plot", bar, bounds ? line : "")),
    element("td", "figure", formatFigure(value), bounds ? element("small", "", `${formatFigure(low)}–${formatFigure(high)}`) : ""),
    element("td", "figure", formatCount(count)));
}

function drawRates() {
  const by = data.fields[byId("by").value];
  const all = data.shares ? computeRates(data, matching, by, chosen) : by.rates;
  const largest = new Set(all.toSorted((a, b) => b.words - a.words || b.sluices - a.sluices).slice(0, MAX_BARS));
  const rates = all.filter((rate) => largest.has(rate));
  const highest = Math.max(...rates.map((rate) => rate.high), Number.MIN_VALUE);
  const step = 10 ** Math.floor(Math.log10(highest)) / 2;
  const scale = Math.ceil(highest / step) * step; // The axis ends at a round number.
  const hasFewDocuments = (rate) => rate.documents < data.fewDocuments;
  byId("grouping").textContent = by.name;
  byId("scale").textContent = rates.length ? formatFigure(scale) : "";
  byId("chart").replaceChildren(...rates.map((rate) =>
    barRow(formatValue(rate.group) + (hasFewDocuments(rate) ? " †" : ""), rate.per_million, scale, [rate.low, rate.high], rate.sluices)));
  byId("caveats").textContent = [
    rates.some(hasFewDocuments) && `† Under ${data.fewDocuments} documents: the interval may be too narrow.`,
    rates.length < all.length && `These are the ${MAX_BARS} largest of ${formatCount(all.length)} groups; sluice-miner rates gives all.`,
    !data.shares && "The run is too large to count again here, so the chart ignores this page's filters; sluice-miner report takes them as options.",
  ].filter(Boolean).join(" ");
}

function applyFilters() {
  const normalize = (text) => text.toLowerCase().replaceAll("’", "'").replace(/\s/g, "");
  const search = normalize(byId("search").value);
  const minProbability = Number(byId("probability").value);
  const [from, to] = [Number(byId("from").value || 0), Number(byId("to").value || 1)];
  chosen = new Map();
  for (const [field, select] of facets) {
    select.classList.toggle("chosen", select.selectedIndex > 0);
    if (select.selectedIndex > 0) chosen.set(field, field.rates[select.selectedIndex - 1].group);
  }
  const hasValues = (hit) => data.fields.every((field, n) => !chosen.has(field) || chosen.get(field) === hit.values[n]);
  const hasScores = (hit) => (hit.probability ?? 1) >= minProbability && (hit.confidence ?? 0) >= from && (hit.confidence ?? 0) <= to;
  const searchText = (hit) => (hit.searchText ??= normalize(hit.whole.map(([text, role]) => (role === "speaker" ? "" : text)).join("")));
  matching = data.hits.filter((hit) => hasValues(hit) && hasScores(hit) && (!search || searchText(hit).includes(search)));
  byId("least").textContent = minProbability.toFixed(2);
  byId("count").textContent = `${formatCount(matching.length)} of ${formatCount(data.hits.length)} hits`;
  showPage(0);
  drawRates();
}

// Save the matching hits as a CSV sheet that `sluice-miner review` accepts.
function download() {
  const needApostrophes = new Set(data.needApostrophes);
  const cell = (value) => `"${needApostrophes.has(value) ? "'" : ""}${String(value ?? "").replaceAll('"', '""')}"`;
  const header = ["sluice_id", "is_sluice", "passage", "antecedent_text", "question", "doc_id", "probability"];
  const rows = matching.map((hit) => [...header.map((name) => (name === "passage" ? bracketed(hit) : hit[name])), ...hit.values]);
  const lines = [[...header, ...data.fields.map((field) => field.name)], ...rows].map((row) => `${row.map(cell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  Object.assign(element("a", ""), { href, download: "sluices.csv" }).click();
}

function addFacets() {
  for (const [n, field] of data.fields.entries()) {
    const select = element("select", "", new Option("all"), ...field.rates.map(({ group }) => new Option(formatValue(group))));
    select.dataset.field = field.name;
    facets.set(field, select);
    byId("from").parentNode.before(element("label", "", field.name, select));
    byId("by").append(new Option(field.name, n));
  }
  const lowest = data.hits.reduce((low, hit) => Math.min(low, hit.probability ?? 1), 0.5);
  byId("probability").min = Math.floor(lowest * 20) / 20; // The slider starts at a multiple of 0.05.
  byId("slider").hidden = data.hits.every((hit) => hit.probability === null);
  byId("more-filters").open = matchMedia("(min-width: 961px)").matches;
}

function addGovernorCharts() {
  for (const [title, types] of Object.entries(data.ties)) {
    const charts = Object.entries(types).map(([type, rows]) => element("div", "", element("h3", "", type),
      element("table", "", element("tbody", "", ...rows.map(([word, npmi, count]) => barRow(word, npmi, 1, null, count))))));
    if (charts.length) byId("ties").append(element("h2", "", `${title}: highest normalized PMI, and count`), element("div", "charts", ...charts));
  }
}

byId("summary").textContent = [
  `${formatCount(data.total)} in ${formatCount(data.words)} ${data.unit}${data.filters && ` (${data.filters})`}.`,
  data.copies,
  data.hits.length < data.total && `The concordance is a random sample of ${formatCount(data.hits.length)}.`,
  !data.finished && "The run is not complete.",
].filter(Boolean).join(" ");
byId("unit").textContent = data.unit;
addFacets();
addGovernorCharts();
byId("filters").addEventListener("input", applyFilters);
byId("filters").addEventListener("reset", () => setTimeout(applyFilters)); // The event fires before the form is cleared.
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("by").addEventListener("input", drawRates);
byId("download").addEventListener("click", download);
for (const [id, step] of [["back", -1], ["next", 1]]) {
  byId(id).addEventListener("click", () => {
    showPage(page + step);
    byId("concordance").focus({ preventScroll: true });
    byId("concordance").scrollIntoView();
  });
}
applyFilters();
