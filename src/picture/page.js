// What every page gains from a script: an address that holds its view, and a way to keep the reader's place.
/* exported address, element, keepingPlace */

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

// Makes the change, and scrolls so that what the reader has just picked stays where it was.
function keepingPlace(picked, change) {
  const { top } = picked.getBoundingClientRect();
  change();
  scrollBy(0, picked.getBoundingClientRect().top - top);
}
