// Small pieces of the page. Strings only ever become text nodes.

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} className @param {Content[]} children */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** `key` names it from one drawing of the page to the next.
 * @param {string} key @param {() => void} onClick @param {Content[]} children */
function button(key, onClick, ...children) {
  const made = element("button", "", ...children);
  made.dataset.key = key;
  made.addEventListener("click", onClick);
  return made;
}

/** @param {string} key @param {boolean} isOn @param {() => void} onClick
 * @param {Content[]} children */
function toggle(key, isOn, onClick, ...children) {
  const made = button(key, onClick, ...children);
  made.setAttribute("aria-pressed", String(isOn));
  return made;
}

/** @param {string} label @param {string} text */
function copyButton(label, text) {
  const made = button(label, async () => {
    const copied = navigator.clipboard?.writeText(text).then(() => true, () => false);
    made.textContent = (await copied) ? "Copied" : "Not allowed";
    setTimeout(() => (made.textContent = label), 1500);
  }, label);
  return made;
}

/** It is hidden if it has no text. @param {Content[]} children */
const remark = (...children) => element("p", "quiet", ...children.filter(Boolean));

/** If `draw` replaces the button that has the focus, it goes to the new one; and if there is none,
 * to the nearest part of the page that can take it. @param {() => void} draw */
function keepingFocus(draw) {
  const had = /** @type {HTMLElement} */ (document.activeElement);
  const home = /** @type {HTMLElement | null} */ (had.closest("[id][tabindex]"));
  draw();
  if (had.isConnected || document.activeElement !== document.body) return;
  const heir = [...document.querySelectorAll("button")]
    .find(({ dataset }) => dataset.key === had.dataset.key);
  (heir ?? home)?.focus({ preventScroll: true });
}

/** Clears a canvas, and gives a pen that draws in CSS pixels. @param {HTMLCanvasElement} canvas */
function freshPen(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height };
}

module.exports = {
  button, byId, copyButton, element, freshPen, keepingFocus, remark, toggle,
};
