// Draw the rates of the selected hits, and the governors that go with each of their WH types.
const MAX_BARS = 40;
const formatFigure = (value) => value.toLocaleString("en", value < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 });

function barRow(label, value, scale, bounds, count) {
  const [bar, line] = [element("div", "bar"), element("div", "interval")];
  const [low, high] = bounds ?? [];
  bar.style.width = `${(100 * value) / scale}%`;
  Object.assign(line.style, { left: `${(100 * low) / scale}%`, width: `${(100 * (high - low)) / scale}%` });
  const heading = Object.assign(element("th", "", ...label), { scope: "row" });
  return element("tr", "", heading, element("td", "", element("div", "plot", bar, bounds ? line : "")),
    element("td", "figure", formatFigure(value), bounds ? element("small", "", `${formatFigure(low)}–${formatFigure(high)}`) : ""),
    element("td", "figure", formatCount(count)));
}

function drawRates({ hits, chosen }) {
  const by = data.fields.find((field) => field.name === address().get("by")) ?? data.fields[0];
  const all = data.shares ? computeRates(hits, by, chosen) : by.rates;
  const largest = new Set(all.toSorted((a, b) => b.words - a.words || b.sluices - a.sluices).slice(0, MAX_BARS));
  const rates = all.filter((rate) => largest.has(rate));
  const highest = Math.max(...rates.map((rate) => rate.high), Number.MIN_VALUE);
  const step = 10 ** Math.floor(Math.log10(highest)) / 2;
  const scale = Math.ceil(highest / step) * step; // The axis ends at a round number.
  const hasFewDocuments = (rate) => rate.documents < data.fewDocuments;
  byId("by").value = byId("grouping").textContent = by.name;
  byId("scale").textContent = rates.length ? formatFigure(scale) : "";
  byId("chart").replaceChildren(...rates.map((rate) =>
    barRow([isolated(formatValue(rate.group)), hasFewDocuments(rate) ? " †" : ""], rate.per_million, scale, [rate.low, rate.high], rate.sluices)));
  byId("caveats").textContent = [
    rates.some(hasFewDocuments) && `† Under ${data.fewDocuments} documents: the interval may be too narrow.`,
    rates.length < all.length && `These are the ${MAX_BARS} largest of ${formatCount(all.length)} groups; sluice-miner rates gives all.`,
    !data.shares && "The run is too large to count again here, so the chart ignores this page's filters; sluice-miner report takes them as options.",
  ].filter(Boolean).join(" ");
}

// Return [WH type, governor, NPMI, count] for the associated pairs among some hits, as pmi.py computes them.
function associations(hits) {
  const embedded = hits.filter((hit) => hit.governor !== null);
  const [types, governors] = ["wh_type", "governor"].map((name) => groupBy(embedded, (hit) => hit[name]));
  const pairs = [...groupBy(embedded, (hit) => `${hit.wh_type}\0${hit.governor}`).values()].map((group) => {
    const [{ wh_type, governor }, joint] = [group[0], group.length / embedded.length];
    const independent = (types.get(wh_type).length * governors.get(governor).length) / embedded.length ** 2;
    return [wh_type, governor, joint < 1 ? Math.log(joint / independent) / -Math.log(joint) : 1, group.length];
  });
  const frequent = pairs.filter(([, , , count]) => count >= data.minPairCount);
  // Within one WH type every NPMI is 0, and the counts are all that there is to show.
  const associated = (frequent.length ? frequent : pairs).filter(([, , npmi]) => npmi > 1e-9 || types.size === 1);
  return associated.map(([type, word, npmi, count]) => [type, word, npmi > 1e-9 ? npmi : 0, count]).sort((a, b) => b[2] - a[2] || b[3] - a[3] || a[1].localeCompare(b[1]));
}

function governorCharts(title, noun, pairs, note) {
  const heading = (text, className) => Object.assign(element("th", className, text), { scope: "col" });
  const charts = [...groupBy(pairs, ([type]) => type)].sort(([a], [b]) => a.localeCompare(b)).map(([type, rows]) => {
    const head = element("tr", "", heading(noun, ""), heading("0 to 1", ""), heading("NPMI", "figure"), heading("count", "figure"));
    const bars = rows.slice(0, data.maxGovernors).map(([, word, npmi, count]) => barRow([isolated(word)], npmi, 1, null, count));
    return element("div", "", element("h3", "", type), element("table", "", element("thead", "", head), element("tbody", "", ...bars)));
  });
  return [element("h2", "", title), element("p", "note", charts.length ? note : "There are none to show for these hits."), element("div", "charts", ...charts)];
}

function drawGovernors({ hits }) {
  const types = new Set(hits.map((hit) => hit.wh_type));
  const predicates = data.predicates.filter(([type]) => types.has(type));
  byId("governors").replaceChildren(...governorCharts("Words that embed sluices", "governor", associations(hits),
    "The words with the highest normalized pointwise mutual information (NPMI), among the hits that pass the filters."));
  byId("predicates").replaceChildren(...(data.predicates.length ? governorCharts("Predicates of overt WH-phrases", "predicate", predicates,
    "For the WH types of those hits. The counts are of the whole corpus, whatever the filters.") : []));
}
