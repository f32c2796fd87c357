// Draws the panels that share the time axis, at the width of the window and for the stretch of time in view.
/* global data, runs, element, byId, shape, clamp, toPixel, rangeOf, ticksOf, tickText, roundStep */
/* exported drawTimePanels */

const LEFT_ROOM = 52;
const tenths = (pixel) => Math.round(pixel * 10) / 10;

// Through the lowest and the highest value in each column of pixels, so that no spike is lost. With `holds`, a value
// lasts for the whole of its frame.
function lineThrough(series, column, view, y, holds) {
  const [first, last] = rangeOf(series, view);
  const [{ time }, values] = [series, series[column]];
  const columnOf = (i) => Math.floor(toPixel(view.x, time[i]));
  let path = holds && first === 0 ? `M${tenths(toPixel(view.x, holds.from))} ${tenths(toPixel(y, values[0]))}` : "";
  let inGap = path === "";
  for (let i = first; i <= last; ) {
    let [low, high] = [i, i];
    for (const pixel = columnOf(i); i <= last && columnOf(i) === pixel; ++i) {
      if (values[i] < values[low] || isNaN(values[low])) low = i;
      if (values[i] > values[high] || isNaN(values[high])) high = i;
    }
    for (const at of [...new Set([low, high, i - 1])].sort((a, b) => a - b)) {
      const [across, up] = [tenths(toPixel(view.x, time[at])), tenths(toPixel(y, values[at]))];
      if (!isNaN(up)) path += inGap ? `M${across} ${up}h0` : holds ? `V${up}H${across}` : `L${across} ${up}`;
      inGap = isNaN(up);
    }
  }
  return path;
}

// The [left, right] of the spans in view. Each is wide enough to be seen, and those that touch are joined.
function bandsOf(spans, view) {
  const bands = [];
  for (const [from, to] of spans) {
    if (to < view.from || from > view.to) continue;
    const left = toPixel(view.x, Math.max(from, view.from));
    const right = Math.max(toPixel(view.x, Math.min(to, view.to)), left + 0.8);
    if (left <= bands.at(-1)?.[1]) bands.at(-1)[1] = right;
    else bands.push([left, right]);
  }
  return bands;
}

function drawBands(svg, bands, style, top, height) {
  const boxes = bands.map(([left, right]) => `M${tenths(left)} ${top}H${tenths(right)}v${height}H${tenths(left)}z`);
  if (bands.length > 0) shape(svg, "path", style, { d: boxes.join("") });
}

// The widest first, so that none hides a narrower one. If they overlap much, each needs a lane of its own.
function statesInView(run, view) {
  const states = Object.entries(run.outline.states).map(([state, spans]) => {
    const bands = bandsOf(spans, view);
    return { ...run.states[state], bands, width: bands.reduce((sum, [left, right]) => sum + right - left, 0) };
  });
  const covered = toPixel(view.x, Math.min(run.to, view.to)) - toPixel(view.x, Math.max(run.from, view.from));
  const inLanes = states.reduce((sum, state) => sum + state.width, 0) > 1.1 * covered + 2;
  return { inLanes, states: states.filter((state) => state.width > 0).sort((a, b) => b.width - a.width) };
}

function drawStrips(svg, view, key) {
  const named = new Map();
  let top = 0;
  for (const run of runs.filter((one) => one.shown && one.has("state"))) {
    const height = run.frames.time.length > 2000 ? 30 : 18;
    const { inLanes, states } = statesInView(run, view);
    const lane = inLanes ? height / states.length : height;
    states.forEach(({ name, colour, bands }, i) => {
      drawBands(svg, bands, `in-${colour}`, top + (inLanes ? i * lane : 0), lane);
      for (const [left, right] of inLanes ? [] : bands.filter(([l, r]) => r - l > 7.5 * name.length + 4)) {
        shape(svg, "text", `small middle on-${colour}`, { x: (left + right) / 2, y: top + height / 2 + 4 }, name);
      }
    });
    if (runs.length > 1) shape(svg, "path", `line sample ${run.style}`, { d: `M14 ${top + height / 2}h30` });
    for (const { name, colour } of Object.values(run.states)) named.set(name, colour);
    top += height + 3;
  }
  for (const [name, colour] of named) shape(key(name), "path", `in-${colour}`, { d: "M2 0h10v10H2z" });
  return top;
}

function drawButtons(svg, run, view, top) {
  run.outline.buttons.forEach((spans, bit) => {
    if (spans.length === 0) return;
    drawBands(svg, [view.x.slice(2)], "lane", top + 6, 8);
    drawBands(svg, bandsOf(spans, view), "held", top + 6, 8);
    shape(svg, "text", "small end", { x: LEFT_ROOM - 7, y: top + 14 }, data.buttons[bit]);
    top += 13;
  });
  return top;
}

// Labelled to the right of the panel if there is room, or else in its heading. The dots of a line take the colours of
// its runs in turn.
function drawTopSpeeds(svg, panel, view, key) {
  const [[, , left, right], [low, high, height]] = [view.x, panel.scale];
  const ofShown = (top) => ({ ...top, runs: top.runs.filter((run) => runs[run].shown) });
  const tops = panel.tops.map(ofShown).filter((top) => top.runs.length > 0);
  const labelsFit = view.width - right > 60 && tops.length <= 8;
  const dotted = (parent, top, d) => top.runs.forEach((run, turn) => {
    const dashes = { "stroke-dasharray": `2 ${5 * top.runs.length - 2}`, "stroke-dashoffset": 5 * turn };
    shape(parent, "path", `limit s${run}`, { d, ...dashes });
  });
  for (const top of labelsFit ? [] : tops) dotted(key(top.label, Math.max(16, 5 * top.runs.length)), top, "M0 5h40");
  let labelY = -Infinity;
  tops.filter(({ value }) => value >= low && value <= high * (1 + 1e-6)).forEach((top, i, drawn) => {
    const y = toPixel(panel.scale, top.value);
    labelY = Math.max(Math.min(y, height - 13 * (drawn.length - 1 - i)), labelY + 13);
    dotted(svg, top, `M${left} ${y}H${right}${labelsFit ? `L${right + 7} ${labelY}` : ""}`);
    if (labelsFit) shape(svg, "text", "small top", { x: right + 9, y: labelY + 4 }, top.label);
  });
}

// The panel with a scale that fits what is in view. It stops at a fiftieth of its whole scale, or rounding errors
// would fill it.
function fittedTo(view, panel, height) {
  let [low, high] = [Infinity, -Infinity];
  for (const { run, column } of panel.lines.filter((line) => runs[line.run].shown)) {
    const series = runs[run].outline.line(column);
    for (let [i, last] = rangeOf(series, view); i <= last; ++i) {
      const value = series[column][i];
      if (!isNaN(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
    }
  }
  if (low > high) [low, high] = panel.scale ?? [0, 1];
  const least = Math.max(panel.scale ? (panel.scale[1] - panel.scale[0]) / 50 : 0, Math.abs(high) * 1e-4);
  const size = Math.max(high - low, least) || 1;
  const spare = Math.min((size - (high - low)) / 2, low < 0 ? Infinity : low);
  const step = roundStep(size / (height / 19 - 1.5));
  const ends = [Math.floor((low - spare) / step + 1e-4), Math.ceil((low - spare + size) / step - 1e-4)];
  const scale = [...ends.map((count) => count * step), height, 0];
  return { ...panel, scale, ticks: ticksOf(scale, step).ticks.map((tick) => [toPixel(scale, tick), tickText(tick)]) };
}

function drawLine(svg, { run: index, column, style }, isInput, y, view) {
  const run = runs[index];
  const series = run.outline.line(column);
  const [first, last] = rangeOf(series, view);
  const spacing = (view.x[3] - view.x[2]) / (last - first + 1);
  const look = isInput ? style : `line ${run.style}${spacing < 0.4 ? " dense" : ""}`;
  shape(svg, "path", look, { d: lineThrough(series, column, view, y, isInput && run.whole && run) });
  for (let i = first; i <= last && spacing > 7 && run.whole && !isInput; ++i) {
    const [cx, cy] = [toPixel(view.x, series.time[i]), toPixel(y, series[column][i])];
    if (!isNaN(cy)) shape(svg, "circle", `frame f${index}`, { cx, cy, r: 2.6 });
  }
}

// Adds to `dots` the marks that the cursor moves along the lines.
function drawQuantity(svg, panel, view, ticks, key, dots) {
  const [[, , left, right], [, , height]] = [view.x, panel.scale];
  const tint = panel.tinted && statesInView(runs[0], view);
  for (const { colour, bands } of tint && !tint.inLanes ? tint.states : []) {
    drawBands(svg, bands, `tint in-${colour}`, 0, height);
  }
  shape(svg, "path", "grid", { d: ticks.map((tick) => `M${toPixel(view.x, tick)} 0V${height}`).join("") });
  for (const [y, label] of panel.ticks) {
    shape(svg, "path", label === "0" ? "axis" : "grid", { d: `M${left} ${y}H${right}` });
    shape(svg, "text", "small end", { x: Math.max(left - 7, 7 * label.length), y: y + 4 }, label);
  }
  // An inner svg element cuts off what reaches beyond the view.
  const box = { x: left - 3, y: -6, width: right - left + 6, height: height + 12 };
  const inside = shape(svg, "svg", "", { ...box, viewBox: Object.values(box).join(" ") });
  const isInput = "inputsOf" in panel;
  for (const line of panel.lines.filter((one) => isInput || runs[one.run].shown)) {
    drawLine(inside, line, isInput, panel.scale, view);
    if (line.label) shape(key(line.label), "path", line.style, { d: "M1 5h11" });
    if (isInput) continue;
    dots.push({ ...line, y: panel.scale, dot: shape(svg, "circle", `cursor f${line.run}`, { r: 4.5 }) });
  }
  drawTopSpeeds(svg, panel, view, key);
  return "buttonsOf" in panel ? drawButtons(svg, runs[panel.buttonsOf], view, height + 6) : height;
}

function drawRuler(view, ticks, width) {
  const svg = byId("ruler");
  svg.replaceChildren();
  shape(svg, "text", "small", { x: 0, y: 15 }, "time (s)");
  shape(svg, "path", "axis", { d: ticks.map((tick) => `M${toPixel(view.x, tick)} 20v6`).join("") });
  for (const tick of ticks) {
    const half = 3.5 * tickText(tick).length;
    const x = toPixel(view.x, tick);
    const fitted = clamp(x, LEFT_ROOM - 5 + half, width - half);
    if (Math.abs(fitted - x) < 9) shape(svg, "text", "small middle", { x: fitted, y: 15 }, tickText(tick));
  }
}

// Gives the view its `width` and its scale `x`, and returns the cursor's dots. `added` are the columns that the reader
// has given a panel.
function drawTimePanels(view, added) {
  const width = (view.width = Math.max(byId("panels").clientWidth, 200));
  const longest = Math.max(0, ...data.panels[0].tops.map((top) => top.label.length));
  view.x = [view.from, view.to, LEFT_ROOM, width - 14 - (width > 520 && longest > 0 ? Math.max(7 * longest, 50) : 0)];
  const { ticks } = ticksOf(view.x);
  const dots = [];
  drawRuler(view, ticks, width);
  const own = added.map(({ column, name, unit }) => {
    const lines = runs.filter((run) => run.has(column)).map((run) => ({ run: run.index, column }));
    return fittedTo(view, { title: name, unit, lines, tops: [] }, 80);
  });
  const usual = data.panels.filter((panel) => panel.inputsOf?.some((run) => runs[run].shown) ?? true);
  const follows = (panel) => view.isZoomed && panel.scale && !panel.inputsOf;
  const zoomed = (panel) => (follows(panel) ? fittedTo(view, panel, panel.scale[2]) : panel);
  const parts = [...own, ...usual.map(zoomed)].map((panel) => {
    const heading = element("h4", {}, panel.title, element("span", { className: "aside" }, panel.unit));
    const part = element("div", {}, heading);
    const svg = shape(part, "svg", "figure", { width, role: "img", "aria-label": panel.title });
    // Returns the element in which to draw its sample.
    const key = (words, sampleWidth = 16) => {
      const entry = heading.appendChild(element("span", { className: "aside" }));
      const sample = shape(entry, "svg", "", { width: sampleWidth, height: 10 });
      entry.append(words);
      return sample;
    };
    const bottom = panel.scale ? drawQuantity(svg, panel, view, ticks, key, dots) : drawStrips(svg, view, key) - 6;
    svg.setAttribute("height", bottom + 14);
    svg.setAttribute("viewBox", `0 -7 ${width} ${bottom + 14}`);
    return part;
  });
  byId("drawn").replaceChildren(...parts);
  return dots;
}
