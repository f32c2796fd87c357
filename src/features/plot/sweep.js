// The cursor of a sweep: one cell, marked in every panel, with its values.
/* global address, element, data, byId, clamp, toPixel, toValue, nearest, unpackFloats, numberText, EXACT_WIDTH,
   shape, onGestures, onKeys, followChoices */

const sweeps = data.sweeps.map(({ axes, metrics }, index) => ({
  index,
  axes: axes.map((axis) => ({ ...axis, numbers: axis.values.map(([number]) => number) })),
  metrics: metrics.map((metric) => ({ ...metric, cells: unpackFloats(metric.cells) })),
}));
const isMap = sweeps[0].axes.length === 2;
// Along each axis, the cursor stops at every value of any sweep.
const stops = sweeps[0].axes.map((_, i) =>
  [...new Set(sweeps.flatMap((sweep) => sweep.axes[i].numbers))].sort((a, b) => a - b),
);
const cursor = { at: stops.map(() => 0), pinned: false, shown: sweeps };
const panels = [...document.querySelectorAll("#tiles .figure")].map((svg, i) => ({
  ...data.panels[i],
  svg,
  mark: shape(svg, "g", "live sight"),
}));

const indicesIn = (sweep) => sweep.axes.map((axis, i) => nearest(axis.numbers, stops[i][cursor.at[i]]));

function valueText(sweep, name) {
  const { cells, unit } = sweep.metrics.find((metric) => metric.name === name);
  const [across, up = 0] = indicesIn(sweep);
  const value = cells[across + up * sweep.axes[0].values.length];
  if (!isFinite(value)) return isNaN(value) ? "never" : "no row";
  return `${numberText(value, clamp(3 - Math.floor(Math.log10(Math.abs(value))), 0, 5))} ${unit}`.trim();
}

function markPanel({ mark, metric, x, box: [left, top, right, bottom] }) {
  mark.replaceChildren();
  const [width, height] = [(right - left) / stops[0].length, isMap ? (bottom - top) / stops[1].length : 0];
  const across = isMap ? left + (cursor.at[0] + 0.5) * width : toPixel(x, stops[0][cursor.at[0]]);
  const down = isMap ? bottom - (cursor.at[1] + 0.5) * height : top;
  if (isMap) {
    const cell = { x: across - width / 2, y: down - height / 2, width, height };
    for (const style of ["ring", "ring inner"]) shape(mark, "rect", style, cell);
  } else {
    shape(mark, "path", "hairline", { d: `M${across} ${top}V${bottom}` });
  }
  if (!cursor.moved) return;
  const isLeft = across > (left + right) / 2;
  const beside = across + (isLeft ? -1 : 1) * ((isMap ? Math.min(width / 2, 30) : 0) + 6);
  cursor.shown.forEach((sweep, line) => {
    const style = `tip halo plain ${isLeft ? "end" : ""} ${sweeps.length > 1 ? `f${sweep.index}` : ""}`;
    shape(mark, "text", style, { x: beside, y: Math.max(down - 4, top + 13) + 15 * line }, valueText(sweep, metric));
  });
}

// Each value has the room of its widest, so that nothing moves from cell to cell.
function readingOf(sweep) {
  const pair = (name, value, width) => {
    const style = `width: ${name.length + 1 + width}ch`;
    return element("span", { style }, element("span", { className: "aside" }, name), ` ${value}`);
  };
  const place = indicesIn(sweep).map((index, i) => {
    const { name, binned, values } = sweep.axes[i];
    const texts = values.map(([, text]) => (binned ? "near " : "") + text);
    return element("b", {}, pair(name, texts[index], Math.max(...texts.map((text) => text.length))));
  });
  const digits = byId("exact").checked ? EXACT_WIDTH : 7;
  const values = sweep.metrics.map(({ name, unit }) => pair(name, valueText(sweep, name), digits + unit.length));
  const label = document.querySelectorAll("#legend .run")[sweep.index]?.cloneNode(true) ?? "";
  return element("p", {}, label, ...place, ...values);
}

function showCursor() {
  panels.forEach(markPanel);
  byId("reading").replaceChildren(...cursor.shown.map(readingOf));
  byId("pin").setAttribute("aria-pressed", cursor.pinned);
}

function moveCursor(at) {
  cursor.at = stops.map((values, i) => clamp(at[i], 0, values.length - 1));
  cursor.moved = true;
  showCursor();
}

function pin(at, canWait, pinned = true) {
  cursor.pinned = pinned;
  moveCursor(at);
  const [x, y = null] = stops.map((values, i) => (pinned ? +values[cursor.at[i]].toPrecision(8) : null));
  address.set({ x, y }, canWait);
}

for (const { svg, x, box: [left, top, right, bottom] } of panels) {
  const cellAt = (at) => {
    const shrink = svg.viewBox.baseVal.width / svg.getBoundingClientRect().width;
    if (!isMap) return [nearest(stops[0], toValue(x, at.x * shrink))];
    const across = toValue([0, stops[0].length, left, right], at.x * shrink);
    return [across, toValue([0, stops[1].length, bottom, top], at.y * shrink)].map(Math.floor);
  };
  onGestures(svg, {
    hover: (at) => cursor.pinned || moveCursor(cellAt(at)),
    tap: (at) => pin(cellAt(at)),
    drag: (at) => pin(cellAt(at), true),
    drop: (at) => pin(cellAt(at)),
  });
}

const step = (across, up) => (repeats) => pin([cursor.at[0] + across, cursor.at[1] + up], repeats);
onKeys({
  ArrowLeft: step(-1, 0),
  ArrowRight: step(1, 0),
  ...(isMap && { ArrowDown: step(0, -1), ArrowUp: step(0, 1) }),
  Escape: () => pin(cursor.at, false, false),
});
for (const key of ["ArrowDown", "ArrowUp"]) document.querySelector(`[data-key=${key}]`).hidden = !isMap;
byId("pin").addEventListener("click", () => pin(cursor.at, false, !cursor.pinned));

address.follow(() => {
  cursor.moved = cursor.pinned = address.number("x") !== null;
  cursor.at = stops.map((values, i) => nearest(values, address.number("xy"[i]) ?? -Infinity));
});
followChoices((isShown) => {
  cursor.shown = sweeps.filter(({ index }) => isShown(index));
  for (const { index } of sweeps) {
    for (const drawn of byId("tiles").querySelectorAll(`.s${index}, .f${index}`)) {
      drawn.style.display = isShown(index) ? "" : "none";
    }
  }
  showCursor();
});
