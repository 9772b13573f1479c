"use strict";
// The scripts draw the report from the data of data.py. Corpus text enters it only as text nodes, through element().
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const formatCount = (value) => value.toLocaleString("en");
const formatValue = (value) => value ?? "(none)";
// A score is rounded down, so that the number shown lets it through a filter.
const formatScore = (score) => (Math.floor(score * 100 + 1e-9) / 100).toFixed(2);

function element(name, className, ...children) {
  const node = document.createElement(name);
  node.className = className;
  node.append(...children);
  return node;
}

// Keep right-to-left text from reordering what stands around it.
const isolated = (text) => element("bdi", "", text);

function button(label, action) {
  return Object.assign(element("button", "", label), { type: "button", onclick: action });
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}

// The address holds all that is shown, so that a link, a reload and Back give the same view. Controls only change it.
const address = () => new URLSearchParams(location.hash.slice(1));

function changedAddress(changes) {
  const parameters = address();
  for (const [name, values] of Object.entries(changes)) {
    parameters.delete(name);
    for (const value of [values].flat()) if (value) parameters.append(name, value);
  }
  return `#${parameters}`;
}

// Small steps, such as a typed letter, replace the last entry in the browser's history rather than add one.
function go(changes, isSmallStep = false) {
  history[isSmallStep ? "replaceState" : "pushState"](null, "", changedAddress(changes));
  draw();
}
