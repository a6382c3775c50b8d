// Plots time against the size of the input.

/** How far a click may be from a point, in pixels. */
const REACH = 16;
const MAX_MARKS = 2000;
const MARKS = { passed: "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0", failed: "m-4 -4l8 8m0 -8l-8 8", stopped: "m0 -5l5 9h-10z" };

/** A solution's timed runs, sorted by the size of the input. */
const pointsOf = (row) => row.runs.filter(({ test, ms }) => test.size !== null && ms !== null).sort((a, b) => a.test.size - b.test.size);

/**
 * The pieces of the line through `points`. Among runs in the same column, it passes through the slowest.
 * A crash or a stopped run does not show how long the work takes, so the line breaks at its column.
 */
function linePieces(points, columnOf) {
  const columns = new Map();
  for (const point of points) {
    const slowest = columns.get(columnOf(point));
    if (!["AC", "WA", "PE"].includes(point.verdict)) columns.set(columnOf(point), null);
    else if (slowest === undefined || slowest?.ms < point.ms) columns.set(columnOf(point), point);
  }
  const pieces = [[]];
  for (const point of columns.values()) {
    if (point === null) pieces.push([]);
    else pieces.at(-1).push(point);
  }
  return pieces.filter((piece) => piece.length > 1);
}

/** An axis for the values `low` to `high`, drawn between the pixels `from` and `to`. `ticks` are round values; `place` gives the pixel of a value, and `tick` that of a tick. */
function axis(low, high, from, to, isLog, base) {
  if (isLog) {
    const [first, last] = [Math.floor, Math.ceil].map((round, end) => round(Math.log([low, high][end]) / Math.log(base)));
    const span = Math.max(1, last - first);
    const place = (value) => from + ((Math.log(Math.max(value, low)) / Math.log(base) - first) / span) * (to - from);
    const ticks = Array.from({ length: span + 1 }, (_, step) => base ** (first + step));
    return { place, ticks, tick: (value) => from + (ticks.indexOf(value) / span) * (to - from) };
  }
  const radix = base === 10 ? 10 : 2;
  const unit = radix ** Math.floor(Math.log(high / 2) / Math.log(radix));
  const step = high / unit > 6 ? unit * (high / unit > 12 ? 5 : 2) : unit;
  const ticks = Array.from({ length: Math.ceil(high / step) + 1 }, (_, index) => index * step);
  const place = (value) => from + (value / ticks.at(-1)) * (to - from);
  return { place, ticks, tick: place };
}

function drawPlot(series, chosen, isLog, width) {
  const [left, right, top, bottom] = [58, width - 26, 14, Math.min(340, width * 0.8)];
  const all = series.flat();
  const extreme = (pick, value) => all.reduce((best, point) => pick(best, value(point)), value(all[0]));
  const x = axis(Math.max(1, extreme(Math.min, (p) => p.test.size)), Math.max(2, extreme(Math.max, (p) => p.test.size)), left, right, isLog, 4);
  const y = axis(Math.max(0.1, extreme(Math.min, (p) => p.ms)), 1.1 * extreme(Math.max, (p) => Math.max(p.ms, p.limit)), bottom, top, isLog, 10);
  const at = ({ test, ms }) => `${x.place(test.size).toFixed(1)} ${y.place(ms).toFixed(1)}`;
  const line = (points, kind) => linePieces(points, ({ test }) => Math.round(x.place(test.size) / 12))
    .map((piece) => svg("path", { class: kind, d: `M${piece.map(at).join("L")}` }));
  const label = (text, textX, textY, anchor, more = {}) => svg("text", { x: textX, y: textY, "text-anchor": anchor, ...more }, text);
  const labelStep = Math.ceil((x.ticks.length * 62) / (right - left));
  const mark = (point) => {
    const kind = point.verdict === "AC" ? "passed" : isStopped(point) ? "stopped" : "failed";
    return svg("path", { class: `point ${kind}`, d: `M${at(point)}${MARKS[kind]}` },
      svg("title", {}, `${point.test.id}: ${joined(VERDICTS[point.verdict][0], runTime(point), sizeText(point.test.size))}`));
  };
  const own = series[chosen];
  const marked = own.filter((point, index) => index % Math.ceil(own.length / MAX_MARKS) === 0 || point === point.row.slowest);
  const openNearest = ({ currentTarget, clientX, clientY }) => {
    const click = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM().inverse());
    const distance = ({ test, ms }) => Math.hypot(x.place(test.size) - click.x, y.place(ms) - click.y);
    const nearest = highest(marked, (point) => -distance(point));
    if (distance(nearest) <= REACH) openRow(nearest.row, nearest);
  };
  const height = bottom + 42;
  return svg("svg", { width, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Time against the size of the input", onclick: openNearest },
    x.ticks.map((size, index) => [
      svg("path", { class: "grid", d: `M${x.tick(size)} ${top}V${bottom}` }),
      index % labelStep === 0 && label(sizeText(size), x.tick(size), bottom + 17, "middle")]),
    y.ticks.map((ms) => [svg("path", { class: "grid", d: `M${left} ${y.tick(ms)}H${right}` }), label(timeText(ms), left - 6, y.tick(ms) + 4, "end")]),
    label("size of the input", (left + right) / 2, bottom + 36, "middle"),
    svg("g", { opacity: series.length > 20 ? 0.3 : 0.6 }, series.map((points, index) => index !== chosen && line(points, "other"))),
    [...new Set(own.map((point) => point.limit))].map((limit) => [
      svg("path", { class: "limit", d: `M${left} ${y.place(limit)}H${right}` }),
      label(`limit ${timeText(limit)}`, left + 6, y.place(limit) + 15, "start", { class: "limit" })]),
    line(own, "chosen"),
    marked.map(mark));
}

/** The plot and its controls. The solution with the slowest run is selected at first. */
function plotSection(problem, number) {
  const rows = problem.rows.filter((row) => pointsOf(row).length > 0);
  if (page.is_class) rows.sort(byName);
  const series = rows.map(pointsOf);
  if (series.every((points) => points.length < 2)) return null;
  const isOneOfSeveral = problem.rows.length > 1;
  const canvas = html("div");
  const draw = () => {
    const { name, slowest } = rows[choice.selectedIndex];
    canvas.replaceChildren(
      drawPlot(series, choice.selectedIndex, logarithmic.checked, Math.min(860, canvas.clientWidth || 860)),
      html("p", { class: "caption" }, `The slowest case${isOneOfSeveral ? ` of ${name}` : ""} is ${slowest.test.id}: ${runTime(slowest)}.`));
  };
  const choice = html("select", { oninput: draw }, rows.map(({ name }) => html("option", { value: name }, name)));
  choice.value = highest(rows, (row) => row.slowest.ms).name;
  const logarithmic = html("input", { type: "checkbox", checked: "", oninput: draw });
  addEventListener("resize", draw);
  queueMicrotask(draw);
  return html("div", { class: "plot" },
    html("h3", {}, "Time against input size"),
    html("div", { class: "controls" },
      isOneOfSeveral && html("label", {}, `Plot the ${NOUN} `, remembered(`plotted ${number}`, choice)),
      html("label", {}, remembered(`logarithmic ${number}`, logarithmic), " Logarithmic axes"),
      html("small", {}, "Choose a point to see its case.")),
    canvas,
    html("small", {}, `● accepted, ✕ failed, ▲ over a limit. Lines join only the runs that finished${isOneOfSeveral ? `; grey ones are the other ${NOUN}s` : ""}.`));
}
