// Plots time against the size of the input. On logarithmic axes, the slope of a line is the exponent of its growth.

/** A solution's runs as points, sorted by the size of the input. */
function pointsOf(problem, row) {
  const points = row.cells.flatMap((cell, at) => (cell?.runs ?? []).map(([position, verdict, ms]) => {
    const { name, size } = problem.suites[at].cases[position];
    return { name: `${problem.suites[at].name}/${name}`, size, ms, verdict, limit: cell.limit_ms };
  }));
  return points.filter(({ size, ms }) => size !== null && ms !== null).sort((a, b) => a.size - b.size);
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
  const x = axis(Math.max(1, extreme(Math.min, (p) => p.size)), Math.max(2, extreme(Math.max, (p) => p.size)), left, right, isLog, 4);
  const y = axis(Math.max(0.1, extreme(Math.min, (p) => p.ms)), 1.1 * extreme(Math.max, (p) => Math.max(p.ms, p.limit)), bottom, top, isLog, 10);
  const at = ({ size, ms }) => `${x.place(size).toFixed(1)} ${y.place(ms).toFixed(1)}`;
  const line = (points, kind) => {
    // Among runs whose inputs have about the same size, the line passes through the slowest.
    const slowest = new Map();
    for (const point of points) {
      const column = Math.round(x.place(point.size) / 12);
      if (!(slowest.get(column)?.ms > point.ms)) slowest.set(column, point);
    }
    return points.length > 0 && svg("path", { class: kind, d: `M${[...slowest.values()].map(at).join("L")}` });
  };
  const label = (text, textX, textY, anchor, more = {}) => svg("text", { x: textX, y: textY, "text-anchor": anchor, ...more }, text);
  const labelStep = Math.ceil((x.ticks.length * 62) / (right - left));
  const mark = (point) => svg("path", {
    class: point.verdict === "AC" ? "passed" : "failed",
    d: `M${at(point)}${point.verdict === "AC" ? "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0" : "m-4 -4l8 8m0 -8l-8 8"}`,
  }, svg("title", {}, `${point.name}: ${point.verdict}, ${timeText(point.ms)}, ${sizeText(point.size)}`));
  const guide = (name, power) => {
    const rise = (power * (y.tick(y.ticks[0]) - y.tick(y.ticks[1])) * Math.log10(4)) / (x.tick(x.ticks[1]) - x.tick(x.ticks[0]));
    const run = Math.min((right - left) / 5, ((bottom - top) * power) / 8 / rise);
    const [startX, startY] = [left + 12, top + (bottom - top) * 0.62];
    return [svg("path", { class: "guide", d: `M${startX} ${startY}l${run} ${-run * rise}` }), label(name, startX + run + 4, startY - run * rise + 4, "start")];
  };
  const own = series[chosen];
  return svg("svg", { width, height: bottom + 42, role: "img", "aria-label": "Time against the size of the input" },
    x.ticks.map((size, index) => [
      svg("path", { class: "grid", d: `M${x.tick(size)} ${top}V${bottom}` }),
      index % labelStep === 0 && label(sizeText(size), x.tick(size), bottom + 17, "middle")]),
    y.ticks.map((ms) => [svg("path", { class: "grid", d: `M${left} ${y.tick(ms)}H${right}` }), label(timeText(ms), left - 6, y.tick(ms) + 4, "end")]),
    label("size of the input", (left + right) / 2, bottom + 36, "middle"),
    isLog && [guide("linear", 1), guide("quadratic", 2)],
    svg("g", { opacity: series.length > 20 ? 0.3 : 0.6 }, series.map((points, index) => index !== chosen && line(points, "other"))),
    [...new Set(own.map((point) => point.limit))].map((limit) => [
      svg("path", { class: "limit", d: `M${left} ${y.place(limit)}H${right}` }),
      label(`limit ${timeText(limit)}`, left + 6, y.place(limit) + 15, "start", { class: "limit" })]),
    line(own, "chosen"),
    own.filter((point, index) => index % Math.ceil(own.length / 2000) === 0).map(mark));
}

/** The plot and its controls. The solution whose time grows most is selected at first. */
function plotSection(problem) {
  const series = problem.rows.map((row) => pointsOf(problem, row));
  if (series.every((points) => points.length < 2)) return null;
  const growth = series.map((points) => (points.length < 2 ? -Infinity : points.reduce((most, { ms }) => Math.max(most, ms), 0) - points[0].ms));
  const canvas = html("div");
  const draw = () => canvas.replaceChildren(drawPlot(series, +choice.value, logarithmic.checked, Math.min(860, canvas.clientWidth || 860)));
  const choice = html("select", { onchange: draw },
    problem.rows.map((row, index) => series[index].length > 0 && html("option", { value: index }, row.name)));
  choice.value = growth.indexOf(growth.reduce((a, b) => Math.max(a, b)));
  const logarithmic = html("input", { type: "checkbox", checked: "", onchange: draw });
  addEventListener("resize", draw);
  queueMicrotask(draw);
  return html("div", { class: "plot" },
    html("h3", {}, "Time against input size"),
    html("div", { class: "controls" },
      problem.rows.length > 1 && html("label", {}, "Solution ", choice),
      html("label", {}, logarithmic, " Logarithmic axes"),
      html("small", {}, `● accepted, ✕ failed${problem.rows.length > 1 ? "; grey lines are the other solutions" : ""}`)),
    canvas);
}

