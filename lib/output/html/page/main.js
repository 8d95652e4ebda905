// Reads the page's data and shows it.
const { load } = require("./model/load.js");
const { showDiff } = require("./views/diff.js");
const { byId } = require("./views/dom.js");
const { Explorer } = require("./views/explorer.js");
const { showReport } = require("./views/report.js");
const { sourceOf } = require("./views/source.js");

/** Follows the system until the button is pressed. @param {() => void} repaint */
function setUpTheme(repaint) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} [isDark] */
  const choose = (isDark) => {
    const isOn = document.documentElement.classList.toggle("dark", isDark);
    byId("theme").setAttribute("aria-pressed", String(isOn));
    repaint();
  };
  system.addEventListener("change", () => choose(system.matches));
  byId("theme").addEventListener("click", () => choose());
  choose(system.matches);
}

/** @param {Page} page */
function show(page) {
  const source = sourceOf(page);
  const explorer = source.kinds.length ? new Explorer(source) : undefined;
  if ("diff" in page) showDiff(page.diff, explorer);
  else showReport(page.report, explorer);
  document.title = `${byId("title").textContent} \u2013 jfrframes`;
  setUpTheme(() => explorer?.show());
  byId("loading").hidden = true;
  if (explorer && location.hash.length > 1) byId("explorer").scrollIntoView();
}

load().then(show).catch((error) => {
  byId("loading").textContent = `This report can't be shown: ${error}`;
  reportError(error);
});
