// The cursor: a line across the panels, a mark on the path, and the frame's values as the CSV has them.
const data = JSON.parse(document.getElementById("data").textContent);
const figure = document.querySelector("#plots .figure");
const slider = document.getElementById("slider");
const playButton = document.getElementById("play");
const readoutRows = document.querySelectorAll("#cursor tbody tr");

// A scale is [lowest value, highest value, pixel of the lowest, pixel of the highest].
const toPixel = ([low, high, from, to], value) => from + ((value - low) / (high - low)) * (to - from);
const toValue = ([low, high, from, to], pixel) => low + ((pixel - from) / (to - from)) * (high - low);

function addShape(name, style, attributes = {}) {
  const shape = figure.appendChild(document.createElementNS(figure.namespaceURI, name));
  shape.setAttribute("class", `cursor ${style}`);
  for (const [key, value] of Object.entries(attributes)) shape.setAttribute(key, value);
  return shape;
}

function place(shape, visible, x, y, degrees = 0) {
  shape.style.display = visible ? "" : "none";
  if (visible) shape.setAttribute("transform", `translate(${x} ${y}) rotate(${degrees})`);
}

// The index of the first time that is not before `time`, or else of the last.
function firstFrom(times, time) {
  let low = 0;
  let high = times.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

function nearest(times, time) {
  const after = firstFrom(times, time);
  return after > 0 && time - times[after - 1] < times[after] - time ? after - 1 : after;
}

// As wide as its longest value, so that the table holds still as the cursor moves.
function addCell(row, frames, column) {
  const cell = row.insertCell();
  cell.style.minWidth = `${frames.reduce((longest, frame) => Math.max(longest, frame[column].length), 0)}ch`;
  return cell;
}

const hairline = addShape("path", "hairline", { d: `M0 ${data.top}V${data.bottom}` });
const runs = data.runs.map((run, index) => {
  const frames = run.frames
    .split(";")
    .map((frame) => Object.fromEntries(frame.split(",").map((cell, column) => [data.columns[column], cell])));
  const dot = () => addShape("circle", `f${index}`, { r: 4.5 });
  return {
    ...run,
    frames,
    times: frames.map((frame) => Number(frame.time)),
    cells: data.columns.map((column) => addCell(readoutRows[index], frames, column)),
    dots: Object.keys(data.panels).map((column) => [column, dot()]),
    marker: frames[0].facing
      ? addShape("path", `marker f${index}`, { d: "M0-12 8 8 0 4-8 8z" })
      : addShape("circle", `marker f${index}`, { r: 6 }),
  };
});
// The cursor stops wherever any run has a frame.
const stops = [...new Set(runs.flatMap((run) => run.times))].sort((a, b) => a - b);

// The frame under way at that time; none once the run has ended.
function frameAt(run, time) {
  if (time > run.end + 1e-6) return {};
  return run.frames[run.whole ? firstFrom(run.times, time) : nearest(run.times, time)];
}

function showFrame(run, frame) {
  data.columns.forEach((column, index) => (run.cells[index].textContent = frame[column] ?? "–"));
  const steered = Number(frame.forward_speed) || Number(frame.turning_speed);
  for (const [column, dot] of run.dots) {
    const drawn = frame[column] && (steered || !column.endsWith("_speed"));
    place(dot, drawn, toPixel(data.time, frame.time), toPixel(data.panels[column], frame[column]));
  }
  if (data.x && frame.pos_x && frame.pos_z) {
    place(run.marker, true, toPixel(data.x, frame.pos_x), toPixel(data.z, frame.pos_z), frame.facing || 0);
  } else {
    place(run.marker, false);
  }
}

function showStop(index) {
  const time = stops[index];
  slider.value = index;
  slider.setAttribute("aria-valuetext", `${time} seconds`);
  place(hairline, true, toPixel(data.time, time), 0);
  for (const run of runs) showFrame(run, frameAt(run, time));
}

let animation = null;

function pause() {
  cancelAnimationFrame(animation);
  animation = null;
  playButton.textContent = "Play";
}

function play() {
  const from = slider.value === slider.max ? stops[0] : stops[slider.value];
  const started = performance.now();
  const advance = () => {
    showStop(firstFrom(stops, from + (performance.now() - started) / 1000));
    if (slider.value === slider.max) pause();
    else animation = requestAnimationFrame(advance);
  };
  playButton.textContent = "Pause";
  advance();
}

function goTo(index) {
  pause();
  showStop(index);
}

function follow(event) {
  const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(figure.getScreenCTM().inverse());
  const [, , left, right] = data.time;
  if (x > left - 8 && x < right + 8) goTo(nearest(stops, toValue(data.time, x)));
}

figure.addEventListener("pointermove", (event) => animation === null && follow(event));
figure.addEventListener("pointerdown", (event) => {
  follow(event);
  // After the browser has moved the focus itself, so that the arrow keys go on from here.
  setTimeout(() => slider.focus({ preventScroll: true }));
});
slider.addEventListener("input", () => goTo(Number(slider.value)));
playButton.addEventListener("click", () => (animation === null ? play() : pause()));

for (const cell of document.querySelectorAll(".moment")) {
  const button = document.createElement("button");
  button.textContent = cell.textContent;
  button.title = "Put the cursor here";
  button.addEventListener("click", () => {
    goTo(nearest(stops, Number(button.textContent)));
    document.getElementById("plots").scrollIntoView();
    slider.focus({ preventScroll: true });
  });
  cell.replaceChildren(button);
}

slider.max = stops.length - 1;
document.getElementById("cursor").hidden = false;
showStop(0);
