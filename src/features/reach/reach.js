// Picking a chain in a view's key shows its lines alone, and picking it again shows all.
/* global element */
for (const view of document.querySelectorAll(".chains")) {
  let only = null;
  const keys = [...view.querySelectorAll("svg")].map((svg) => [...svg.querySelectorAll("[role=button]")]);
  const pick = (picked) => {
    only = picked === only ? null : picked;
    for (const key of keys) key.forEach((button, i) => button.setAttribute("aria-pressed", i === only));
    for (const line of view.querySelectorAll(".line:not(.sample)")) {
      line.classList.toggle("faded", only !== null && !line.classList.contains(`s${only}`));
    }
  };
  for (const [i, button] of keys.flatMap((key) => [...key.entries()])) {
    button.addEventListener("click", () => pick(i));
    button.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      pick(i);
    });
  }
  pick(null);
}
document.querySelector("#side > p").append(element("span", { className: "live" }, " Pick a chain to see it alone."));
