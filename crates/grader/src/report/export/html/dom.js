// The data and the functions that the other scripts share. Text enters the page only as text nodes, never as HTML.

const page = JSON.parse(document.getElementById("data").textContent);

/** @type {Record<string, [description: string, cssClass: string]>} */
const VERDICTS = {
  AC: ["Accepted", "good"], partial: ["Some of the points", "slow"], WA: ["Wrong answer", "bad"], PE: ["Presentation error", "slow"],
  TLE: ["Time limit exceeded", "slow"], MLE: ["Memory limit exceeded", "slow"], OLE: ["Output limit exceeded", "slow"],
  RE: ["Run-time error", "bad"], CE: ["Compile error", "bad"], JE: ["Judge error", "none"], SK: ["Skipped", "none"],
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

const NOUN = page.is_class ? "student" : "solution";

const isFailure = (verdict) => verdict !== "AC" && verdict !== "SK";
const hasScore = (verdict) => verdict === "AC" || verdict === "partial";
const rounded = (number) => +number.toPrecision(3);
const timeText = (ms) => (ms < 1000 ? `${rounded(ms)} ms` : `${rounded(ms / 1000)} s`);

const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
/** Rounded down, as in the terminal, so that a partial score never looks like a full one. */
const pointsText = (points) => (Math.abs(points) < 0.1 ? `${+points.toPrecision(2)}` : `${Math.floor(points * 100 + 1e-6) / 100}`);
const outOf = (points, max) => (max > 0 ? `${pointsText(points)}/${pointsText(max)}` : pointsText(points));

/** A run that broke a limit may have been stopped, so its time is only a lower bound. */
const isStopped = ({ verdict }) => ["TLE", "MLE", "OLE"].includes(verdict);
const runTime = (run) => (run.ms === null ? null : `${isStopped(run) ? "≥ " : ""}${timeText(run.ms)}`);
const joined = (...parts) => parts.filter(Boolean).join(" · ");

/** The item with the highest value, or `undefined` if no item has a value. */
const highest = (items, value) =>
  items.reduce((best, item) => (value(item) !== null && (best === undefined || value(item) > value(best)) ? item : best), undefined);

// Each run is stored as a tuple. This gives it names, and links it to its case, its suite and its row.
for (const { suites, rows } of page.problems) {
  for (const suite of suites) for (const test of suite.cases) test.id = `${suite.name}/${test.name}`;
  for (const row of rows) {
    row.runs = row.cells.flatMap((cell, at) => {
      if (cell === null) return [];
      const suite = suites[at];
      cell.runs = cell.runs.map(([index, verdict, ms, kib, detail]) =>
        ({ row, suite, test: suite.cases[index], limit: cell.limit_ms, verdict, ms, kib, detail }));
      return cell.runs;
    });
    row.slowest = highest(row.runs, (run) => run.ms);
  }
}

function sizeText(bytes) {
  const step = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${step ? rounded(bytes / 1024 ** step) : Math.round(bytes)} ${["B", "KiB", "MiB", "GiB"][step]}`;
}

