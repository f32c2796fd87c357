// The runs, unpacked. A series is an object with an array for `time` and for each column.
/* global data, unpack, unpackFloats, firstFrom, nearest */
/* exported runs, frameAt, rangeOf, ticksOf, tickText, roundStep */

function seriesOf({ time, floats, wholes = {}, fields = [] }, fieldKeys) {
  const series = { time: new Float64Array(unpack(time)).map((microseconds) => microseconds / 1e6) };
  for (const [name, text] of Object.entries(floats)) series[name] = unpackFloats(text);
  for (const [name, text] of Object.entries(wholes)) series[name] = unpack(text);
  fields.forEach((text, i) => (series[fieldKeys[i]] = unpackFloats(text)));
  return series;
}

// Each [from, to] in which `holds` is true of every frame.
function spansWhere(run, { time }, holds) {
  const spans = [];
  for (let i = 0; i < time.length; ++i) {
    if (!holds(i)) continue;
    if (i > 0 && holds(i - 1)) spans.at(-1)[1] = time[i];
    else spans.push([i > 0 ? time[i - 1] : run.from, time[i]]);
  }
  return spans;
}

// What is drawn of a run, in the form that a very long one comes with.
function outlineOf(run, frames) {
  const steered = (value, i) => (frames.forward_speed[i] || frames.turning_speed[i] ? value : NaN);
  const lines = { ...frames };
  for (const name of ["forward_speed", "turning_speed"]) lines[name] = frames[name].map(steered);
  const spansOfState = (state) => [state, spansWhere(run, frames, (i) => frames.state[i] === Number(state))];
  return {
    line: () => lines,
    path: frames,
    states: Object.fromEntries(Object.keys(run.states).map(spansOfState)),
    buttons: data.buttons.map((_, bit) => spansWhere(run, frames, (i) => (frames.down[i] >> bit) & 1)),
  };
}

function unpackOutline(outline) {
  const each = (object, read) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, read(value)]));
  const spansOf = (text) => unpack(text).flatMap((end, i, ends) => (i % 2 ? [[ends[i - 1] / 1e6, end / 1e6]] : []));
  const lines = each(outline.lines, seriesOf);
  return {
    stride: outline.stride,
    line: (name) => lines[name],
    path: seriesOf(outline.path),
    states: each(outline.states, spansOf),
    buttons: outline.buttons.map(spansOf),
  };
}

const runs = data.runs.map((run, index) => {
  const frames = seriesOf(run.frames, run.fields);
  return {
    ...run,
    index,
    frames,
    jump: seriesOf(run.jump),
    style: `s${index} d${index}`,
    fastest: frames.speed.reduce((a, b) => Math.max(a, b)),
    shown: true,
    whole: !run.outline,
    outline: run.outline ? unpackOutline(run.outline) : outlineOf(run, frames),
    // The indices of the frames that changed state.
    changes: frames.frame.flatMap((number, i) => (frames.entered[i] === number ? [i] : [])),
    has: (column) => (column === "reason" ? run.hasReasons : [...run.columns, ...run.fields].includes(column)),
  };
});

// The index of the frame under way at that time; null once the run has ended.
function frameAt(run, time) {
  return time > run.to + 1e-6 ? null : (run.whole ? firstFrom : nearest)(run.frames.time, time);
}

// The first and the last index of what lies in the view, with one more at each end to reach its edges.
const rangeOf = ({ time }, { from, to }) => [Math.max(firstFrom(time, from) - 1, 0), firstFrom(time, to)];

const tickText = (value) => String(Number(value.toPrecision(10))).replace(/^-/, "−");

// The least of 1, 2 or 5 times a power of ten that is no less than `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

// Round values along a scale, with room for their labels. One scale can be given the step of another.
function ticksOf([low, high, from, to], step = 0) {
  const every = (size) => {
    const first = Math.ceil(low / size - 1e-6);
    return Array.from({ length: Math.floor(high / size + 1e-6) - first + 1 }, (_, i) => (first + i) * size);
  };
  const perPixel = (high - low) / Math.abs(to - from);
  const power = 10 ** Math.floor(Math.log10(44 * perPixel));
  const fits = (size) => every(size).every((tick) => Math.max(44, 7 * tickText(tick).length + 14) * perPixel <= size);
  step = step || ([2, 5, 10, 20, 50].map((factor) => factor * power).find(fits) ?? 100 * power);
  return { step, ticks: every(step) };
}
