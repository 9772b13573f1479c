// Select words of the phrase under review, by keyboard, mouse or touch, and mark them as its antecedent or correlate.
// `anchor` and `head` index the phrase's tokens. `role` is set once the reader has said what the words are for.
let picked = null;
const pickedRange = () => [Math.min(picked.anchor, picked.head), Math.max(picked.anchor, picked.head)];
const isPicked = (k) => picked !== null && pickedRange()[0] <= k && k <= pickedRange()[1];
const isWord = (token) => /[\p{L}\p{N}$£€%]/u.test(token.text);

// Return the spans of some tokens, without the remnant and without punctuation at their edges.
function spansFrom(phrase, tokens) {
  const runs = [];
  for (const token of tokens.filter(({ n, i }) => !covers(phrase.spans.remnant[0], n, i))) {
    const last = runs.at(-1)?.at(-1);
    if (last?.n === token.n && last.i + 1 === token.i) runs.at(-1).push(token);
    else runs.push([token]);
  }
  return runs.map((run) => run.filter(isWord)).filter((words) => words.length).map((words) => [words[0].n, words[0].i, words.at(-1).i + 1]);
}

// Mark the selected words or, if there are none, select those that have the role now.
function mark(phrase, role, isAdded = false) {
  const [tokens, spans] = [tokensOf(phrase), spansOf(phrase)];
  const has = (some) => (token) => some.some((span) => covers(span, token.n, token.i));
  pickFromBrowser();
  if (!picked) {
    const start = [spans[role], spans.antecedent, spans.remnant].find((some) => some.length);
    const head = tokens.findLastIndex(has(start));
    picked = { anchor: start === spans[role] ? tokens.findIndex(has(start)) : head, head, role };
    return null;
  }
  const marked = spansFrom(phrase, tokens.filter((token, k) => isPicked(k) || (isAdded && has(spans[role])(token))));
  if (!marked.length) return "Select some words outside the WH-phrase, or press Delete for none.";
  if (role === "correlate" && (marked.length > 1 || !isInside(marked[0], spans.antecedent))) {
    return "The correlate must lie within the antecedent. Mark the antecedent first.";
  }
  setSpans(phrase, role, marked);
  return null;
}

function setSpans(phrase, role, spans) {
  const { correlate } = workOn(phrase);
  const losesCorrelate = role === "antecedent" && correlate?.some((span) => !isInside(span, spans));
  changeWork(phrase, { ...(losesCorrelate && { correlate: undefined }), [role]: spans });
  picked = null;
}

function movePicked(phrase, key, extend) {
  const [tokens, [first, last]] = [tokensOf(phrase), pickedRange()];
  const sentence = (n) => [tokens.findIndex((token) => token.n === n), tokens.findLastIndex((token) => token.n === n)];
  const { n } = tokens[picked.head];
  if (key === "ArrowUp" || key === "ArrowDown") {
    const [anchor, head] = sentence(Math.min(Math.max(n + (key === "ArrowUp" ? -1 : 1), 0), phrase.sentences.length - 1));
    picked = { ...picked, anchor, head };
    return;
  }
  const collapses = !extend && first < last;
  const target = { ArrowLeft: collapses ? first : picked.head - 1, ArrowRight: collapses ? last : picked.head + 1, Home: sentence(n)[0], End: sentence(n)[1] }[key];
  const head = Math.min(Math.max(target, 0), tokens.length - 1);
  picked = { ...picked, head, anchor: extend ? picked.anchor : head };
}

// Take over the words that were selected by dragging, and return whether there were any.
function pickFromBrowser() {
  const selection = getSelection();
  const words = selection.isCollapsed ? [] : [...byId("text").querySelectorAll(".word")];
  const indices = words.flatMap((word, k) => {
    const [range, shared] = [selection.getRangeAt(0), new Range()];
    shared.selectNodeContents(word);
    if (!range.intersectsNode(word)) return [];
    if (shared.compareBoundaryPoints(Range.START_TO_START, range) < 0) shared.setStart(range.startContainer, range.startOffset);
    if (shared.compareBoundaryPoints(Range.END_TO_END, range) > 0) shared.setEnd(range.endContainer, range.endOffset);
    return shared.toString() ? [k] : [];
  });
  if (!indices.length) return false;
  picked = { role: picked?.role, anchor: indices[0], head: indices.at(-1) };
  selection.removeAllRanges();
  return true;
}

// A click selects a word, and the next click all the words up to another.
function pickByClick(word, extend) {
  if (pickFromBrowser() || !word) return;
  const k = Number(word.dataset.index);
  const continues = picked && (extend || picked.awaitsEnd);
  picked = { role: picked?.role, anchor: continues ? picked.anchor : k, head: k, awaitsEnd: !continues };
}
