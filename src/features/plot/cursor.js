// The cursor and the view: what moves them, and their place in the address.
/* global address, element, data, byId, clamp, toPixel, toValue, firstFrom, nearest, onGestures, onKeys, followChoices,
   runs, frameAt, drawTimePanels, pathViews, drawPaths, markPaths, timeOnPath, readoutColumns, showReadout,
   fitReadout */

// The cursor stops wherever any run has a frame.
const stops = new Float64Array(runs.flatMap((run) => [...run.frames.time]))
  .sort()
  .filter((time, i, all) => time !== all[i - 1]);
const wholeSpan = data.to - data.from;
const leastSpan = Math.min(wholeSpan, (8 * wholeSpan) / stops.length);
const view = { from: data.from, to: data.to };
const cursor = { stop: 0, pinned: false, animation: null, dots: [] };

const isInView = (time) => time >= view.from && time <= view.to;
const endsFrameAt = ({ frames }, time) => frames.time[firstFrom(frames.time, time)] === time;

// Any number of the readout can be given a panel, unless a run is so long that only some of its frames are here.
const addable = readoutColumns.filter(({ column, isQuantity }) => {
  const isDrawn = (panel) => panel.lines.some((line) => [column, `field:${column}`].includes(line.column));
  return isQuantity && !data.panels.some(isDrawn) && runs.every((run) => run.whole);
});
const boxes = addable.map(() => element("input", { type: "checkbox" }));

function showCursor() {
  const time = stops[cursor.stop];
  const indices = runs.map((run) => frameAt(run, time));
  byId("slider").value = cursor.stop;
  byId("slider").setAttribute("aria-valuetext", `${time} seconds`);
  byId("pin").setAttribute("aria-pressed", cursor.pinned);
  byId("hairline").hidden = !isInView(time);
  byId("hairline").className = cursor.pinned ? "pinned" : "";
  byId("hairline").style.left = `${toPixel(view.x, time)}px`;
  for (const run of runs) showReadout(run, indices[run.index]);
  for (const { run, column, y, dot } of cursor.dots) {
    const [{ frames }, i] = [runs[run], indices[run]];
    const inGap = isNaN((runs[run].whole ? runs[run].outline.line(column) : frames)[column][i]);
    const drawn = !inGap && isInView(frames.time[i]);
    dot.style.display = drawn ? "" : "none";
    const place = [toPixel(view.x, frames.time[i]), toPixel(y, frames[column][i])];
    if (drawn) dot.setAttribute("transform", `translate(${place})`);
  }
  markPaths(indices);
}

function showView() {
  cursor.dots = drawTimePanels(view, addable.filter((_, i) => boxes[i].checked));
  drawPaths(view);
  showCursor();
}

function showAll() {
  fitReadout();
  showView();
}

// A frame is named by its number, in the first run that has one ending at the cursor.
function remember(canWait) {
  const time = stops[cursor.stop];
  const run = runs.find((one) => endsFrameAt(one, time));
  const frame = cursor.pinned ? run.frames.frame[firstFrom(run.frames.time, time)] : null;
  const [from, to] = [view.from, view.to].map((end) => (view.isZoomed ? +end.toFixed(6) : null));
  address.set({ frame, run: cursor.pinned && run.index > 0 ? run.index + 1 : null, from, to }, canWait);
}

function placeView(from, span) {
  span = clamp(span, leastSpan, wholeSpan);
  view.from = clamp(from, data.from, data.to - span);
  // The slack keeps the last frame, whose time is rounded, in view.
  view.to = view.from + span > data.to - 1e-6 ? Math.max(data.to, stops.at(-1)) : view.from + span;
  view.isZoomed = span < wholeSpan * (1 - 1e-9);
}

function setView(from, span, canWait) {
  placeView(from, span);
  showView();
  remember(canWait);
}

// `about` keeps its place on the screen.
function zoom(factor, canWait, about = stops[cursor.stop]) {
  if (about < view.from || about > view.to) about = (view.from + view.to) / 2;
  const span = clamp((view.to - view.from) / factor, leastSpan, wholeSpan);
  setView(about - ((about - view.from) * span) / (view.to - view.from), span, canWait);
}

const pan = (share, canWait) => setView(view.from + share * (view.to - view.from), view.to - view.from, canWait);

// The view follows a cursor that leaves it.
function moveCursor(stop) {
  cursor.stop = clamp(stop, 0, stops.length - 1);
  const time = stops[cursor.stop];
  if (isInView(time)) return showCursor();
  placeView(time - (view.to - view.from) / 2, view.to - view.from);
  showView();
}

function pause() {
  cancelAnimationFrame(cursor.animation);
  cursor.animation = null;
  byId("play").textContent = "Play";
}

function pin(stop, canWait) {
  pause();
  cursor.pinned = true;
  moveCursor(stop);
  remember(canWait);
}

// The view stays, wherever the cursor is.
function setPinned(pinned) {
  pause();
  cursor.pinned = pinned;
  showCursor();
  remember();
}

// The stop that a move in that direction begins from. If a zoom or a pan has left the cursor behind, it is the one
// just outside the view, so that the move enters the view and does not throw it back.
function originOf(direction) {
  if (isInView(stops[cursor.stop])) return cursor.stop;
  const last = firstFrom(stops, view.to);
  return direction > 0 ? firstFrom(stops, view.from) - 1 : last + (stops[last] <= view.to);
}

// To the next frame of a run that is shown.
function step(direction, canWait) {
  let stop = originOf(direction) + direction;
  while (stop in stops && !runs.some((run) => run.shown && endsFrameAt(run, stops[stop]))) stop += direction;
  pin(stop in stops ? stop : cursor.stop, canWait);
}

function play() {
  const from = stops[(originOf(1) + 1) % stops.length];
  const started = performance.now();
  const advance = () => {
    moveCursor(firstFrom(stops, from + (performance.now() - started) / 1000));
    if (cursor.stop === stops.length - 1) pin(cursor.stop);
    else cursor.animation = requestAnimationFrame(advance);
  };
  byId("play").textContent = "Pause";
  advance();
}

// The nearest stop in view, if there is one.
function stopAt({ x }) {
  const stop = nearest(stops, clamp(toValue(view.x, x), view.from, view.to));
  return stop + (stops[stop] < view.from) - (stops[stop] > view.to);
}

function pinChange(direction, canWait) {
  const times = runs.flatMap((run) => (run.shown ? run.changes.map((i) => run.frames.time[i]) : []));
  const from = stops[originOf(direction)] ?? -direction * Infinity;
  const next = times.sort((a, b) => direction * (a - b)).find((time) => direction * (time - from) > 0);
  if (next !== undefined) pin(nearest(stops, next), canWait);
}

function pinch([a, b], [oldA, oldB]) {
  const span = ((view.to - view.from) * Math.max(Math.abs(oldA.x - oldB.x), 20)) / Math.max(Math.abs(a.x - b.x), 20);
  const share = ((a.x + b.x) / 2 - view.x[2]) / (view.x[3] - view.x[2]);
  setView(toValue(view.x, (oldA.x + oldB.x) / 2) - share * clamp(span, leastSpan, wholeSpan), span, true);
}

// A double click begins with two clicks, so the cursor before each of the last two is kept, to go back to.
const beforeTaps = [];
function tapTime(at) {
  beforeTaps.unshift({ stop: cursor.stop, pinned: cursor.pinned, isTouch: at.isTouch });
  beforeTaps.length = 2;
  pin(stopAt(at));
}

onGestures(byId("panels"), {
  hover: (at) => cursor.pinned || cursor.animation !== null || moveCursor(stopAt(at)),
  tap: tapTime,
  drag(at, from) {
    if (at.isTouch) return pin(stopAt(at), true);
    const [left, right] = [Math.min(at.x, from.x), Math.max(at.x, from.x)].map((x) => clamp(x, view.x[2], view.x[3]));
    Object.assign(byId("selection").style, { left: `${left}px`, width: `${right - left}px` });
  },
  drop(at, from) {
    byId("selection").style.width = 0;
    const [start, end] = [at, from].map(({ x }) => clamp(toValue(view.x, x), view.from, view.to)).sort((a, b) => a - b);
    if (at.isTouch || Math.abs(at.x - from.x) < 4) pin(stopAt(at));
    else setView(start, end - start);
  },
  pinch,
});
onGestures(byId("ruler"), {
  tap: tapTime,
  drag: (at, _, before) => pan((before.x - at.x) / (view.x[3] - view.x[2]), true),
  drop: () => remember(),
  pinch,
});
for (const map of pathViews) {
  onGestures(map.svg, {
    tap(at) {
      const time = timeOnPath(map, at, view, cursor.pinned && stops[cursor.stop]);
      if (time !== null) pin(nearest(stops, time));
    },
  });
}
byId("times").addEventListener("dblclick", () => {
  const before = beforeTaps[1];
  if (!before || before.isTouch) return;
  [cursor.stop, cursor.pinned] = [before.stop, before.pinned];
  setView(data.from, wholeSpan);
});
// A plain wheel over the panels still scrolls the page. A pinch on a touchpad comes as a wheel with Ctrl.
byId("times").addEventListener("wheel", (event) => {
  const [across, down] = [event.deltaX, event.deltaY].map((delta) => delta * (event.deltaMode === 0 ? 1 : 30));
  const x = event.clientX - byId("panels").getBoundingClientRect().left;
  if (event.shiftKey || Math.abs(across) > Math.abs(down)) pan((across || down) / 600, true);
  else if (event.ctrlKey || event.metaKey) zoom(2 ** clamp(-down / 100, -1, 1), true, toValue(view.x, x));
  else return;
  event.preventDefault();
}, { passive: false });
onKeys({
  ArrowLeft: (repeats) => step(-1, repeats),
  ArrowRight: (repeats) => step(1, repeats),
  Home: () => pin(0),
  End: () => pin(stops.length - 1),
  "[": (repeats) => pinChange(-1, repeats),
  "]": (repeats) => pinChange(1, repeats),
  "Shift+ArrowLeft": (repeats) => pan(-0.25, repeats),
  "Shift+ArrowRight": (repeats) => pan(0.25, repeats),
  "+": (repeats) => zoom(2, repeats),
  "=": (repeats) => zoom(2, repeats),
  "-": (repeats) => zoom(0.5, repeats),
  0: () => setView(data.from, wholeSpan),
  Escape: () => setPinned(false),
});
byId("slider").max = stops.length - 1;
byId("slider").addEventListener("input", () => pin(Number(byId("slider").value), true));
byId("play").addEventListener("click", () => (cursor.animation === null ? play() : pin(cursor.stop)));
byId("pin").addEventListener("click", () => setPinned(!cursor.pinned));

addEventListener("DOMContentLoaded", () => {
  for (const cell of document.querySelectorAll(".moment")) {
    const time = Number(cell.textContent);
    const run = runs[cell.closest("[data-run]").dataset.run];
    const onclick = () => {
      if (!run.shown) choose({ only: run.index + 1 });
      pin(nearest(stops, time));
      byId("plots").scrollIntoView();
      byId("plots").focus({ preventScroll: true });
    };
    cell.replaceChildren(element("button", { title: "Put the cursor here", onclick }, cell.textContent));
  }
  const refit = () => view.width === byId("panels").clientWidth || showAll();
  new ResizeObserver(() => requestAnimationFrame(refit)).observe(byId("panels"));
  refit();
  if (cursor.pinned || address.number("from") !== null) byId("plots").scrollIntoView();
});

const notes = runs.flatMap((run) => (run.caveats.length > 0 ? [`In ${run.name}, ${run.caveats.join("; ")}.`] : []));
if (!runs.every((run) => run.whole)) {
  const stride = Math.max(...runs.map((run) => run.outline.stride ?? 1));
  notes.push(`Of every ${stride} frames, lines join the lowest and the highest, and the cursor stops at the fastest.`);
  notes.push("Plot with --from and --to to reach every frame.");
}
byId("notes").textContent = notes.join(" ");
byId("map").hidden = pathViews.length === 0;

function readAddress() {
  const from = address.number("from") ?? data.from;
  placeView(from, (address.number("to") ?? data.to) - from);
  const { frames } = runs[address.number("run") - 1] ?? runs[0];
  const frame = address.number("frame");
  cursor.pinned = frame !== null;
  cursor.stop = firstFrom(stops, cursor.pinned ? frames.time[nearest(frames.frame, frame)] : view.from);
}
address.follow(readAddress);
const choose = followChoices((isShown) => {
  for (const run of runs) run.row.hidden = !(run.shown = isShown(run.index));
  for (const size of document.querySelectorAll(".size")) size.classList.toggle("unseen", !isShown(size.dataset.run));
  boxes.forEach((box, i) => (box.checked = address.text("panels").split(" ").includes(String(i + 1))));
  showAll();
});

byId("more").hidden = addable.length === 0;
byId("more").append(...addable.map(({ name }, i) => element("label", {}, boxes[i], ` ${name}`)));
byId("more").addEventListener("change", () => {
  choose({ panels: boxes.flatMap((box, i) => (box.checked ? [i + 1] : [])).join(" ") });
});
