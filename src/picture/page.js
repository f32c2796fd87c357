// What every page gains from a script: an address that holds its view, and tables that are easier to read.
/* exported address, element */

// The part after "#". Its values come from anyone, so they are only ever used as numbers or as text.
const address = {
  values: new URLSearchParams(location.hash.slice(1)),
  timer: 0,
  text: (name) => address.values.get(name) ?? "",
  number: (name) => (address.text(name) !== "" && isFinite(address.text(name)) ? Number(address.text(name)) : null),
  // Browsers ration changes of address, so one of a stream of them, as in a drag, can wait.
  set(changes, canWait = false) {
    for (const [name, value] of Object.entries(changes)) {
      if (value === null || value === "") address.values.delete(name);
      else address.values.set(name, value);
    }
    const hash = String(address.values);
    const write = () => history.replaceState(null, "", location.href.split("#")[0] + (hash && `#${hash}`));
    clearTimeout(address.timer);
    if (canWait) address.timer = setTimeout(write, 150);
    else write();
  },
  // Now, and whenever the reader edits it.
  follow(read) {
    addEventListener("hashchange", read);
    read();
  },
};
addEventListener("hashchange", () => (address.values = new URLSearchParams(location.hash.slice(1))));

function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

// A heading can stick to the top of the window only if its table has no scroll box, so one that fits gives that up.
function freeTables() {
  for (const box of document.querySelectorAll(".scroll")) {
    const table = box.querySelector(":scope > table");
    if (table && !box.closest(".cards, .dock")) box.classList.toggle("fits", table.offsetWidth <= box.offsetWidth);
  }
}

// A term is a condition such as "gravity>30" or "gravity=30:40", or else a word to find in the row.
function testFor(term, names) {
  const [, name, sign, value] = term.match(/^([^<>=]+)(<=|>=|<|>|=)(.*)$/) ?? [];
  if (!sign) return (cells) => cells.some((cell) => cell.includes(term));
  const column = names.indexOf(name);
  const [low, high = low] = value.split(":").map(parseFloat);
  return (cells) => {
    const number = parseFloat(cells[column]);
    if (value === "") return column >= 0;
    if (sign === "=") return isNaN(low) ? cells[column] === value : number >= low && number <= high;
    return (sign[0] === "<" ? number < low : number > low) || (sign[1] === "=" && number === low);
  };
}

function makeSortable(holder, index) {
  const [sortKey, filterKey] = ["sort", "filter"].map((key) => (index > 0 ? key + (index + 1) : key));
  const body = holder.querySelector("tbody");
  const headings = [...holder.querySelectorAll("thead th")];
  const names = headings.map((heading) => heading.textContent.split(" ")[0].toLowerCase());
  const rows = [...body.rows].map((row) => ({ row, cells: [...row.cells].map((c) => c.textContent.toLowerCase()) }));
  const filter = element("input", { type: "search", placeholder: `such as ${names.at(-1)}<2` });
  const count = element("output", { className: "aside" });
  holder.prepend(element("p", { className: "controls" }, element("label", {}, "Filter ", filter), count));

  function show() {
    const falls = address.text(sortKey).startsWith("-");
    const column = Math.abs(address.number(sortKey)) - 1;
    const terms = address.text(filterKey).toLowerCase().replace(/\s*([<>=:]+)\s*/g, "$1").split(/[\s,]+/);
    const tests = terms.map((term) => testFor(term, names));
    const kept = rows.filter(({ cells }) => tests.every((test) => test(cells)));
    // Words, such as "never", follow the numbers either way.
    const order = (a, b) => {
      const [x, y] = [parseFloat(a), parseFloat(b)];
      return isNaN(x) - isNaN(y) || (falls ? -1 : 1) * (isNaN(x) ? a.localeCompare(b) : x - y);
    };
    if (column in names) kept.sort((a, b) => order(a.cells[column], b.cells[column]));
    body.replaceChildren(...kept.map(({ row }) => row));
    const way = falls ? "descending" : "ascending";
    headings.forEach((heading, i) => heading.setAttribute("aria-sort", i === column ? way : "none"));
    count.textContent = `${kept.length} of ${rows.length} rows. Pick a heading to sort by it.`;
    if (filter.value !== address.text(filterKey)) filter.value = address.text(filterKey);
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

addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll(".sortable").forEach(makeSortable);
  freeTables();
  addEventListener("resize", freeTables);
  addEventListener("toggle", freeTables, true);
});
