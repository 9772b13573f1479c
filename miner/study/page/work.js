// Keep a reader's review in the browser's storage, with an entry for each phrase so that two tabs lose nothing.
// An entry may have a verdict, the spans of an antecedent and of a correlate, a question, variables, own cells
// and a stratum. In `seen` it has what the page showed then, so that a later report cannot speak for the reader.
const PREFIX = "sluice-miner ";
const stored = new Map();
const unsaved = new Set(); // the keys that the browser has refused to store

// Copy some of the browser's storage, or all of it, into `stored`.
function readStorage(key) {
  try {
    for (const name of key ? [key] : Object.keys(localStorage)) {
      if (name.startsWith(PREFIX)) stored.set(name.slice(PREFIX.length), JSON.parse(localStorage.getItem(name)));
    }
  } catch {
    // The browser allows no storage, which `save` will tell the reader.
  }
}

const load = (key) => stored.get(key) ?? null;

function save(key, value) {
  stored.set(key, JSON.parse(JSON.stringify(value)));
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.add(key);
  }
  byId("unsaved").hidden = unsaved.size === 0;
}

const workOn = (phrase) => load(phrase.key) ?? {};
const workedPhrases = () => [...data.hits, ...data.rejected].filter((phrase) => load(phrase.key));
const isInside = ([n, start, end], pieces) => pieces.some((piece) => covers(piece, n, start) && covers(piece, n, end - 1));

// Return a phrase's correctable cells and their checksum.
function cellsOf(phrase) {
  const cell = (name) => [name, phrase.values && (valueOf(phrase, name) ?? phrase[name])];
  return { ...Object.fromEntries(Object.keys(data.fieldLetters).map(cell)), checksum: phrase.checksum };
}

function changeWork(phrase, changes) {
  const work = workOn(phrase);
  const hasCorrections = ["antecedent", "correlate", "question", "variables"].some((name) => name in work);
  save(phrase.key, { ...work, ...changes, seen: hasCorrections ? work.seen : cellsOf(phrase) });
}

// An empty entry stays, since the next download must take back what an earlier one may have said.
const resetWork = (phrase) => load(phrase.key) && save(phrase.key, { seen: cellsOf(phrase) });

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

// Return a random tag that this browser keeps. A later download replaces the rows that have it.
function browserTag() {
  if (!load("browser")) save("browser", Math.random().toString(16).slice(2, 6).padEnd(4, "0"));
  return load("browser");
}

// Two people's sheets must not pass for one person's, so a reader without a name goes by the tag.
const reviewerName = () => load("reviewer") ?? data.unnamed + browserTag();
