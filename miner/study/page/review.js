// Step through phrases, and take the reader's verdicts, corrections and own columns.
const VERDICT_KEYS = { y: "yes", n: "no", u: "unsure", "?": "unsure" };
const STEP_KEYS = { ArrowLeft: -1, k: -1, ArrowRight: 1, j: 1 };
const ROLE_KEYS = { a: "antecedent", c: "correlate" };
let queue = []; // The hits come in a random order, so that whatever part of them gets reviewed is a sample.
let current = null;
let choices = []; // the [column, value] that each digit stands for

const isJudged = (phrase) => workOn(phrase).verdict || data.applied[phrase.sluice_id];

function drawReview({ hits }) {
  const mode = address().get("review");
  queue = mode === "rejected" ? data.rejected : mode === "listed" ? hits : hits.toSorted((a, b) => a.rank - b.rank);
  const phrase = queue.find((one) => one.sluice_id === address().get("hit")) ?? queue.find((one) => !isJudged(one)) ?? queue[0];
  if (phrase !== current) picked = null;
  current = phrase;
  byId("queue").value = mode;
  byId("reviewer").value = reviewerName();
  drawCard();
}

function drawCard(message) {
  const done = queue.filter(isJudged).length;
  byId("progress").textContent = current ? `${formatCount(queue.indexOf(current) + 1)} of ${formatCount(queue.length)}; ${formatCount(done)} judged` : "There is nothing to review.";
  byId("save").textContent = `Download review (${formatCount(workedPhrases().length)})`;
  byId("card").hidden = !current;
  if (!current) return;
  const [work, spans] = [workOn(current), spansOf(current)];
  const word = ({ text }, k) => {
    const node = element("span", isPicked(k) ? "word picked" : "word", text);
    node.dataset.index = k;
    return node;
  };
  const isRejected = !current.values;
  const isOpen = (role) => !work[role] && (isRejected || work.antecedent);
  byId("text").replaceChildren(passage(tokensOf(current), spans, word));
  for (const role of Object.values(ROLE_KEYS)) {
    byId(`${role}-text`).replaceChildren(isolated(textOf(current, spans[role]) || (isOpen(role) ? "(left to the model)" : "(none)")));
  }
  byId("question").value = work.question ?? current.question ?? "";
  byId("respelled").hidden = work.question !== undefined || !(work.antecedent || work.correlate);
  for (const choice of document.querySelectorAll("[data-verdict]")) choice.setAttribute("aria-pressed", choice.dataset.verdict === work.verdict);
  drawVariables(work);
  drawOwnColumns();
  const finished = done === queue.length && "All of these are judged. Download the review, and give it to sluice-miner review.";
  const applied = data.applied[current.sluice_id] && `The run has the verdict ${data.applied[current.sluice_id]} already.`;
  const hint = picked && (picked.role ? `Selecting the ${picked.role}: Enter marks the words, Delete says that there is none.` : "Press A for the antecedent, or C for the correlate.");
  byId("message").textContent = message || hint || finished || applied || "";
}

// Offer the variables that a study most often turns on. Those that follow from a correction are left to the model.
function drawVariables(work) {
  const menus = Object.entries(data.variables).map(([name, values]) => {
    const isOutdated = !current.values || (name !== "reading" && (work.antecedent || work.correlate));
    const options = values.map((value) => new Option(formatValue(value)));
    const select = element("select", "", ...(isOutdated ? [new Option("(left to the model)", "")] : []), ...options);
    select.value = work.variables?.[name] || (isOutdated ? "" : formatValue(valueOf(current, name)));
    select.onchange = () => changeWork(current, { variables: { ...workOn(current).variables, [name]: select.value } });
    return element("label", "", name, select);
  });
  byId("variables").replaceChildren(...menus);
}

function drawOwnColumns() {
  const columns = [...ownColumns()];
  choices = columns.flatMap(([name, values]) => [...values].filter((value) => value.length <= 30).map((value) => [name, value])).slice(0, 9);
  byId("own").replaceChildren(...columns.map(([name]) => {
    const input = Object.assign(element("input", ""), { value: ownCell(current, name), ariaLabel: name, oninput: () => code(name, input.value.trim()) });
    const buttons = choices.flatMap(([column, value], k) => (column === name ? [button(`${k + 1} ${value}`, () => act(String(k + 1)))] : []));
    return element("div", "line", element("span", "name", name), input, ...buttons);
  }));
}

const code = (name, value) => changeWork(current, { own: { ...workOn(current).own, [name]: value } });

function addColumn(typed) {
  const [, label, values] = typed.match(/^([^:]*):?(.*)$/);
  const name = label.toLowerCase().replaceAll("-", " ").trim().split(/\s+/).join("_");
  if (!name) return "Type the column's name, and if you like its values: island: yes, no";
  if (data.reservedColumns.includes(name) || name.startsWith("meta.")) return `The run has a field ${name} already. Choose another name.`;
  save(`columns ${data.run}`, [...(load(`columns ${data.run}`) ?? []), [name, values.split(",").map((value) => value.trim()).filter(Boolean)]]);
  byId("column").value = "";
  return null;
}

function judge(verdict) {
  const mode = address().get("review");
  const size = Math.round((queue.length * data.total) / data.hits.length);
  const stratum = mode === "rejected" ? { stratum: current.stratum, stratum_size: current.stratum_size } : { stratum: "all", stratum_size: size };
  changeWork(current, { verdict, ...(mode !== "listed" && !workOn(current).stratum && stratum) });
  step(1);
}

function step(distance) {
  picked = null;
  go({ hit: (queue[queue.indexOf(current) + distance] ?? current).sluice_id }, true);
}

// Do what a key or its button stands for, and return whether it stands for anything.
function act(key, isShifted = false) {
  let message = null;
  if (key in VERDICT_KEYS && picked) message = "Mark the selected words first, or press Escape.";
  else if (key in VERDICT_KEYS) judge(VERDICT_KEYS[key]);
  else if (picked && /^(Arrow|Home$|End$)/.test(key)) movePicked(current, key, isShifted);
  else if (key in STEP_KEYS) step(STEP_KEYS[key]);
  else if (key in ROLE_KEYS) message = mark(current, ROLE_KEYS[key]);
  else if (key === "+") message = mark(current, "antecedent", true);
  else if (picked && key === "Enter") message = mark(current, picked.role ?? "antecedent");
  else if (picked?.role && (key === "Delete" || key === "Backspace")) setSpans(current, picked.role, []);
  else if (key.startsWith("no ")) setSpans(current, key.slice(3), []);
  else if (key === "Escape") picked = null;
  else if (key === "z") resetWork(current);
  else if (choices[key - 1]) code(...choices[key - 1]);
  else if (key !== "q" && key !== "o") return false;
  drawCard(message);
  ({ q: byId("question"), o: byId("own").querySelector("input") ?? byId("column") }[key] ?? byId("card")).focus({ preventScroll: true });
  return true;
}

function onReviewKey(event) {
  const { key, target } = event;
  if (byId("review").hidden || !current || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.matches("input") || (target.matches("#card select") && key === "Escape")) {
    if (key !== "Enter" && key !== "Escape") return;
    if (key === "Enter" && target.id === "question") changeWork(current, { question: target.value.trim() });
    drawCard(key === "Enter" && target.id === "column" ? addColumn(target.value) : null);
    byId("card").focus({ preventScroll: true });
  } else if ((!target.matches("select") || key in VERDICT_KEYS) && !(key === "Enter" && target.matches("button, summary"))) {
    const name = key.length === 1 ? key.toLowerCase() : key;
    const isHeldVerdict = event.repeat && name in VERDICT_KEYS;
    if (isHeldVerdict || act(name, event.shiftKey)) event.preventDefault();
  }
}

function addReview() {
  const open = (review) => {
    go({ review, hit: null }, address().has("review"));
    byId("card").focus();
  };
  byId("start").addEventListener("click", () => open("hits"));
  byId("queue").addEventListener("change", () => open(byId("queue").value));
  byId("queue").querySelector("[value=rejected]").disabled = !data.rejected.length;
  byId("close").addEventListener("click", () => go({ review: null, hit: address().get("review") === "listed" && current?.sluice_id }));
  byId("save").addEventListener("click", () => download(workedPhrases(), "review.csv"));
  byId("forget").addEventListener("click", () => {
    if (!confirm("Forget your work on all the phrases of this page? What you have downloaded stays.")) return;
    for (const key of [...workedPhrases().map((phrase) => phrase.key), "reviewer", "browser", `columns ${data.run}`]) save(key, null);
    go({ hit: null }, true);
  });
  byId("reviewer").addEventListener("input", () => byId("reviewer").value.trim() && save("reviewer", byId("reviewer").value.trim()));
  byId("question").addEventListener("input", () => changeWork(current, { question: byId("question").value.trim() }));
  byId("add").addEventListener("click", () => drawCard(addColumn(byId("column").value)));
  byId("text").addEventListener("click", (event) => {
    pickByClick(event.target.closest(".word"), event.shiftKey);
    drawCard();
  });
  for (const control of document.querySelectorAll("[data-key]")) control.addEventListener("click", () => act(control.dataset.key));
  document.addEventListener("keydown", onReviewKey);
}
