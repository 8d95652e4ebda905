// The tooltip.
const { byId } = require("./dom.js");

function hideTip() {
  byId("tip").hidden = true;
}

/** @param {MouseEvent} event @param {Content[]} content */
function showTip({ clientX: x, clientY: y }, content) {
  const tip = byId("tip");
  tip.replaceChildren(...content);
  tip.hidden = !content.length;
  tip.style.left = "0";
  const { width, height } = tip.getBoundingClientRect();
  tip.style.left = `${Math.max(0, Math.min(x + 14, innerWidth - width - 20))}px`;
  tip.style.top = `${y + height + 24 > innerHeight ? y - height - 12 : y + 18}px`;
}

/** A finger gets none, since it would stay.
 * @param {HTMLElement} target @param {(event: PointerEvent) => Content[]} content */
function withTip(target, content) {
  target.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "touch") showTip(event, content(event));
  });
  target.addEventListener("pointerleave", hideTip);
  return target;
}

addEventListener("scroll", hideTip, { capture: true });

module.exports = { hideTip, withTip };
