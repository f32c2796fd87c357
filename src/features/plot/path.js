// Draws the path from above, for the stretch of time in view, and the character on it.
/* global data, runs, byId, shape, clamp, toPixel, rangeOf, ticksOf, tickText */
/* exported drawPath, markPath, timeOnPath */

const ARROW_LENGTH = 56; // for full tilt, or the highest speed
const MOST_MARKS = 120;
const mapped = () => runs.filter((run) => run.shown && run.has("pos_x") && run.has("pos_z"));
const inView = (view, time) => time >= view.from && time <= view.to;
const pathMap = { marks: [] };
const placeOf = (series, i) => [toPixel(pathMap.x, series.pos_x[i]), toPixel(pathMap.z, series.pos_z[i])];

// To scale, with room around the path for the arrows.
function fitMap(view, left, right, bottom) {
  const [x, z] = ["pos_x", "pos_z"].map((column) => {
    let [low, high] = [Infinity, -Infinity];
    for (const { path } of mapped().map((run) => run.outline)) {
      for (let [i, last] = rangeOf(path, view); i <= last; ++i) {
        [low, high] = [Math.min(low, path[column][i]), Math.max(high, path[column][i])];
      }
    }
    return { middle: (low + high) / 2, size: Math.max(high - low, 0.25, Math.abs(high) * 1e-5) };
  });
  const perPixel = Math.max(x.size / (right - left - 80), z.size / (bottom - 80));
  const around = ({ middle }, pixels) => [middle - (perPixel * pixels) / 2, middle + (perPixel * pixels) / 2];
  pathMap.x = [...around(x, right - left), left, right];
  pathMap.z = [...around(z, bottom), bottom, 0];
}

function drawMapGrid(svg) {
  const [[, , left, right], [, , bottom]] = [pathMap.x, pathMap.z];
  const { step, ticks } = ticksOf(pathMap.x);
  for (const tick of ticks) {
    const [x, label] = [toPixel(pathMap.x, tick), tickText(tick)];
    shape(svg, "path", "grid", { d: `M${x} 0V${bottom}` });
    if (x + 3.5 * label.length < right) shape(svg, "text", "small middle", { x, y: bottom + 15 }, label);
  }
  for (const tick of ticksOf(pathMap.z, step).ticks) {
    const y = toPixel(pathMap.z, tick);
    const x = Math.max(left - 6, 7 * tickText(tick).length);
    shape(svg, "path", "grid", { d: `M${left} ${y}H${right}` });
    shape(svg, "text", "small end", { x, y: clamp(y + 4, 11, bottom) }, tickText(tick));
  }
  shape(svg, "rect", "axis", { x: left, y: 0.5, width: right - left, height: bottom });
}

function drawTrail(svg, run, view) {
  const { path } = run.outline;
  const [first, last] = rangeOf(path, view);
  const points = [placeOf(path, first)];
  const facings = [];
  for (let i = first, travelled = 0; i <= last; ++i) {
    const [[x, y], [lastX, lastY]] = [placeOf(path, i), points.at(-1)];
    const length = Math.hypot(x - lastX, y - lastY);
    if (length < 1 && i < last) continue;
    points.push([x, y]);
    travelled += length;
    if (travelled > 56 * (facings.length + 1)) facings.push([x, y, i]);
  }
  const style = points.length > 1500 ? `line dense s${run.index}` : `line ${run.style}`;
  shape(svg, "path", `trail ${style}`, { d: `M${points.join("L")}` });
  for (const [x, y, i] of run.whole && run.has("facing") && facings.length <= 60 ? facings : []) {
    const transform = `translate(${x} ${y}) rotate(${path.facing[i]})`;
    shape(svg, "path", `f${run.index}`, { d: "M0-6 4 4 0 1.5-4 4z", transform });
  }
  const [[cx, cy], [x, y]] = [points[0], points.at(-1)];
  if (first === 0) shape(svg, "circle", "start", { cx, cy, r: 7.5 });
  if (last === path.time.length - 1) shape(svg, "rect", `f${run.index}`, { x: x - 5, y: y - 5, width: 10, height: 10 });
}

function drawMarks(svg, run, view) {
  const { time, state, reason } = run.frames;
  const changes = run.changes.filter((i) => inView(view, time[i]));
  for (const i of changes.length <= MOST_MARKS ? changes : []) {
    const [cx, cy] = placeOf(run.frames, i);
    const { name, colour } = run.states[state[i]];
    const mark = shape(svg, "circle", `mark s${run.index} in-${colour}`, { cx, cy, r: 4.2 });
    shape(mark, "title", "", {}, `${time[i]} s: ${name}${run.hasReasons ? `, ${data.reasons[reason[i]][0]}` : ""}`);
    pathMap.marks.push({ x: cx, y: cy, time: time[i] });
  }
}

function drawPath(view) {
  const svg = byId("path");
  svg.replaceChildren();
  pathMap.marks = [];
  if (mapped().length === 0) return;
  // A short window must hold it beside the readout.
  const width = Math.max(svg.parentElement.clientWidth, 200);
  const height = clamp(innerHeight - byId("cursor").offsetHeight - 110, 190, width);
  svg.setAttribute("height", height);
  fitMap(view, 46, width - 1, height - 20);
  drawMapGrid(svg);
  for (const run of mapped()) drawTrail(svg, run, view);
  for (const run of mapped()) drawMarks(svg, run, view);
  pathMap.cursor = shape(svg, "g", "");
}

// `indices` holds the frame of each run, or null.
function markPath(indices) {
  pathMap.cursor?.replaceChildren();
  const fastest = Math.max(...runs.map((run) => run.fastest)) || 1;
  for (const run of mapped().filter(({ index }) => indices[index] !== null)) {
    const [{ frames }, i] = [run, indices[run.index]];
    const at = shape(pathMap.cursor, "g", "", { transform: `translate(${placeOf(frames, i)})` });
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
    const d = run.has("facing") ? "M0-9 6 6 0 3-6 6z" : "M-5 0a5 5 0 1 0 0-.1";
    shape(at, "path", `cursor marker f${run.index}`, { d, transform: `rotate(${frames.facing[i]})` });
  }
}

// Of the mark at that place, or else of the nearest frame; null if neither is near. Marks that lie on each other, as
// those of a jump on the spot do, take turns.
function timeOnPath({ x, y, isTouch }, view, now) {
  const away = (mark) => Math.hypot(mark.x - x, mark.y - y);
  const closest = Math.min(...pathMap.marks.map(away));
  if (closest < (isTouch ? 18 : 8)) {
    const times = pathMap.marks.filter((mark) => away(mark) < closest + 0.5).map((mark) => mark.time);
    times.sort((a, b) => a - b);
    return times.find((time) => times.includes(now) && time > now) ?? times[0];
  }
  let best = { distance: 24, time: null };
  for (const { frames } of mapped()) {
    for (let [i, last] = rangeOf(frames, view); i <= last; ++i) {
      const [across, down] = placeOf(frames, i);
      const distance = away({ x: across, y: down });
      if (distance < best.distance && inView(view, frames.time[i])) best = { distance, time: frames.time[i] };
    }
  }
  return best.time;
}
