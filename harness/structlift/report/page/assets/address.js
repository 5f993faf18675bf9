// What a reader has chosen lives in the address, as #section?key=value, so that a link, a reload and Back all show it.

const address = () => {
  const [, section, query] = location.hash.match(/^#?([^?]*)\??(.*)/s);
  return { section, choices: new URLSearchParams(query) };
};
const watchers = [];
const redraw = () => watchers.forEach((watcher) => watcher());

const view = {
  get: (key) => address().choices.get(key) ?? "",
  all: (key) => address().choices.getAll(key),

  // An empty value drops its key. A `minor` change is no step of its own for Back.
  set(changes, section, minor = false) {
    const { choices } = address();
    for (const [key, values] of Object.entries(changes)) {
      choices.delete(key);
      for (const value of [values].flat()) if (value) choices.append(key, value);
    }
    const hash = `#${section}${choices.size ? `?${choices}` : ""}`;
    if (hash !== location.hash) history[minor ? "replaceState" : "pushState"]("seen", "", hash);
    redraw();
  },

  // Draws now, and again whenever one of `keys` changes, or any key if none are given.
  watch(draw, keys) {
    let drawn;
    watchers.push(() => {
      const wanted = keys ? JSON.stringify(keys.map(view.all)) : `${address().choices}`;
      if (wanted !== drawn) draw();
      drawn = wanted;
    });
    watchers.at(-1)();
  },
};

// The browser finds no element for an address with choices in it.
function goToSection() {
  const section = document.getElementById(address().section);
  if (!section) return;
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
  (section.querySelector("[data-linked]") ?? section).scrollIntoView();
}

// A link to a section keeps the reader's choices; one with choices of its own replaces them.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.hash.includes("?")) history.pushState("seen", "", link.hash);
  view.set({}, link.hash.slice(1).split("?")[0], link.hash.includes("?"));
  goToSection();
});

// At an address seen before, after a reload or Back, the browser puts the scroll back itself.
for (const moment of ["load", "popstate"]) {
  addEventListener(moment, () => {
    redraw();
    if (history.state) return;
    history.replaceState("seen", "");
    goToSection();
  });
}
