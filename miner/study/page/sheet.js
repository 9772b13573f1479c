// Download phrases, with any work on them, as the sheet that `sluice-miner review` takes.
const RISKY_TEXT = [new RegExp(data.formulaStart), new RegExp(data.notKeptAsText, "i")];

// An apostrophe keeps a spreadsheet from taking text for a formula, a number or a date.
const asText = (text) => (RISKY_TEXT.some((risky) => risky.test(text ?? "")) ? `'${text}` : text);

function sheetRow(phrase, fields, own) {
  const work = workOn(phrase);
  const marked = (role, mined) => (work[role] ? textOf(phrase, work[role]) || "(none)" : mined);
  const pieces = work.antecedent?.map(([n, start, end]) => ({ sentence: phrase.sentences[n][0], start, end }));
  const value = (field) => (Object.hasOwn(data.variables, field.name) && work.variables?.[field.name]) || phrase.values?.[data.fields.indexOf(field)];
  // With a checksum that it does not fit, a cell counts as the reader's own, and is not worked out again.
  const confirmed = [...Object.keys(work.variables ?? {}).filter((name) => work.variables[name]), ...(work.question === undefined ? [] : ["question"])];
  const spoil = (checksum, name) => checksum.replace(new RegExp(`${data.fieldLetters[name]}....`), `${data.fieldLetters[name]}ffff`);
  return [
    ["sluice_id", phrase.sluice_id],
    ["is_sluice", work.verdict],
    ["passage", asText(bracketed(phrase))],
    ["antecedent_text", asText(marked("antecedent", phrase.antecedent_text))],
    ["correlate", asText(marked("correlate", phrase.correlate))],
    ["question", asText(work.question ?? phrase.question)],
    ...own.map((name) => [name, asText(ownCell(phrase, name))]),
    ["doc_id", asText(phrase.doc_id)],
    ["probability", phrase.probability],
    ...fields.map((field) => [field.column, field.isText ? asText(value(field)) : value(field)]),
    ["reviewer", load(phrase.key) && asText(reviewerName())],
    ["stratum", work.stratum],
    ["stratum_size", work.stratum_size],
    ["antecedent_pieces", pieces && JSON.stringify(pieces)],
    ["checksum", (work.antecedent || work.correlate ? confirmed : []).reduce(spoil, phrase.checksum)],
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
