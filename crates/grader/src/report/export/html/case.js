// The dialog that shows one solution's results on the cases of one suite.

function diffTable(rows) {
  const side = (line, tone) => line === null
    ? html("td", { class: "faint" }, "(no line)")
    : html("td", {}, html("small", {}, line[0]),
      line[1].map(([text, marked]) => (marked ? html("mark", { class: tone }, text) : text)));
  return html("table", { class: "diff" },
    html("tr", {}, html("th", {}, "Expected"), html("th", {}, "Got")),
    rows.map(([expected, got]) => html("tr", {}, side(expected, "good"), side(got, "bad"))));
}

const block = (heading, text) => [heading !== "" && html("h3", {}, heading), html("pre", { tabindex: 0 }, text)];

function casePane(suite, cell, [caseIndex, verdict, ms, kib, detailIndex]) {
  const { name, size, input, whole } = suite.cases[caseIndex];
  const detail = page.details[detailIndex] ?? { message: null, diff: [], blocks: [] };
  const facts = [VERDICTS[verdict][0]];
  if (ms !== null) facts.push(`${timeText(ms)} of ${timeText(cell.limit_ms)}`);
  if (kib !== null) facts.push(sizeText(kib * 1024));
  const lacksDetails = isFailure(verdict) && detailIndex === null;
  return html("div", {},
    html("h3", {}, `${verdict} ${name}`),
    html("p", { class: "faint" }, facts.join(" · ")),
    suite.hidden && html("p", {}, "The suite is hidden, so only its verdicts are shown."),
    !suite.hidden && lacksDetails && html("p", {}, "The page has no details of this case."),
    detail.message !== null && html("p", { class: "message" }, detail.message),
    detail.diff.length > 0 && diffTable(detail.diff),
    input !== null && block(`Input (${whole ? "" : "the start of "}${sizeText(size)})`, input),
    detail.blocks.map(([heading, text]) => block(heading, text)));
}

function showDialog(title, content) {
  const dialog = html("dialog", { "aria-label": title, onclose: () => dialog.remove() },
    html("header", {}, html("h2", {}, title), html("button", { onclick: () => dialog.close() }, "Close")),
    content);
  document.body.append(dialog);
  dialog.showModal();
}

/** Opens the dialog for a cell of the matrix, with its first failed case selected. */
function openCell(row, suite, cell, onlyFailures) {
  const title = `${row.name} · ${suite.name}`;
  const failures = cell.runs.filter((run) => isFailure(run[1]));
  if (isFailure(cell.verdict) && failures.length === 0) return openLog(row);
  const runs = onlyFailures && failures.length > 0 ? failures : cell.runs;
  const pane = html("div", { "aria-live": "polite" });
  const buttons = runs.map((run) => html("button", {
    class: VERDICTS[run[1]][1],
    tabindex: -1,
    onclick: ({ target }) => target.focus(),
    onfocus: ({ target }) => {
      for (const current of list.querySelectorAll("[aria-current]")) {
        current.removeAttribute("aria-current");
        current.tabIndex = -1;
      }
      fill(target, { "aria-current": true, tabindex: 0 }, []);
      pane.replaceChildren(casePane(suite, cell, run));
    },
  }, `${run[1]} ${suite.cases[run[0]].name}`));
  const list = html("nav", {
    class: "cases",
    "aria-label": "Cases",
    onkeydown: (event) => {
      const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
      if (step) event.preventDefault();
      buttons[buttons.indexOf(event.target) + step]?.focus();
    },
  }, buttons);
  showDialog(title, html("div", { class: "panes" }, list, pane));
  const first = buttons[Math.max(0, runs.indexOf(failures[0]))];
  first?.focus();
  // A window in the background fires no focus event by itself.
  first?.dispatchEvent(new Event("focus"));
}

function openLog(row) {
  const blocks = page.details[row.log]?.blocks ?? [];
  showDialog(`${row.name} · ${VERDICTS[row.verdict][0]}`, blocks.map(([heading, text]) => block(heading, text)));
}

