// Reads the page's data and shows it.
import { showDiff } from "./diff.js";
import { addNotice, byId } from "./dom.js";
import { Explorer } from "./explorer.js";
import { showProfile } from "./report.js";

/** Follows the system until the button is pressed. @param {() => void} repaint */
function setUpTheme(repaint) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} [isDark] */
  const choose = (isDark) => {
    byId("theme").ariaPressed = String(document.documentElement.classList.toggle("dark", isDark));
    repaint();
  };
  system.addEventListener("change", () => choose(system.matches));
  byId("theme").addEventListener("click", () => choose());
  choose(system.matches);
}

function main() {
  /** @type {{report: ProfileReport | DiffReport, flame: Flame}} */
  const { report, flame } = JSON.parse(byId("data").textContent ?? "");
  const isDiff = "after" in report;
  const { unit, by } = (isDiff ? report.after : report).profile;
  const explorer = new Explorer(flame, report.frame_types, unit, isDiff);
  const [problem, ...others] = report.warnings;
  if (problem) addNotice("alarm", "Input", problem, ...others);
  if (isDiff) showDiff(report, explorer);
  else showProfile(report, explorer);
  if (by !== "method") byId("rows-title").textContent = `By ${by}`;
  document.title = `${byId("title").textContent} \u2013 jfrframes`;
  setUpTheme(() => explorer.graph.layOut());
}

main();
