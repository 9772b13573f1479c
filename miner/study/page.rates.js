"use strict";
// The rates of the present selection. The arithmetic is that of intervals.py, and a test compares the two.
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

function poisson(count, z) {
  const low = count && count * Math.max(1 - 1 / (9 * count) - z / (3 * Math.sqrt(count)), 0) ** 3;
  return [low, (count + 1) * (1 - 1 / (9 * (count + 1)) + z / (3 * Math.sqrt(count + 1))) ** 3];
}

// From [key, amount] pairs to each key's total
function totals(pairs) {
  const sums = new Map();
  for (const [key, amount] of pairs) sums.set(key, (sums.get(key) ?? 0) + amount);
  return sums;
}

// Gives a function from a document to its cluster. Documents that share a sluice are in the same one.
function linked(hits) {
  const [parents, firstHolders] = [new Map(), new Map()];
  const root = (document) => {
    while (parents.has(document)) document = parents.get(document);
    return document;
  };
  for (const { document, original } of hits) {
    if (!firstHolders.has(original)) firstHolders.set(original, document);
    const [one, other] = [root(document), root(firstHolders.get(original))];
    if (one !== other) parents.set(one, other);
  }
  return root;
}

function clustering(hits, sizes, clusterOf) {
  const counts = totals(hits.map((hit) => [clusterOf(hit.document), 1]));
  const words = totals([...sizes].map(([document, size]) => [clusterOf(document), size]));
  const rate = hits.length / sum([...words.values()]);
  const residuals = sum([...words].map(([cluster, size]) => ((counts.get(cluster) ?? 0) - rate * size) ** 2));
  return words.size > 1 ? (residuals * words.size) / (words.size - 1) / hits.length : 1;
}

// `sizes` gives the words of each document.
function rateOf(hits, sizes, z) {
  const [sluices, words] = [hits.length, sum([...sizes.values()])];
  const repetition = sum([...totals(hits.map((hit) => [hit.original, 1])).values()].map((copies) => copies ** 2)) / sluices;
  const factor = sluices ? Math.max(repetition, clustering(hits, sizes, (document) => document), clustering(hits, sizes, linked(hits))) : 1;
  const [low, high] = poisson(sluices / factor, z).map((bound) => (1e6 * bound * factor) / words);
  return { documents: sizes.size, sluices, words, per_million: (1e6 * sluices) / words, low, high };
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}

// `chosen` maps fields to the value that the reader wants of each.
function ratesOf(data, hits, by, chosen) {
  const ofCorpus = data.fields.filter((field) => field.ofCorpus);
  const admits = (field, value) => !chosen.has(field) || chosen.get(field) === value;
  const shares = data.shares.filter(([, , ...values]) => ofCorpus.every((field, n) => admits(field, values[n])));
  const partOf = (values) => (by.ofCorpus ? values[ofCorpus.indexOf(by)] : "all");
  const sizes = new Map([...grouped(shares, ([, , ...values]) => partOf(values))].map(([part, own]) => [part, totals(own)]));
  const hitsOf = grouped(hits, (hit) => hit.values[data.fields.indexOf(by)]);
  return by.rates.flatMap(({ group }) => {
    const part = sizes.get(by.ofCorpus ? group : "all");
    return part && admits(by, group) ? [{ group, ...rateOf(hitsOf.get(group) ?? [], part, data.z) }] : [];
  });
}
