// Recompute the rates for the page's filters. The arithmetic is that of intervals.py, and a test compares the two.
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function poissonInterval(count, z) {
  const low = count && count * Math.max(1 - 1 / (9 * count) - z / (3 * Math.sqrt(count)), 0) ** 3;
  return [low, (count + 1) * (1 - 1 / (9 * (count + 1)) + z / (3 * Math.sqrt(count + 1))) ** 3];
}

// Return a Map of each key's total, given [key, amount] pairs.
function sumByKey(pairs) {
  const sums = new Map();
  for (const [key, amount] of pairs) sums.set(key, (sums.get(key) ?? 0) + amount);
  return sums;
}

// Return a function from a document to its cluster. Documents that share a sluice are in the same one.
function linkDocuments(hits) {
  const [parents, firstDocuments] = [new Map(), new Map()];
  const root = (document) => {
    while (parents.has(document)) document = parents.get(document);
    return document;
  };
  for (const { document, original } of hits) {
    if (!firstDocuments.has(original)) firstDocuments.set(original, document);
    const [one, other] = [root(document), root(firstDocuments.get(original))];
    if (one !== other) parents.set(one, other);
  }
  return root;
}

function clusteringEffect(hits, sizes, clusterOf) {
  const counts = sumByKey(hits.map((hit) => [clusterOf(hit.document), 1]));
  const words = sumByKey([...sizes].map(([document, size]) => [clusterOf(document), size]));
  const rate = hits.length / sum([...words.values()]);
  const residuals = sum([...words].map(([cluster, size]) => ((counts.get(cluster) ?? 0) - rate * size) ** 2));
  return words.size > 1 ? (residuals * words.size) / (words.size - 1) / hits.length : 1;
}

// `sizes` maps each document of the subcorpus to its number of words.
function computeRate(hits, sizes, z) {
  const [sluices, words] = [hits.length, sum([...sizes.values()])];
  const repetition = sum([...sumByKey(hits.map((hit) => [hit.original, 1])).values()].map((count) => count ** 2)) / sluices;
  const clustering = [(document) => document, linkDocuments(hits)].map((clusterOf) => clusteringEffect(hits, sizes, clusterOf));
  const designEffect = sluices ? Math.max(repetition, ...clustering) : 1;
  const [low, high] = poissonInterval(sluices / designEffect, z).map((bound) => (1e6 * bound * designEffect) / words);
  return { documents: sizes.size, sluices, words, per_million: (1e6 * sluices) / words, low, high };
}

// Return a rate for each value of the field `by`. `chosen` maps each filtered field to its selected values.
function computeRates(hits, by, chosen) {
  const corpusFields = data.fields.filter((field) => field.ofCorpus);
  const admits = (field, value) => !chosen.has(field) || chosen.get(field).has(formatValue(value));
  const shares = data.shares.filter(([, , ...values]) => corpusFields.every((field, n) => admits(field, values[n])));
  const subcorpusOf = (values) => (by.ofCorpus ? values[corpusFields.indexOf(by)] : "all");
  const sizes = new Map([...groupBy(shares, ([, , ...values]) => subcorpusOf(values))].map(([subcorpus, rows]) => [subcorpus, sumByKey(rows)]));
  const hitsByGroup = groupBy(hits, (hit) => hit.values[data.fields.indexOf(by)]);
  return by.rates.flatMap(({ group }) => {
    const subcorpus = sizes.get(by.ofCorpus ? group : "all");
    return subcorpus && admits(by, group) ? [{ group, ...computeRate(hitsByGroup.get(group) ?? [], subcorpus, data.z) }] : [];
  });
}
