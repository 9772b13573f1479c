// Keep a reader's review in the browser's storage, with an entry for each phrase so that two tabs lose nothing.
// An entry may have a verdict, the spans of an antecedent and of a correlate, a question, variables, own cells
// and a stratum.
const PREFIX = "sluice-miner ";
const unsaved = new Map(); // what the browser has refused to store

function load(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

function save(key, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
  byId("unsaved").hidden = unsaved.size === 0;
}

const workOn = (phrase) => load(phrase.key) ?? {};
const changeWork = (phrase, changes) => save(phrase.key, { ...workOn(phrase), ...changes });
const workedPhrases = () => [...data.hits, ...data.rejected].filter((phrase) => load(phrase.key));
const isInside = ([n, start, end], pieces) => pieces.some((piece) => covers(piece, n, start) && covers(piece, n, end - 1));

// Return a phrase's spans as the reader has left them. A correlate does not outlive its antecedent.
function spansOf(phrase) {
  const work = workOn(phrase);
  const antecedent = work.antecedent ?? phrase.spans.antecedent;
  return { ...phrase.spans, antecedent, correlate: (work.correlate ?? phrase.spans.correlate).filter((span) => isInside(span, antecedent)) };
}

function ownCell(phrase, name) {
  return new Map([...Object.entries(phrase.own ?? {}), ...Object.entries(workOn(phrase).own ?? {})]).get(name) ?? "";
}

// Return a Map from each of the reader's own columns to the values that it is known to take.
function ownColumns() {
  const columns = new Map([...data.ownColumns.map((name) => [name, []]), ...(load(`columns ${data.run}`) ?? [])].map(([name, values]) => [name, new Set(values)]));
  const coded = [...data.hits.map((hit) => hit.own), ...workedPhrases().map((phrase) => workOn(phrase).own ?? {})];
  for (const [name, value] of coded.flatMap(Object.entries)) {
    if (!columns.has(name)) columns.set(name, new Set());
    if (value) columns.get(name).add(value);
  }
  return columns;
}

// Two people's sheets must not pass for one person's, so a reader without a name gets a random one.
function reviewerName() {
  if (!load("reviewer")) save("reviewer", `reviewer-${Math.random().toString(36).slice(2, 6)}`);
  return load("reviewer");
}
