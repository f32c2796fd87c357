// The values of the frame at the cursor. Each has the room of its widest, so that nothing moves from frame to frame.
/* global element, data, byId, numberText, EXACT_WIDTH, runs */
/* exported readoutColumns, showReadout, fitReadout */

const WORDS = ["state", "reason", "buttons"];

const readoutColumns = [...document.querySelectorAll("#cursor thead th + th")].map((th) => {
  const column = th.dataset.column;
  const isQuantity = ![...WORDS, "frame", "time"].includes(column);
  return { column, isQuantity, name: th.firstChild.data.trim(), unit: th.lastChild.textContent };
});

document.querySelectorAll("#cursor tbody tr").forEach((row, index) => {
  const cells = readoutColumns.map(({ column, name }) => {
    const cell = row.appendChild(element("td", { className: column === name ? name : "field" }));
    const label = column === name ? name.replace(/_speed|pos_/, "") : name;
    if (column !== "state" && column !== "reason") cell.dataset.label = label;
    cell.style.setProperty("--label", cell.dataset.label ? label.length + 1 : 0);
    return cell;
  });
  Object.assign(runs[index], { row, cells });
});

function cellText(run, column, i) {
  if (i === null || !run.has(column) || isNaN(run.frames[column][i])) return "–";
  const value = run.frames[column][i];
  if (column === "frame") return String(value);
  if (column === "time") return String(byId("exact").checked ? value : +value.toFixed(4));
  if (column === "state") return run.states[value].name;
  if (column === "reason") return run.frames.entered[i] > 0 ? data.reasons[value][0] : "start";
  if (column === "buttons") return data.buttons.filter((_, bit) => (value >> bit) & 1).join("+");
  return numberText(value, column === "facing" ? 1 : 3);
}

// In characters. A column of few values is measured, and any other is given room for its most digits.
function widthOf(run, column) {
  if (!run.has(column)) return 1;
  const values = run.frames[column];
  const seen = new Map();
  for (let i = 0; i < values.length && (seen.size <= 64 || WORDS.includes(column)); ++i) seen.set(values[i], i);
  if (seen.size <= 64 || WORDS.includes(column)) {
    return Math.max(column === "reason" ? 5 : 1, ...[...seen.values()].map((i) => cellText(run, column, i).length));
  }
  const decimals = { frame: 0, time: byId("exact").checked ? 6 : 4 }[column];
  if (decimals === undefined && byId("exact").checked) return EXACT_WIDTH;
  const ends = [Math.min, Math.max].map((pick) => values.reduce((end, value) => pick(end, value || 0), 0));
  return Math.max(...ends.map((end) => end.toFixed(decimals ?? (column === "facing" ? 1 : 3)).length));
}

// Where the columns do not fit side by side, each row wraps and each value carries its own heading.
function fitReadout() {
  readoutColumns.forEach(({ column }, c) => {
    const width = Math.max(...runs.map((run) => (run.shown ? widthOf(run, column) : 0)));
    for (const run of runs) run.cells[c].style.setProperty("--value", width);
  });
  const table = byId("cursor").querySelector("table");
  table.className = "";
  if (table.offsetWidth > table.parentElement.clientWidth) table.className = "wraps";
}

function showReadout(run, i) {
  run.cells.forEach((cell, c) => (cell.textContent = cellText(run, readoutColumns[c].column, i)));
  const reason = run.row.querySelector(".reason");
  const entered = run.hasReasons && run.frames.entered[i];
  if (reason) reason.title = entered ? `Frame ${entered}: ${data.reasons[run.frames.reason[i]][1]}` : "";
  run.row.classList.toggle("entering", i !== null && run.frames.entered[i] === run.frames.frame[i]);
}
