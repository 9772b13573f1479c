// Show a phrase in its context. A span is [sentence, start, end], counted in the phrase's own `sentences`.
const covers = ([sentence, start, end], n, i) => sentence === n && start <= i && i < end;
const roleOf = (spans, n, i) => ["remnant", "correlate", "antecedent"].find((role) => spans[role].some((span) => covers(span, n, i)));
const textOf = (phrase, spans) => spans.map(([n, start, end]) => phrase.sentences[n][2].slice(start, end).join("").trim()).join(" … ");

// Return a phrase's tokens in order. Each has its place, and the label of the speaker whose turn it starts.
function tokensOf(phrase, [first, last] = [0, phrase.sentences.length - 1]) {
  return phrase.sentences.slice(first, last + 1).flatMap(([, speaker, tokens], k) => {
    const [n, previous] = [first + k, k ? phrase.sentences[first + k - 1][1] : null];
    return tokens.map((token, i) => ({
      n,
      i,
      text: token.trimEnd(),
      space: i + 1 < tokens.length ? token.slice(token.trimEnd().length) : n < last ? " " : "",
      speaker: i === 0 && speaker !== previous ? (speaker || "?") : null,
    }));
  });
}

// `show` returns the node of one token. Neighbours with the same role share a mark.
function passage(tokens, spans, show = (token) => token.text) {
  const node = element("div", "passage");
  let [parent, openRole] = [node, undefined];
  for (const [k, token] of tokens.entries()) {
    const role = roleOf(spans, token.n, token.i);
    const goesOn = role === openRole && token.speaker === null;
    if (k) (goesOn ? parent : node).append(tokens[k - 1].space);
    if (token.speaker !== null) node.append(element("span", "speaker", isolated(token.speaker), ":"), " ");
    if (!goesOn) parent = role ? node.appendChild(element("mark", role)) : node;
    parent.append(show(token, k));
    openRole = role;
  }
  return node;
}

// Return the column `passage` of a sheet, as export.py writes it.
function bracketed(phrase) {
  const [[sentence, start, end]] = phrase.spans.remnant;
  const spelled = ({ n, i, text, space, speaker }) =>
    [speaker && `${speaker}: `, n === sentence && i === start && "[", text, n === sentence && i === end - 1 && "]", space].filter(Boolean).join("");
  return tokensOf(phrase).map(spelled).join("");
}
