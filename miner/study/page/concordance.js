// List the selected hits, a page at a time.
const HITS_PER_PAGE = 25;
const SUMMARY_FIELDS = ["wh_type", "kind", "construction", "preposition", "review_status"];
const separated = (nodes) => nodes.flatMap((node, k) => [k ? " · " : "", node]);

// Return the tokens that the search has matched, as spans.
function foundSpans(hit, expression) {
  const matches = expression ? [...plainText(hit).matchAll(expression)] : [];
  let end = 0;
  return tokensOf(hit).flatMap(({ n, i, text, space }) => {
    const start = end;
    end += text.length + space.length;
    return matches.some((match) => match.index < start + text.length && start < match.index + match[0].length) ? [[n, i, i + 1]] : [];
  });
}

function hitRow(hit, { search, expression }, isAddressed) {
  const [found, spans, work] = [foundSpans(hit, expression), spansOf(hit), workOn(hit)];
  const show = ({ n, i, text }) => (found.some((span) => covers(span, n, i)) ? element("mark", "found", text) : text);
  const shown = [...hit.near, ...[...found, ...spans.antecedent].map(([n]) => n)];
  const question = element("div", "question", work.question ?? hit.question ?? "no antecedent in the text");
  const id = (text) => (isIdOf(text, search) ? element("mark", "found", text) : text);
  const facts = [
    SUMMARY_FIELDS.map((name) => valueOf(hit, name)).filter(Boolean).join(" · "),
    hit.probability !== null && `probability ${formatScore(hit.probability)}`,
    id(hit.doc_id),
    isIdOf(hit.sluice_id, search) && id(hit.sluice_id),
    work.verdict && element("b", "", `your verdict: ${work.verdict}`),
  ];
  const text = element("div", "", passage(tokensOf(hit, [Math.min(...shown), Math.max(...shown)]), spans, show), question);
  const summary = element("summary", "", text, element("div", "facts", ...facts.filter(Boolean).map((fact) => element("span", "", fact))));
  const row = Object.assign(element("details", "hit", summary, hitDetails(hit, passage(tokensOf(hit), spans, show))), { open: isAddressed });
  summary.addEventListener("click", () => history.replaceState(null, "", changedAddress({ hit: row.open ? null : hit.sluice_id })));
  return row;
}

function hitDetails(hit, context) {
  const values = data.fields.flatMap((field, n) => (hit.values[n] === null ? [] : [element("span", "", `${field.name}: `, isolated(hit.values[n]))]));
  const confidence = hit.confidence === null ? [] : [`confidence: ${formatScore(hit.confidence)}`];
  const ranked = hit.candidates.map(([score, text]) => element("li", "", isolated(text), " ", element("small", "", score.toFixed(2))));
  const link = Object.assign(element("a", "", hit.sluice_id), { href: `#hit=${hit.sluice_id}`, title: "The address of this hit" });
  return element("div", "more",
    element("h3", "", "Context"), context,
    ...(ranked.length ? [element("h3", "", "Candidate clauses"), element("ol", "", ...ranked)] : []),
    element("p", "note", ...separated([...values, ...confidence, link])),
    button("Review this hit", () => go({ review: "listed", hit: hit.sluice_id })));
}

function drawConcordance(selection) {
  const [{ hits }, wanted] = [selection, address().get("hit")];
  const [pages, position] = [Math.max(Math.ceil(hits.length / HITS_PER_PAGE), 1), hits.findIndex((hit) => hit.sluice_id === wanted)];
  const page = position >= 0 ? Math.floor(position / HITS_PER_PAGE) + 1 : Math.min(Math.max(parseInt(address().get("page")) || 1, 1), pages);
  const rows = hits.slice((page - 1) * HITS_PER_PAGE, page * HITS_PER_PAGE).map((hit) => hitRow(hit, selection, hit.sluice_id === wanted));
  const missing = wanted && position < 0 ? [element("p", "warning", `The hit ${wanted} is not among these.`)] : [];
  byId("hits").replaceChildren(...missing, ...(rows.length ? rows : [element("p", "", "No sluice passes these filters.")]));
  byId("count").textContent = `${formatCount(hits.length)} of ${formatCount(data.hits.length)} hits`;
  byId("page").textContent = `Page ${formatCount(page)} of ${formatCount(pages)}`;
  for (const [id, target] of [["back", page - 1], ["next", page + 1]]) {
    byId(id).disabled = target < 1 || target > pages;
    byId(id).onclick = () => {
      go({ page: target, hit: null });
      showSection("concordance");
    };
  }
  document.querySelector(".hit[open]")?.scrollIntoView({ block: "nearest" });
}

function showSection(id) {
  byId(id).focus({ preventScroll: true });
  byId(id).scrollIntoView();
}
