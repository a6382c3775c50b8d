// The data and the functions that the other scripts share. Text enters the page only as text nodes, never as HTML.

const page = JSON.parse(document.getElementById("data").textContent);

/** @type {Record<string, [description: string, cssClass: string]>} */
const VERDICTS = {
  AC: ["accepted", "good"], WA: ["wrong answer", "bad"], PE: ["presentation error", "slow"],
  TLE: ["time limit exceeded", "slow"], MLE: ["memory limit exceeded", "slow"], OLE: ["output limit exceeded", "slow"],
  RE: ["run-time error", "bad"], CE: ["compile error", "bad"], JE: ["judge error", "bad"],
  SK: ["skipped", "none"], partial: ["only some of the points", "slow"],
};

/** Adds attributes and children to a node. An attribute whose name starts with `on` is a listener. A null or false child is left out. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child !== null && child !== false) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const isFailure = (verdict) => verdict !== "AC" && verdict !== "SK";
const rounded = (number) => +number.toPrecision(3);
const timeText = (ms) => (ms < 1000 ? `${rounded(ms)} ms` : `${rounded(ms / 1000)} s`);

function sizeText(bytes) {
  const step = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${step ? rounded(bytes / 1024 ** step) : Math.round(bytes)} ${["B", "KiB", "MiB", "GiB"][step]}`;
}

