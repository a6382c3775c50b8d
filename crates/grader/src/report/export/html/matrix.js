// Builds the page. Each problem gets a matrix, with a row for each solution and a column for each suite.

/** Rows are added in batches of about this many cells, so that a large page opens quickly. */
const BATCH = 4000;

const onlyFailures = html("input", { type: "checkbox", id: "failures" });
const search = html("input", { type: "search", placeholder: "Find a solution", "aria-label": "Find a solution" });

function verdictButton(verdict, note, open) {
  const [description, tone] = VERDICTS[verdict];
  return html("button", { class: tone, title: description, tabindex: -1, onclick: open }, html("b", {}, verdict), note && html("small", {}, ` ${note}`));
}

function matrixRow(problem, row, shown) {
  const cell = (suite, result) => {
    if (result === null) return html("td");
    const passed = result.runs.filter((run) => run[1] === "AC").length;
    const note = `${passed}/${result.runs.length}${result.score === null ? "" : ` · ${result.score} pt`}`;
    return html("td", { "data-name": suite.name }, verdictButton(result.verdict, note, () => openCell(row, suite, result, onlyFailures.checked)));
  };
  const worst = row.cells.findIndex((result) => result?.verdict === row.verdict);
  const open = () => (row.log !== null || worst < 0 ? openLog(row) : openCell(row, problem.suites[worst], row.cells[worst], onlyFailures.checked));
  const label = row.good && row.verdict !== "AC" ? "as labelled" : !row.good && row.verdict === "AC" ? "misses its label" : null;
  return html("tr", {},
    html("th", { scope: "row" }, row.name),
    html("td", { "data-name": "Overall" }, verdictButton(row.verdict, [row.score, label].filter(Boolean).join(" · "), open)),
    shown.map((at) => cell(problem.suites[at], row.cells[at])));
}

/** The whole table is one stop for the Tab key, and the arrow keys move between its cells. */
function moveFocus(event) {
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  const cell = event.target.closest("td");
  if (!step || !cell) return;
  event.preventDefault();
  const row = event.currentTarget.rows[cell.parentNode.sectionRowIndex + step[0]];
  row?.cells[cell.cellIndex + step[1]]?.querySelector("button")?.focus();
}

function matrix(problem) {
  const wanted = search.value.toLowerCase();
  const rows = problem.rows.filter((row) => !(onlyFailures.checked && row.good) && row.name.toLowerCase().includes(wanted));
  if (rows.length === 0) return html("p", { class: "faint" }, wanted ? "No such solution." : "No failures.");
  const hasFailure = (at) => rows.some((row) => row.cells[at] && isFailure(row.cells[at].verdict));
  const shown = [...problem.suites.keys()].filter((at) => !onlyFailures.checked || hasFailure(at));
  const body = html("tbody", {
    onkeydown: moveFocus,
    onfocusin: ({ target }) => {
      body.querySelector("[tabindex='0']").tabIndex = -1;
      target.tabIndex = 0;
    },
  });
  const addRows = () => {
    const batch = rows.slice(body.rows.length, body.rows.length + Math.ceil(BATCH / (shown.length + 2)));
    fill(body, {}, batch.map((row) => matrixRow(problem, row, shown)));
    more.hidden = body.rows.length === rows.length;
  };
  const more = html("button", { onclick: addRows }, "More solutions");
  addRows();
  body.querySelector("button").tabIndex = 0;
  const heading = ({ name, points, hidden }) =>
    html("th", { scope: "col" }, name, html("small", {}, points === null ? "" : ` ${points} pt`, hidden ? " hidden" : ""));
  const head = html("tr", {}, html("th", { scope: "col" }, "Solution"), html("th", { scope: "col" }, "Overall"), shown.map((at) => heading(problem.suites[at])));
  return html("div", {}, html("div", { class: "scroll" }, html("table", { class: problem.rows.length > 1 ? "matrix" : "matrix alone" }, html("thead", {}, head), body)), more);
}

function problemSection(problem) {
  const holder = html("div", {}, matrix(problem));
  for (const control of [onlyFailures, search]) control.addEventListener("input", () => holder.replaceChildren(matrix(problem)));
  return html("section", {}, html("h2", {}, problem.id, problem.title !== null && html("small", {}, ` ${problem.title}`)), holder, plotSection(problem));
}

document.title = `${page.title}: ${page.headline}`;
document.body.append(html("main", {},
  html("h1", {}, page.title),
  html("p", { class: "headline" }, page.headline.replace("  ", ": ")),
  page.diagnostics.length > 0 && html("ul", {}, page.diagnostics.map(([kind, text]) => html("li", {}, html("b", {}, `${kind}: `), text))),
  html("div", { class: "controls" },
    html("label", {}, onlyFailures, " Failures only"),
    page.problems.some((problem) => problem.rows.length > 1) && search,
    html("small", {}, "Choose a verdict to see its cases.")),
  page.problems.map(problemSection)));
