// Small pieces of the page. Strings only ever become text nodes.
import { percent } from "./words.js";

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {() => void} onClick @param {(Node | string)[]} children */
export function button(onClick, ...children) {
  const made = element("button", "", ...children);
  made.addEventListener("click", onClick);
  return made;
}

/** Okabe and Ito's palette for the colour-blind, lightened so that black labels stay legible.
 * @type {Record<string, string>} */
const KIND_COLORS = {
  JIT_COMPILED: "#2bb08a",
  INTERPRETED: "#efb036",
  INLINED: "#94d2f6",
  NATIVE: "#d692b8",
  CPP: "#f3ea74",
  KERNEL: "#df6c1e",
  UNKNOWN: "#b4b8bf",
};
const OTHER_COMPILER_COLOR = "#418dd6";

/** @param {FrameType} type */
export const colorOf = ({ id, kind }) =>
  kind === "JIT_COMPILED" && id !== kind ? OTHER_COMPILER_COLOR : KIND_COLORS[kind];

/** @param {FrameType} type */
export function typeLabel(type) {
  const swatch = element("i", "swatch");
  swatch.style.background = colorOf(type);
  return element("span", "", swatch, type.name);
}

/** @typedef {[FrameType, number][]} Mix Types with their shares. */

/** @param {Mix} mix @param {"width" | "height"} direction */
export const segments = (mix, direction) =>
  mix.map(([type, share]) => {
    const segment = element("i", "");
    segment.style.background = colorOf(type);
    segment.style[direction] = `${100 * share}%`;
    return segment;
  });

/** @param {Mix} mix */
export const mixLines = (mix) =>
  mix.map(([type, share]) => element("p", "", typeLabel(type), ` ${percent(share)}`));

/** @param {MouseEvent} event @param {Node[]} content */
export function showTip({ clientX: x, clientY: y }, content) {
  const tip = byId("tip");
  tip.replaceChildren(...content);
  tip.hidden = false;
  tip.style.left = "0";
  const { width, height } = tip.getBoundingClientRect();
  tip.style.left = `${Math.max(0, Math.min(x + 14, innerWidth - width - 20))}px`;
  tip.style.top = `${y + height + 24 > innerHeight ? y - height - 12 : y + 18}px`;
}

export function hideTip() {
  byId("tip").hidden = true;
}

/** @param {HTMLElement} target @param {() => Node[]} content */
export function withTip(target, content) {
  target.addEventListener("mousemove", (event) => showTip(event, content()));
  target.addEventListener("mouseleave", hideTip);
  return target;
}

/** @param {"alarm" | "good" | ""} tone @param {string} label @param {string} text
 * @param {string[]} details */
export function addNotice(tone, label, text, ...details) {
  const lines = details.filter(Boolean).map((detail) => element("p", "quiet", detail));
  byId("findings").append(
    element("div", `finding ${tone}`, element("p", "", element("b", "", label), text), ...lines),
  );
}

/** @param {Finding} finding @param {string} label @param {Side} side */
export function addWarning({ code, message, advice, symptoms, inputs }, label, { recording }) {
  const named = inputs.slice(0, 5).join(", ") + (inputs.length > 5 ? ", \u2026" : "");
  const where = recording.inputs > 1 ? `In ${inputs.length} of ${recording.inputs}: ${named}` : "";
  const explained = symptoms.map((symptom) => `This explains ${symptom}`);
  addNotice("alarm", `${label} ${code}`, message, advice, ...explained, where);
}
