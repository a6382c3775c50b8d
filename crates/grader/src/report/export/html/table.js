// A table with a row for each student or solution, which follows the controls.

/** Rows are added in batches of about this many cells, so that a large page opens quickly. */
const BATCH = 4000;
/** A table with more rows than this is taller than any screen. */
const LONG = 100;
/** The most columns that fit across a sheet of paper, beside the names. */
const PRINTED_COLUMNS = 8;

const cellButton = (tone, text, note, open) =>
  html("button", { class: tone, tabindex: -1, onclick: open }, html("b", {}, text), note ? [" ", html("small", {}, note)] : null);

/** The whole table is one stop for the Tab key, and the arrow keys move between its buttons. */
function moveFocus(event) {
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  let cell = event.target.closest("td");
  if (!step || !cell || event.altKey || event.metaKey) return;
  event.preventDefault();
  do cell = event.currentTarget.rows[cell.parentNode.sectionRowIndex + step[0]]?.cells[cell.cellIndex + step[1]];
  while (cell && !cell.querySelector("button"));
  cell?.querySelector("button").focus();
}

/** Each column has a `name`, an optional `note`, and a function `cell` that draws a row's content. */
function table(rows, columns, isAlone) {
  const body = html("tbody", {
    onkeydown: moveFocus,
    onfocusin: ({ target }) => {
      for (const stop of body.querySelectorAll("[tabindex='0']")) stop.tabIndex = -1;
      target.tabIndex = 0;
    },
  });
  const line = (row) => html("tr", {},
    html("th", { scope: "row" }, html("span", {}, row.name), row.notes.map((note) => html("small", { class: "note" }, note))),
    columns.map(({ name, cell }) => html("td", { "data-name": name }, cell(row))));
  const addRows = () => {
    fill(body, {}, rows.slice(body.rows.length, body.rows.length + Math.ceil(BATCH / (columns.length + 1))).map(line));
    more.hidden = body.rows.length === rows.length;
  };
  const more = html("button", { class: "more", onclick: addRows }, `More ${NOUN}s`);
  addRows();
  body.querySelector("button")?.setAttribute("tabindex", 0);
  const heading = ({ name, note }) => html("th", { scope: "col" }, name, note ? html("small", {}, ` ${note}`) : null);
  const head = html("thead", {}, html("tr", {}, [{ name: page.is_class ? "Student" : "Solution" }, ...columns].map(heading)));
  const classes = `matrix${isAlone ? " alone" : ""}${columns.length > PRINTED_COLUMNS ? " wide" : ""}`;
  return html("div", { class: rows.length > LONG ? "long" : "" }, html("div", { class: "scroll" }, html("table", { class: classes }, head, body)), more);
}

addEventListener("beforeprint", () => {
  for (const more of document.querySelectorAll(".more")) while (!more.hidden) more.click();
});

/** Says what the search and the filter leave out. */
function countLine(all, matches, shown) {
  const wanted = search.value.trim();
  const hidden = matches.length - shown.length;
  if (matches.length === 0) return `No ${NOUN} matches “${wanted}”.`;
  if (wanted !== "" && hidden > 0) {
    return [`“Failures only” hides ${count(hidden, NOUN)} matching “${wanted}”.`, html("button", { onclick: () => onlyFailures.click() }, "Show")];
  }
  if (shown.length === 0) return "No failures.";
  return shown.length < all.length ? `Showing ${shown.length} of ${count(all.length, NOUN)}.` : null;
}

/** Each row has a `name`, `notes`, `good`, and a `rank` that is higher for a better score. `columnsFor` gives the columns for the rows that are shown. */
function filteredTable(all, columnsFor) {
  const status = html("p", { class: "count faint", role: "status" });
  const holder = html("div");
  const draw = () => {
    const matches = found(all);
    const shown = matches.filter((row) => !(onlyFailures.checked && row.good)).sort(ORDERS[order.value][1]);
    status.replaceChildren();
    fill(status, {}, [countLine(all, matches, shown)]);
    holder.replaceChildren(shown.length > 0 ? table(shown, columnsFor(shown), all.length === 1) : "");
  };
  for (const control of [onlyFailures, search, order]) control.addEventListener("input", draw);
  draw();
  return [status, holder];
}
