"use strict";
// Corpus text enters the page only as text nodes, through element().
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const FACETS = ["wh_type", "governor", "kind", "source", "year"];
const PAGE = 50;
let matching = [];
let page = 0;

function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function chart(title, rows, digits, longest = rows.reduce((most, [, value]) => Math.max(most, value), 0) || 1) {
  const bars = element("div", "bars");
  for (const [label, value, count] of rows) {
    const bar = element("div", "bar");
    bar.style.width = `${(100 * value) / longest}%`;
    bars.append(element("span", "", label), bar, element("span", "figure", `${value.toFixed(digits)} (${number(count)})`));
  }
  return element("div", "", element("h3", "", title), bars);
}

function marked(hit, first, last) {
  const line = element("div", "");
  const spans = { remnant: [hit.remnant], correlate: [hit.correlate], antecedent: hit.antecedent };
  for (let n = first; n <= last; n++) {
    const inside = (span, i) => span && span[0] === n && span[1] <= i && i < span[2];
    hit.sentences[n].split(" ").forEach((word, i) => {
      const role = Object.keys(spans).find((name) => spans[name].some((span) => inside(span, i)));
      if (role && line.lastChild?.className === role) line.lastChild.append(` ${word}`);
      else line.append(" ", role ? element("span", role, word) : word);
    });
  }
  return line;
}

function row(hit) {
  const ends = [hit.remnant[0], (hit.antecedent[0] ?? hit.remnant)[0]];
  const text = marked(hit, Math.min(...ends), Math.max(...ends));
  text.append(element("div", "words", hit.words ?? "no antecedent in the text"));
  if (hit.question) text.append(element("div", "question", hit.question));
  const facts = `${hit.wh_type} · ${hit.governor ?? "root"} · ${hit.confidence?.toFixed(2) ?? "no antecedent"}` +
    `${hit.probability === null ? "" : `\nprobability ${hit.probability.toFixed(2)}`}\n${hit.doc_id}`;
  const details = element("details", "", element("summary", "", text, element("div", "facts", facts)));
  details.addEventListener("toggle", () => {
    const ranked = hit.candidates.map(([score, n, start, end]) =>
      element("li", "", element("span", "figure", score.toFixed(2)), hit.sentences[n].split(" ").slice(start, end).join(" ")));
    details.append(element("div", "more", marked(hit, 0, hit.sentences.length - 1), element("ol", "", ...ranked)));
  }, { once: true });
  return details;
}

function turnTo(wanted) {
  const pages = Math.max(Math.ceil(matching.length / PAGE), 1);
  page = wanted;
  byId("hits").replaceChildren(...matching.slice(page * PAGE, (page + 1) * PAGE).map(row));
  byId("page").textContent = `Page ${number(page + 1)} of ${number(pages)}`;
  byId("back").disabled = page === 0;
  byId("next").disabled = page + 1 === pages;
}

function filter() {
  const chosen = Object.fromEntries(new FormData(byId("filters")));
  // Spaces are ignored, so that "don't know" finds the tokens "do n't know".
  const squeezed = (text) => text.toLowerCase().replaceAll("’", "'").replace(/\s/g, "");
  const search = squeezed(chosen.search);
  matching = data.hits.filter((hit) =>
    FACETS.every((name) => !chosen[name] || String(hit[name]) === chosen[name]) &&
    (hit.confidence ?? 0) >= (chosen.least || 0) && (hit.confidence ?? 0) <= (chosen.most || 1) &&
    (!search || (hit.searched ??= squeezed(hit.sentences.join(""))).includes(search)));
  byId("count").textContent = `${number(matching.length)} of ${number(data.hits.length)} hits`;
  turnTo(0);
}

byId("summary").textContent = `${number(data.total)} in a corpus of ${number(data.tokens)} tokens.` +
  (data.hits.length < data.total ? ` The charts count all; the concordance is a random sample of ${number(data.hits.length)}.` : "") +
  (data.finished ? "" : " The run is not complete.");
for (const [name, label] of [["wh_type", "WH type"], ["source", "source"], ["year", "year"]]) {
  byId("rates").append(chart(`Per million tokens (count), by ${label}`, data.rates[name], 1));
}
for (const [title, types] of Object.entries(data.ties)) {
  const charts = Object.entries(types).map(([type, rows]) => chart(type, rows, 2, 1));
  if (charts.length) byId("ties").append(element("h2", "", `${title}: highest normalized PMI (count)`), element("div", "charts", ...charts));
}
for (const name of FACETS) {
  const values = [...new Set(data.hits.map((hit) => hit[name]))].filter((value) => value !== null).sort();
  byId("filters").elements[name].append(new Option("all", ""), ...values.map((value) => new Option(value, value)));
}
byId("filters").addEventListener("input", filter);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
for (const [id, step] of [["back", -1], ["next", 1]]) {
  byId(id).addEventListener("click", () => { turnTo(page + step); byId("concordance").scrollIntoView(); });
}
filter();
