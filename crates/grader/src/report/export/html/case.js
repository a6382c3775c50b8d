// The dialog that lists some runs, and shows the details of one of them.

function diffTable(rows) {
  const side = (line, tone) => line === null
    ? html("td", { class: "faint" }, "(no line)")
    : html("td", {}, html("small", {}, line[0]),
      line[1].map(([text, marked]) => (marked ? html("mark", { class: tone }, text) : text)));
  return html("table", { class: "diff" },
    html("tr", {}, html("th", {}, "Expected"), html("th", {}, "Got")),
    rows.map(([expected, got]) => html("tr", {}, side(expected, "good"), side(got, "bad"))));
}

const block = (heading, text, isEnd = false) =>
  [heading !== "" && html("h3", {}, heading), html("pre", { tabindex: 0, class: isEnd ? "end" : "" }, text)];

function casePane(run) {
  const { suite, test, verdict, ms, kib } = run;
  const detail = page.details[run.detail] ?? { message: null, diff: [], blocks: [] };
  const lacksDetails = isFailure(verdict) && run.detail === null;
  return html("div", {},
    html("h3", {}, `${VERDICTS[verdict][0]} on ${test.id}`),
    html("p", { class: "faint" }, joined(ms !== null && `${runTime(run)} of ${timeText(run.limit)}`, kib !== null && sizeText(kib * 1024))),
    suite.hidden && html("p", {}, "The suite is hidden, so only its verdicts are shown."),
    !suite.hidden && lacksDetails && html("p", {}, "The page has no details of this case."),
    detail.message !== null && html("p", { class: "message" }, detail.message),
    detail.diff.length > 0 && diffTable(detail.diff),
    test.input !== null && block(`Input (${test.whole ? "" : "the start of "}${sizeText(test.size)})`, test.input),
    detail.blocks.map((parts) => block(...parts)));
}

function showDialog(title, content) {
  const dialog = html("dialog", { "aria-label": title, onclose: () => dialog.remove() },
    html("header", {}, html("h2", {}, title), html("button", { onclick: () => dialog.close() }, "Close")),
    content);
  document.body.append(dialog);
  dialog.showModal();
}

/** Opens the dialog with `chosen` selected, or else the first failure. `label` gives the name of a run in the list. */
function openRuns(title, all, label, chosen) {
  const failures = all.filter((run) => isFailure(run.verdict));
  const runs = onlyFailures.checked && failures.length > 0 && (!chosen || failures.includes(chosen)) ? failures : all;
  const pane = html("div", { class: "pane", "aria-live": "polite" });
  const select = (button, run) => {
    if (button.hasAttribute("aria-current")) return;
    for (const current of list.querySelectorAll("[aria-current]")) {
      current.removeAttribute("aria-current");
      current.tabIndex = -1;
    }
    fill(button, { "aria-current": true, tabindex: 0 }, []);
    pane.replaceChildren(casePane(run));
    pane.scrollTop = 0;
    for (const text of pane.querySelectorAll("pre.end")) text.scrollTop = text.scrollHeight;
  };
  const buttons = runs.map((run) => html("button", {
    class: VERDICTS[run.verdict][1],
    tabindex: -1,
    onclick: ({ currentTarget }) => currentTarget.focus({ preventScroll: true }),
    onfocus: ({ currentTarget }) => select(currentTarget, run),
  }, label(run), " ", html("small", {}, joined(VERDICTS[run.verdict][0], runTime(run)))));
  const list = html("nav", {
    class: "cases",
    "aria-label": "Runs",
    onkeydown: (event) => {
      const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
      if (!step || event.altKey || event.metaKey) return;
      event.preventDefault();
      buttons[buttons.indexOf(event.target) + step]?.focus();
    },
  }, buttons);
  showDialog(title, html("div", { class: "panes" }, list, pane));
  const first = Math.max(0, runs.indexOf(chosen ?? failures[0]));
  if (runs.length === 0) return;
  // A window in the background fires no focus event.
  select(buttons[first], runs[first]);
  buttons[first].focus();
  buttons[first].scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** A build that failed has a verdict, but no failed run. */
const failedBeforeRunning = ({ verdict, runs }) => !hasScore(verdict) && isFailure(verdict) && !runs.some((run) => isFailure(run.verdict));

function openCell(row, suite, cell) {
  if (failedBeforeRunning(cell)) openLog(row);
  else openRuns(`${row.name} · ${suite.name}`, cell.runs, (run) => run.test.name);
}

function openRow(row, chosen) {
  if (!chosen && (row.log !== null || failedBeforeRunning(row))) openLog(row);
  else openRuns(row.name, row.runs, (run) => run.test.id, chosen);
}

function openLog(row) {
  const blocks = page.details[row.log]?.blocks.map((parts) => block(...parts)) ?? html("p", {}, "The page has no details of this.");
  showDialog(`${row.name} · ${VERDICTS[row.verdict][0]}`, html("div", { class: "pane log" }, blocks));
}
