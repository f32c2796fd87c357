// Draws the views of the path, for the stretch of time in view, and the character in each.
/* global data, runs, byId, shape, clamp, toPixel, rangeOf, ticksOf, tickText, roundStep */
/* exported pathViews, drawPaths, markPaths, timeOnPath */

const ARROW_LENGTH = 56; // for full tilt, or the highest speed
const MOST_MARKS = 120;
// In pixels, as in path_views.cpp.
const LEAST_TILE = 6;
const LEAST_RISE = 30;
const MAP_LEFT = 46;
const MAP_LABEL_ROOM = 20;

const inView = (view, time) => time >= view.from && time <= view.to;

// Each is a `map`, which gets its scales `x` and `y` when it is drawn. From above, it needs room for the arrows.
const pathViews = data.views.map((map) => {
  const isAbove = map.id === "path";
  return { ...map, svg: byId(map.id), isAbove, isJump: map.id === "jump", inset: isAbove ? 40 : 16, marks: [] };
});

const runsOn = (map) => map.runs.map((index) => runs[index]).filter((run) => run.shown);
const pathOn = (map, run) => (map.isJump ? run.jump : run.outline.path);
// A jump is shown whole, whatever the zoom.
const timesOn = (map, run, view) => (map.isJump ? { from: run.jump.time[0], to: run.jump.time.at(-1) } : view);
// Jumps all count from their take-off, so that they lie on each other.
const valueOn = (map, run, series, column, i) => series[column][i] - (map.isJump ? run.jump[column][0] : 0);
const placeOn = (map, run, series, i) => [
  toPixel(map.x, valueOn(map, run, series, map.across, i)),
  toPixel(map.y, valueOn(map, run, series, map.up, i)),
];

function extentOf(map, column, view, shown) {
  let [low, high] = [Infinity, -Infinity];
  for (const run of shown) {
    const path = pathOn(map, run);
    for (let [i, last] = rangeOf(path, timesOn(map, run, view)); i <= last; ++i) {
      const value = valueOn(map, run, path, column, i);
      [low, high] = [Math.min(low, value), Math.max(high, value)];
    }
  }
  if (column === map.up) high += map.headroom;
  const size = Math.max(high - low, data.inTiles ? 2 : 0.25, Math.abs(high) * 1e-5);
  return { middle: (low + high) / 2, size, covered: high - low };
}

// `rise` is in pixels, for a path that fills the width. A side view with jumps too low to see is stretched upward.
function proportionsOf(map, view, width, shown) {
  const [across, up] = [map.across, map.up].map((column) => extentOf(map, column, view, shown));
  const rise = (up.covered * (width - MAP_LEFT - 2 * map.inset)) / across.size;
  const stretch = map.id === "side" && up.covered > 0.01 && rise < LEAST_RISE ? roundStep(LEAST_RISE / rise) : 1;
  return { across, up, stretch, rise: rise * stretch };
}

function fitMap(map, view, right, bottom) {
  const { across, up, stretch } = proportionsOf(map, view, right, runsOn(map));
  const margin = 2 * map.inset;
  const perPixel = Math.max(across.size / (right - MAP_LEFT - margin), (up.size * stretch) / (bottom - margin));
  const around = ({ middle }, size) => [middle - size / 2, middle + size / 2];
  map.x = [...around(across, perPixel * (right - MAP_LEFT)), MAP_LEFT, right];
  map.y = [...around(up, (perPixel * bottom) / stretch), bottom, 0];
  map.svg.parentElement.querySelector("output").textContent = stretch > 1 ? `heights ×${stretch}` : "to scale";
}

function drawMapGrid(map) {
  const [{ svg }, [, , left, right], [low, high, bottom]] = [map, map.x, map.y];
  const whole = (step) => (data.inTiles ? Math.max(step, 1) : step);
  const stepAcross = whole(ticksOf(map.x).step);
  const across = ticksOf(map.x, stepAcross).ticks;
  const up = ticksOf(map.y, map.isAbove ? stepAcross : whole(roundStep((22 * (high - low)) / bottom))).ticks;
  const lines = (style, xs, ys) => {
    const upright = xs.map((x) => `M${toPixel(map.x, x)} 0V${bottom}`);
    const level = ys.map((y) => `M${left} ${toPixel(map.y, y)}H${right}`);
    shape(svg, "path", style, { d: [...upright, ...level].join("") });
  };
  if (data.inTiles && toPixel(map.x, 1) - toPixel(map.x, 0) >= LEAST_TILE) {
    lines("grid tiles", ticksOf(map.x, 1).ticks, ticksOf(map.y, 1).ticks);
  }
  lines("grid", across, up);
  if (!map.isAbove && up.includes(0)) lines("axis", [], [0]);
  for (const tick of across) {
    const [x, label] = [toPixel(map.x, tick), tickText(tick)];
    if (x + 3.5 * label.length < right) shape(svg, "text", "small middle", { x, y: bottom + 15 }, label);
  }
  for (const tick of up) {
    const x = Math.max(left - 6, 7 * tickText(tick).length);
    shape(svg, "text", "small end", { x, y: clamp(toPixel(map.y, tick) + 4, 11, bottom) }, tickText(tick));
  }
  shape(svg, "rect", "axis", { x: left, y: 0.5, width: right - left, height: bottom });
}

// Where the runs differ in their ground, each has it outlined in its colour.
function drawGrounds(map) {
  const shown = runsOn(map);
  if (new Set(shown.map((run) => String(run.ground))).size === 1) drawSolids(map, shown[0].ground, "solid");
  else for (const run of shown) drawSolids(map, run.ground, `solid own s${run.index}`);
}

// Each is cut to the map, at the places where it crosses the top and the bottom too.
function drawSolids(map, solids, style) {
  const [[left, right], [low, high]] = [map.x, map.y];
  for (const [begins, ends, intercept, gradient, hangs] of solids) {
    const [from, to] = [Math.max(begins, left), Math.min(ends, right)];
    if (from >= to) continue;
    const crossings = gradient === 0 ? [] : [low, high].map((edge) => clamp((edge - intercept) / gradient, from, to));
    const surface = [from, to, ...crossings].sort((a, b) => a - b).map((x) => [x, intercept + gradient * x]);
    const corners = [[from, hangs ? high : low], ...surface, [to, hangs ? high : low]];
    const points = corners.map(([x, y]) => [toPixel(map.x, x), toPixel(map.y, clamp(y, low, high))]);
    shape(map.svg, "path", style, { d: `M${points.join("L")}` });
  }
}

function drawTrail(map, run, view) {
  const [{ svg }, path] = [map, pathOn(map, run)];
  const [first, last] = rangeOf(path, timesOn(map, run, view));
  const points = [placeOn(map, run, path, first)];
  const facings = [];
  for (let i = first, travelled = 0; i <= last; ++i) {
    const [[x, y], [lastX, lastY]] = [placeOn(map, run, path, i), points.at(-1)];
    const length = Math.hypot(x - lastX, y - lastY);
    if (length < 1 && i < last) continue;
    points.push([x, y]);
    travelled += length;
    if (travelled > 56 * (facings.length + 1)) facings.push([x, y, i]);
  }
  shape(svg, "path", `trail line ${run.style}${points.length > 1500 ? " dense" : ""}`, { d: `M${points.join("L")}` });
  if (map.isJump) return;
  for (const [x, y, i] of map.isAbove && run.whole && run.has("facing") && facings.length <= 60 ? facings : []) {
    const transform = `translate(${x} ${y}) rotate(${path.facing[i]})`;
    shape(svg, "path", `f${run.index}`, { d: "M0-6 4 4 0 1.5-4 4z", transform });
  }
  const [[cx, cy], [x, y]] = [points[0], points.at(-1)];
  if (first === 0) shape(svg, "circle", "start", { cx, cy, r: 7.5 });
  if (last === path.time.length - 1) shape(svg, "rect", `f${run.index}`, { x: x - 5, y: y - 5, width: 10, height: 10 });
}

function drawMarks(map, run, view) {
  const { time, state, reason } = run.frames;
  const changes = run.changes.filter((i) => inView(view, time[i]));
  for (const i of changes.length <= MOST_MARKS ? changes : []) {
    const [cx, cy] = placeOn(map, run, run.frames, i);
    const { name, colour } = run.states[state[i]];
    const mark = shape(map.svg, "circle", `mark s${run.index} in-${colour}`, { cx, cy, r: map.isAbove ? 4.2 : 3.2 });
    shape(mark, "title", "", {}, `${time[i]} s: ${name}${run.hasReasons ? `, ${data.reasons[reason[i]][0]}` : ""}`);
    map.marks.push({ x: cx, y: cy, time: time[i] });
  }
}

// A view from the side is as tall as the whole of every run needs, so that a zoom moves nothing on the page.
function heightFromSide(map, width) {
  const { rise } = proportionsOf(map, data, width, map.runs.map((index) => runs[index]));
  return clamp(rise + 2 * map.inset, 100, pathViews[0].isAbove ? 150 : 280) + MAP_LABEL_ROOM;
}

function drawPaths(view) {
  const width = Math.max(byId("map").clientWidth, 200);
  const headingRoom = 26;
  // A short window must hold them beside the readout, so the view from above takes the room that is left.
  let room = innerHeight - byId("cursor").offsetHeight - 110;
  for (const map of [...pathViews].reverse()) {
    const height = map.isAbove ? clamp(room, 190, width) : heightFromSide(map, width);
    room -= height + headingRoom;
    map.svg.replaceChildren();
    map.svg.setAttribute("height", height);
    map.marks = [];
    if (runsOn(map).length === 0) continue;
    fitMap(map, view, width - 1, height - MAP_LABEL_ROOM);
    if (map.showsGround) drawGrounds(map);
    drawMapGrid(map);
    for (const run of runsOn(map)) drawTrail(map, run, view);
    for (const run of map.isJump ? [] : runsOn(map)) drawMarks(map, run, view);
    map.cursor = shape(map.svg, "g", "");
  }
}

function drawArrows(at, run, i) {
  const { frames } = run;
  const fastest = Math.max(...runs.map((one) => one.fastest)) || 1;
  const arrow = (style, degrees, share, head) => {
    const length = ARROW_LENGTH * Math.min(Math.abs(share), 1);
    if (length < 2) return;
    const d = `M0 0V${-length}m${-head} ${head + 2}l${head} ${-head - 2}l${head} ${head + 2}`;
    shape(at, "path", `arrow ${style}`, { d, transform: `rotate(${degrees + (share < 0 ? 180 : 0)})` });
  };
  const pointed = (Math.atan2(frames.move_x[i], frames.move_y[i]) * 180) / Math.PI + frames.camera_yaw[i];
  arrow("stick", pointed, Math.hypot(frames.move_x[i], frames.move_y[i]), 6);
  arrow("forward", run.has("dir_x") ? frames.forwardHeading[i] : pointed, frames.forward_speed[i] / fastest, 4);
  if (run.has("turning_x")) arrow("turning", frames.turningHeading[i], frames.turning_speed[i] / fastest, 4);
}

// `indices` holds the frame of each run, or null.
function markPaths(indices) {
  for (const map of pathViews) {
    map.cursor?.replaceChildren();
    for (const run of runsOn(map)) {
      const [{ frames }, i] = [run, indices[run.index]];
      if (i === null || (map.isJump && !inView(timesOn(map, run), frames.time[i]))) continue;
      const at = shape(map.cursor, "g", "", { transform: `translate(${placeOn(map, run, frames, i)})` });
      if (map.isAbove) drawArrows(at, run, i);
      const pointer = { d: "M0-9 6 6 0 3-6 6z", transform: `rotate(${frames.facing[i]})` };
      const dot = { d: "M-5 0a5 5 0 1 0 0-.1" };
      shape(at, "path", `cursor marker f${run.index}`, map.isAbove && run.has("facing") ? pointer : dot);
    }
  }
}

// Of the mark at that place, or else of the nearest frame; null if neither is near. Marks that lie on each other, as
// those of a jump on the spot do, take turns.
function timeOnPath(map, { x, y, isTouch }, view, now) {
  const away = (mark) => Math.hypot(mark.x - x, mark.y - y);
  const closest = Math.min(...map.marks.map(away));
  if (closest < (isTouch ? 18 : 8)) {
    const times = map.marks.filter((mark) => away(mark) < closest + 0.5).map((mark) => mark.time);
    times.sort((a, b) => a - b);
    return times.find((time) => times.includes(now) && time > now) ?? times[0];
  }
  let best = { distance: 24, time: null };
  for (const run of runsOn(map)) {
    const [{ frames }, times] = [run, timesOn(map, run, view)];
    for (let [i, last] = rangeOf(frames, times); i <= last; ++i) {
      const [across, down] = placeOn(map, run, frames, i);
      const distance = away({ x: across, y: down });
      if (distance < best.distance && inView(times, frames.time[i])) best = { distance, time: frames.time[i] };
    }
  }
  return best.time;
}
