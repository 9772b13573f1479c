"use strict";
// The rates of the present selection. The arithmetic is that of intervals.py, and a test compares the two.
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

function poisson(count, z) {
  const low = count && count * Math.max(1 - 1 / (9 * count) - z / (3 * Math.sqrt(count)), 0) ** 3;
  return [low, (count + 1) * (1 - 1 / (9 * (count + 1)) + z / (3 * Math.sqrt(count + 1))) ** 3];
}

// `counts` and `sizes` give sluices and tokens by document.
function rateOf(counts, sizes, z) {
  const sluices = sum([...counts.values()]);
  const tokens = sum([...sizes.values()]);
  const documents = sizes.size;
  const residuals = sum([...sizes].map(([document, size]) => ((counts.get(document) ?? 0) - (sluices / tokens) * size) ** 2));
  const factor = sluices && documents > 1 ? Math.max((residuals * documents) / (documents - 1) / sluices, 1) : 1;
  const [low, high] = poisson(sluices / factor, z).map((bound) => (1e6 * bound * factor) / tokens);
  return { documents, sluices, tokens, per_million: (1e6 * sluices) / tokens, low, high };
}

// From [group, document, amount] to each group's amounts by document
function tallied(triples) {
  const groups = new Map();
  for (const [group, document, amount] of triples) {
    if (!groups.has(group)) groups.set(group, new Map());
    groups.get(group).set(document, (groups.get(group).get(document) ?? 0) + amount);
  }
  return groups;
}

// `chosen` maps fields to the value that the reader wants of each.
function ratesOf(data, hits, by, chosen) {
  const ofCorpus = data.fields.filter((field) => field.ofCorpus);
  const admits = (field, value) => !chosen.has(field) || chosen.get(field) === value;
  const shares = data.shares.filter(([, , ...values]) => ofCorpus.every((field, n) => admits(field, values[n])));
  const partOf = (values) => (by.ofCorpus ? values[ofCorpus.indexOf(by)] : "all");
  const sizes = tallied(shares.map(([document, tokens, ...values]) => [partOf(values), document, tokens]));
  const counts = tallied(hits.map((hit) => [hit.values[data.fields.indexOf(by)], hit.document, 1]));
  return by.rates.flatMap(({ group }) => {
    const part = sizes.get(by.ofCorpus ? group : "all");
    return part && admits(by, group) ? [{ group, ...rateOf(counts.get(group) ?? new Map(), part, data.z) }] : [];
  });
}
