// Download phrases, with any work on them, as the sheet that `sluice-miner review` takes.
const RISKY_TEXT = [new RegExp(data.formulaStart), new RegExp(data.notKeptAsText, "i")];

// An apostrophe keeps a spreadsheet from taking text for a formula, a number or a date.
const asText = (text) => (RISKY_TEXT.some((risky) => risky.test(text ?? "")) ? `'${text}` : text);

// Return the cell `checksum` of checksums.py for a phrase that the reader has worked on.
function workChecksum(work) {
  const chosen = [...Object.keys(work.variables ?? {}).filter((name) => work.variables[name]), ...("question" in work ? ["question"] : [])];
  // After new words are marked, a cell that fits its checksum is worked out again. One that the reader chose must not be.
  const kept = work.antecedent || work.correlate ? chosen.map((name) => data.fieldLetters[name]) : [];
  const items = (work.seen.checksum.match(/[g-x][0-9a-f]{4}/g) ?? []).map((item) => (kept.includes(item[0]) ? `${item[0]}ffff` : item));
  return `${items.join("")}w${browserTag()}`;
}

function sheetRow(phrase, fields, own) {
  const work = workOn(phrase);
  const seen = work.seen ?? cellsOf(phrase);
  const marked = (role, otherwise) => (work[role] ? textOf(phrase, work[role]) || "(none)" : otherwise);
  const pieces = work.antecedent?.map(([n, start, end]) => ({ sentence: phrase.sentences[n][0], start, end }));
  const ownCells = new Map(Object.entries((work.seen ? work.own : phrase.own) ?? {}).map(([name, text]) => [name, text || "(none)"]));
  const value = (field) => {
    const isCorrectable = Object.hasOwn(data.fieldLetters, field.name);
    const cell = isCorrectable ? work.variables?.[field.name] || seen[field.name] : phrase.values?.[data.fields.indexOf(field)];
    return field.isText ? asText(cell) : cell;
  };
  return [
    ["sluice_id", phrase.sluice_id],
    ["is_sluice", work.verdict],
    ["passage", asText(bracketed(phrase))],
    ["antecedent_text", asText(marked("antecedent", seen.antecedent_text))],
    ["correlate", asText(marked("correlate", seen.correlate))],
    ["question", asText(work.question ?? seen.question)],
    ...own.map((name) => [name, asText(ownCells.get(name))]),
    ["doc_id", asText(phrase.doc_id)],
    ["probability", phrase.probability],
    ...fields.map((field) => [field.column, value(field)]),
    ["reviewer", work.seen && asText(reviewerName())],
    ["stratum", work.stratum],
    ["stratum_size", work.stratum_size],
    ["antecedent_pieces", pieces && JSON.stringify(pieces)],
    ["checksum", work.seen ? workChecksum(work) : phrase.checksum],
  ];
}

function download(phrases, name) {
  const own = [...ownColumns().keys()];
  const fields = data.fields.filter((field) => !own.includes(field.name));
  const header = sheetRow({ sentences: [], spans: { remnant: [[]] } }, fields, own).map(([column]) => asText(column));
  const rows = phrases.map((phrase) => sheetRow(phrase, fields, own).map(([, cell]) => cell));
  const lines = [header, ...rows].map((row) => `${row.map((cell) => `"${String(cell ?? "").replaceAll('"', '""')}"`).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  Object.assign(element("a", ""), { href, download: name }).click();
}
