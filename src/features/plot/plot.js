// What the pages of runs and of sweeps share: their data, numbers as text, drawing, gestures, keys and the legend.
/* global address, keepingPlace */
/* exported data, byId, clamp, toPixel, toValue, firstFrom, nearest, unpack, unpackFloats, numberText, EXACT_WIDTH,
   shape, onGestures, onKeys, followChoices */
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
byId("plots").classList.add("scripted");

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

// A scale is [lowest value, highest value, pixel of the lowest, pixel of the highest].
const toPixel = ([low, high, from, to], value) => from + ((value - low) / (high - low)) * (to - from);
const toValue = ([low, high, from, to], pixel) => low + ((pixel - from) / (to - from)) * (high - low);

// The index of the first of the rising values that is not below `value`, or else of the last.
function firstFrom(values, value) {
  let low = 0;
  let high = values.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

function nearest(values, value) {
  const after = firstFrom(values, value);
  return after > 0 && value - values[after - 1] < values[after] - value ? after - 1 : after;
}

// Reads what PackedNumbers wrote.
function unpack(text) {
  const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  const values = [];
  let at = 0;
  const nextCode = () => {
    let code = 0;
    for (let weight = 1, digit = 32; digit >= 32; weight *= 32) {
      digit = alphabet.indexOf(text[at++]);
      code += (digit % 32) * weight;
    }
    return code;
  };
  for (let last = 0, step = 0; at < text.length; ) {
    const code = nextCode();
    if (code > 1) step += code % 2 ? (1 - code) / 2 : code / 2;
    for (let count = code === 1 ? nextCode() : 1; count > 0; --count) values.push((last += step));
  }
  return values;
}

const unpackFloats = (text) =>
  new Float32Array(new Uint32Array(unpack(text).map((bits) => (bits < 0 ? 2 ** 31 - bits : bits))).buffer);

// The shortest text that reads back as the same float, as a CSV file has it.
function exactText(value) {
  let digits = 1;
  while (digits < 9 && Math.fround(value.toPrecision(digits)) !== value) ++digits;
  // Of two that are equally near, toPrecision takes the higher, and a CSV file the even one.
  const [, head, tail] = value.toExponential(40).match(`^(-?\\d\\.\\d{${digits - 1}})50*(e.*)`) ?? [];
  const takesLower = head && head.replace(".", "").at(-1) % 2 === 0 && Math.fround(head + tail) === value;
  const short = Number(takesLower ? head + tail : value.toPrecision(digits));
  const isPlain = short === 0 || (Math.abs(short) >= 1e-4 && Math.abs(short) < 1e16);
  return isPlain ? String(short) : short.toExponential().replace(/([+-])(\d)$/, "$10$2");
}

const EXACT_WIDTH = "-1.2345678e-05".length;
const numberText = (value, decimals) => (byId("exact").checked ? exactText(value) : String(+value.toFixed(decimals)));

// Adds an SVG element to `parent`.
function shape(parent, name, style, attributes = {}, text = "") {
  const made = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", name));
  for (const [key, value] of Object.entries({ class: style, ...attributes })) made.setAttribute(key, value);
  made.textContent = text;
  return made;
}

// Tells apart hover(at), tap(at), drag(at, from, before), drop(at, from) and pinch(both, bothBefore), with places as
// {x, y, isTouch} within `target`. A finger that moves up or down is a scroll, and calls none of them.
function onGestures(target, { hover, tap, drag, drop, pinch }) {
  const pointers = new Map();
  const placeOf = (event) => {
    const { left, top } = target.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top, isTouch: event.pointerType !== "mouse" };
  };
  const both = () => [...pointers.values()].map((pointer) => pointer.at);
  target.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    target.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { from: placeOf(event), at: placeOf(event), doing: "tap" });
    if (pointers.size > 1) pointers.forEach((pointer) => (pointer.doing = "pinch"));
  });
  target.addEventListener("pointermove", (event) => {
    const pointer = pointers.get(event.pointerId);
    const at = placeOf(event);
    if (!pointer) return at.isTouch || hover?.(at);
    const [bothBefore, before] = [both(), pointer.doing === "tap" ? pointer.from : pointer.at];
    const [across, down] = [Math.abs(at.x - pointer.from.x), Math.abs(at.y - pointer.from.y)];
    pointer.at = at;
    if (pointer.doing === "tap" && Math.max(across, down) > 8) {
      pointer.doing = across > down || !at.isTouch ? "drag" : "scroll";
    }
    if (pointer.doing === "drag") drag?.(at, pointer.from, before);
    if (pointers.size === 2) pinch?.(both(), bothBefore);
  });
  target.addEventListener("pointerup", (event) => {
    const pointer = pointers.get(event.pointerId);
    pointers.delete(event.pointerId);
    if (pointer?.doing === "tap") tap?.(pointer.at);
    if (pointer?.doing === "drag") drop?.(pointer.at, pointer.from);
    if (pointer) byId("plots").focus({ preventScroll: true });
  });
  target.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
}

// Each action is named by its key, such as "Shift+ArrowLeft", and serves the button with that data-key too.
function onKeys(actions) {
  addEventListener("keydown", (event) => {
    const key = (event.shiftKey && event.key.length > 1 ? "Shift+" : "") + event.key;
    const scrollsPage = ["Home", "End", "ArrowUp", "ArrowDown"].includes(key);
    const isOurs = byId("plots").contains(event.target) || (event.target === document.body && !scrollsPage);
    if (!isOurs || !actions[key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[key](event.repeat);
  });
  for (const button of document.querySelectorAll("[data-key]")) {
    button.addEventListener("click", () => actions[button.dataset.key](false));
  }
}

// The legend, and the switch for exact values. `show` is told whether each series is to be seen.
// Returns a function that changes the choices in the address.
function followChoices(show) {
  const buttons = [...document.querySelectorAll("#legend button")];
  const read = () => {
    const only = buttons[address.number("only") - 1];
    for (const button of buttons) button.setAttribute("aria-pressed", button === only);
    byId("exact").checked = address.number("exact") === 1;
    show((index) => !only || buttons[index] === only);
  };
  const choose = (values) => {
    address.set(values);
    read();
  };
  const onPick = (control, values) => (control.onclick = () => keepingPlace(control, () => choose(values())));
  buttons.forEach((button, i) => onPick(button, () => ({ only: address.number("only") === i + 1 ? null : i + 1 })));
  onPick(byId("exact"), () => ({ exact: byId("exact").checked ? 1 : null }));
  address.follow(read);
  return choose;
}
