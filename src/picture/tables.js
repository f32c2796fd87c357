// Tables that are easier to read: they keep their headings in view, unfold in place, sort, filter and print whole.
/* global address, element, keepingPlace */

// A heading can stick to the top of the window only if its table has no scroll box, so one that fits gives that up.
function fitTables() {
  for (const table of document.querySelectorAll(".scroll > table:not(.dock *)")) {
    const box = table.parentElement;
    // Meanings give up their column before a table scrolls sideways. They still show under the pointer.
    table.classList.remove("tight");
    table.classList.toggle("tight", table.offsetWidth > box.offsetWidth);
    const fits = table.offsetWidth <= box.offsetWidth;
    box.classList.toggle("fits", fits && !box.closest(".cards"));
    box.classList.toggle("overflows", !fits);
    const stats = [...table.querySelectorAll("thead .stat")].map((cell) => cell.getBoundingClientRect().width);
    box.style.setProperty("--first", `${stats[0] ?? 0}px`);
    box.style.setProperty("--stuck", `${stats.reduce((sum, width) => sum + width, 0)}px`);
    table.style.setProperty("--columns", table.rows[0].cells.length);
  }
}

const COMPARISONS = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "=": (a, b) => a === b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};

// Each of these throws a RangeError that tells the reader what is wrong.

function numberIn(text) {
  if (text !== "" && isFinite(text)) return Number(text);
  if (/\d,\d/.test(text)) throw new RangeError("write a decimal with a point, as in 1.5");
  if (/\d(-|–|\.\.)\d/.test(text)) throw new RangeError("write a range with a colon, as in 8:10");
  throw new RangeError(text === "" ? "a value is missing" : `“${text}” is not a number`);
}

// A part of a name will do, if only one has it.
function columnCalled(name, names) {
  const alike = names.filter((whole) => whole.toLowerCase().includes(name));
  const found = [alike.filter((whole) => whole.length === name.length), alike].find((some) => some.length > 0) ?? names;
  if (found.length === 1 && alike.length > 0) return names.indexOf(found[0]);
  throw new RangeError(`name one of the columns ${found.join(", ")}`);
}

// A term is a condition such as "gravity>30", "gravity=30:40" or "30<gravity<40", or else a word such as "never".
// It gives a test of a row's values, which are numbers or words.
function testFor(term, names, rows) {
  const parts = term.split(/([<>=!]+)/);
  const isWord = (text, column) => rows.some(({ values }) => (column >= 0 ? [values[column]] : values).includes(text));
  if (parts.length === 1) {
    if (isWord(term)) return (values) => values.includes(term);
    throw new RangeError(term === "or" ? "every condition must hold" : `write a condition, such as ${names.at(-1)}<2`);
  }
  const at = parts[0] !== "" && isFinite(parts[0]) ? 2 : 0;
  if (parts.length > at + 3) throw new RangeError("put a space between two conditions");
  const column = columnCalled(parts[at], names);
  const bounds = [-1, 1].filter((side) => parts[at + side]).map((side) => {
    const [sign, text] = [parts[at + side], parts[at + 2 * side]];
    if (!COMPARISONS[sign]) throw new RangeError("compare with <, <=, >, >=, = or !=");
    if (text.includes(":") && ["=", "=="].includes(sign)) {
      const [low, high, ...more] = text.split(":").map((end, i) => (end ? numberIn(end) : [-Infinity, Infinity][i]));
      if (more.length > 0 || low > high) throw new RangeError("write a range as low:high");
      return (value) => value >= low && value <= high;
    }
    const bound = !/[<>]/.test(sign) && isWord(text, column) ? text : numberIn(text);
    return (value) => (side < 0 ? COMPARISONS[sign](bound, value) : COMPARISONS[sign](value, bound));
  });
  return (values) => bounds.every((holds) => holds(values[column]));
}

// The rows that meet every term that is understood, and a sentence for each that is not.
function filtered(rows, text, names) {
  const terms = text.toLowerCase().replace(/\s*([<>=!:]+)\s*/g, "$1").split(/\s+|&+|;|,(?!\d)/);
  const faults = [];
  for (const term of terms.filter((one) => one !== "" && one !== "and")) {
    try {
      const holds = testFor(term, names, rows);
      rows = rows.map((row) => ({ ...row, isOut: row.isOut || !holds(row.values) }));
    } catch (error) {
      faults.push(`“${term}” is not understood, and is left out: ${error.message}.`);
    }
  }
  return { kept: rows.filter(({ isOut }) => !isOut), faults };
}

function makeSortable(holder, index) {
  const [sortKey, filterKey] = ["sort", "filter"].map((key) => (index > 0 ? key + (index + 1) : key));
  const body = holder.querySelector("tbody");
  const headings = [...holder.querySelectorAll("thead th")];
  const names = headings.map((heading) => heading.textContent.split(" ")[0]);
  // A cell's text is rounded, and its title is not.
  const valueOf = ({ title, textContent }) => (title && isFinite(title) ? Number(title) : textContent.toLowerCase());
  const rows = [...body.rows].map((row) => ({ row, values: [...row.cells].map(valueOf) }));
  const filter = element("input", { type: "search", placeholder: `such as ${names.at(-1)}<2` });
  const [count, fault] = ["aside", "fault"].map((className) => element("span", { className }));
  holder.prepend(element("label", { className: "controls" }, "Filter ", filter), element("output", {}, count, fault));

  function show() {
    const falls = address.text(sortKey).startsWith("-");
    const column = Math.abs(address.number(sortKey)) - 1;
    const { kept, faults } = filtered(rows, address.text(filterKey), names);
    // Words, such as "never", follow the numbers either way.
    const order = (a, b) => isNaN(a) - isNaN(b) || (falls ? -1 : 1) * (isNaN(a) ? a.localeCompare(b) : a - b);
    if (column in names) kept.sort((a, b) => order(a.values[column], b.values[column]));
    // A page that grew shorter would scroll, and move the box in which the reader types.
    holder.style.minHeight = `${Math.min(holder.offsetHeight, innerHeight)}px`;
    body.replaceChildren(...kept.map(({ row }) => row));
    const way = falls ? "descending" : "ascending";
    headings.forEach((heading, i) => heading.setAttribute("aria-sort", i === column ? way : "none"));
    const hint = element("span", { className: "live" }, "Pick a heading to sort by it. ");
    count.replaceChildren(`${kept.length} of ${rows.length} rows. `, hint);
    fault.textContent = faults.join(" ");
    if (filter.value !== address.text(filterKey)) filter.value = address.text(filterKey);
    fitTables();
  }

  const change = (values, canWait) => {
    address.set(values, canWait);
    show();
  };
  headings.forEach((heading, i) => {
    const onclick = () => change({ [sortKey]: address.number(sortKey) === i + 1 ? -(i + 1) : i + 1 });
    heading.append(element("button", { onclick }, ...heading.childNodes));
  });
  filter.addEventListener("input", () => change({ [filterKey]: filter.value }, true));
  address.follow(show);
}

function unfoldInPlace(summary) {
  summary.addEventListener("click", (event) => {
    event.preventDefault();
    keepingPlace(summary, () => {
      summary.closest("section").classList.add("unfolded");
      summary.parentElement.toggleAttribute("open");
      fitTables();
    });
  });
}

addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll(".sortable").forEach(makeSortable);
  document.querySelectorAll("summary").forEach(unfoldInPlace);
  fitTables();
  addEventListener("resize", fitTables);
});
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  folded.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});
