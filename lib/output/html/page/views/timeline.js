// The charts on their one axis, and choosing a period on them by pointer or by keys.
const { Grid, largest, paintHeat, paintLayers, paintSeries } = require("./charts.js");
const { colorOf, swatch } = require("./colors.js");
const { button, byId, element } = require("./dom.js");
const { Selection, keyOf } = require("./selection.js");
const { hideTip, withTip } = require("./tip.js");
const { amount, brief, capitalized, duration, kindName, percent } = require("./words.js");

const SERIES_NAMES =
  new Map([["cpu", "CPU load"], ["live-heap", "Live heap"], ["pauses", "GC pauses"]]);
const LEVELS = ["live-heap", "threads"];
const LEAST_DRAG = 4;

/** @param {Series} series */
const seriesName = ({ name, isUpperBound }) =>
  isUpperBound ? "Heap after GC" : SERIES_NAMES.get(name) ?? capitalized(name);

/** @param {Series} series @param {number} value */
function reading({ unit }, value) {
  if (unit === "share") return percent(value);
  if (unit === "bytes" || unit === "nanoseconds") return amount(value, unit);
  return `${value < 10 ? Number(value.toFixed(2)) : brief(value)} ${unit}`;
}

/** @param {string} style @param {string} title */
function addLane(style, title) {
  const canvas = document.createElement("canvas");
  const [name, scale] = [element("b", "", title), element("span", "")];
  const node = element("div", `lane ${style}`, element("p", "", name, scale), canvas);
  byId("lanes").append(node);
  return { node, canvas, name, scale };
}

/** The samples of each frame type, over all the time.
 * @param {Source} source @param {Choice} choice @returns {Layer[]} */
function layersOf(source, choice) {
  const { profile, types, sides: [sums] } = new Selection(source, choice);
  if (!profile.hasTypes) return [{ name: "", color: "", weights: sums.overTime() }];
  return types.filter((_, i) => sums.total.byType[i]).map((type) => {
    const chosen = new Map(choice.chosen).set("type", [type.id]);
    const weights = new Selection(source, { ...choice, chosen }).sides[0].overTime();
    return { name: type.name, color: colorOf(type), weights };
  });
}

class Timeline {
  /** @param {Place} address @param {import("./clock.js").Clock} clock */
  constructor(address, clock) {
    this.address = address;
    this.clock = clock;
    this.node = byId("timeline");
    this.readings = address.source.samples[0].series
      .filter(({ name, values }) => values.filter(Boolean).length > Number(LEVELS.includes(name)))
      .map((series) => ({ series, ...addLane("", seriesName(series)) }));
    this.bars = addLane("samples", "");
    this.heat = addLane("heat", "Heat map");
    this.grid = new Grid({ from: 0, to: 1 }, 1, 1);
    /** @type {{key: string, unit: string, layers: Layer[], all: Float64Array}} */
    this.samples = { key: "", unit: "", layers: [], all: new Float64Array() };
    withTip(this.node, (event) => (event.buttons ? [] : this.describe(event)));
    this.node.addEventListener("pointerdown", (event) => this.drag(event));
    this.node.addEventListener("keydown", (event) => this.press(event));
    byId("time-card").hidden = false;
  }

  /** The ticks under the pointer: a cell of the heat map, or else a step of the charts.
   * @param {MouseEvent} event @param {boolean} isOnHeat @param {number} step */
  ticksAt({ clientX, clientY }, isOnHeat, step) {
    const { grid } = this;
    const { left } = this.bars.canvas.getBoundingClientRect();
    const tick = grid.from + ((clientX - left) / grid.width) * (grid.to - grid.from);
    if (!isOnHeat) return grid.around(tick, step);
    const { top, height } = this.heat.canvas.getBoundingClientRect();
    const row = Math.max(0, Math.min(grid.rows - 1, ((clientY - top) / height) * grid.rows));
    return grid.around(grid.around(tick, grid.column).from + row * grid.cell, grid.cell);
  }

  /** @param {PointerEvent} event */
  describe(event) {
    if (!(event.target instanceof HTMLCanvasElement)) return [];
    const { clock, samples } = this;
    const ticks = this.ticksAt(event, event.target === this.heat.canvas, this.grid.column);
    const ms = clock.msOf(this.ticksAt(event, false, 1).from);
    const lines = this.readings.flatMap(({ series }) => {
      const i = series.startMs.findIndex((start) => start <= ms && ms < start + series.widthMs);
      return i < 0 ? [] : [`${seriesName(series)} ${reading(series, series.values[i])}`];
    });
    const parts = samples.layers.flatMap(({ name, color, weights }) => {
      const weight = weights.subarray(ticks.from, ticks.to).reduce((a, b) => a + b, 0);
      const words = `${name || this.bars.name.textContent} ${amount(weight, samples.unit)}`;
      return weight ? [swatch(color || "var(--plain)", words)] : [];
    });
    return [element("p", "title", clock.period(ticks)),
      ...[...parts, ...lines].map((line) => element("p", "", line))];
  }

  /** A click chooses a column or a cell. @param {PointerEvent} down */
  drag(down) {
    if (down.button || !(down.target instanceof HTMLCanvasElement)) return;
    const isOnHeat = down.target === this.heat.canvas;
    /** @param {PointerEvent} event @returns {Ticks} */
    const rangeTo = (event) => {
      const isClick = Math.abs(event.clientX - down.clientX) < LEAST_DRAG;
      const step = isClick ? this.grid.column : this.grid.cell;
      const [a, b] = [down, event].map((end) => this.ticksAt(end, isOnHeat, step));
      return { from: Math.min(a.from, b.from), to: Math.max(a.to, b.to) };
    };
    const dragging = new AbortController();
    const { signal } = dragging;
    hideTip();
    this.node.setPointerCapture(down.pointerId);
    this.node.addEventListener("pointermove", (event) => {
      this.showRange(rangeTo(event));
    }, { signal });
    this.node.addEventListener("pointerup", (event) => {
      dragging.abort();
      this.address.go({ range: rangeTo(event) });
    }, { signal });
    this.node.addEventListener("pointercancel", () => {
      dragging.abort();
      this.showRange(this.address.view.range);
    }, { signal });
  }

  /** Left and right move by a column, and up and down by a cell. With Shift, only the end moves.
   * @param {KeyboardEvent} event */
  press(event) {
    const { grid, address } = this;
    const { range } = address.view;
    if (event.key === "Escape" && range) {
      event.stopPropagation();
      address.go({ range: undefined });
    }
    const step = new Map([["ArrowLeft", -grid.column], ["ArrowRight", grid.column],
      ["ArrowUp", -grid.cell], ["ArrowDown", grid.cell]]).get(event.key);
    if (!step || event.altKey) return;
    event.preventDefault();
    if (!range) {
      address.go({ range: grid.around(grid.from, Math.abs(step)) });
      return;
    }
    const move = Math.min(step, grid.to - range.to);
    const from = event.shiftKey ? range.from : Math.max(grid.from, range.from + move);
    const to = range.to + (event.shiftKey ? move : from - range.from);
    if (from < to) address.go({ range: { from, to } });
  }

  /** @param {Ticks | undefined} range */
  showRange(range) {
    const { grid } = this;
    const band = byId("band");
    band.hidden = !range;
    byId("period").textContent = range ? this.clock.period(range) : "Drag to choose a period.";
    if (range) {
      band.style.left = `${grid.x(range.from)}px`;
      band.style.width = `${grid.x(range.to) - grid.x(range.from)}px`;
    }
    paintHeat(this.heat.canvas, grid, this.samples.all, range);
  }

  /** @param {View} view */
  sum({ kind, chosen }) {
    const { source } = this.address;
    const choice = { kind, chosen, range: undefined, compares: false };
    if (keyOf(choice) === this.samples.key) return;
    const layers = layersOf(source, choice);
    const all = new Float64Array(this.clock.axis.ticks);
    for (const { weights } of layers) weights.forEach((weight, tick) => (all[tick] += weight));
    const profile = source.samples[0].profiles.find((each) => each.kind === kind);
    const unit = !profile || profile.isCounted ? "samples" : profile.unit;
    this.samples = { key: keyOf(choice), unit, layers, all };
  }

  /** @param {View} view */
  show(view) {
    const { clock, bars, heat, address } = this;
    const { tickMs, ticks } = clock.axis;
    const window = view.window ?? { from: 0, to: ticks };
    const grid = (this.grid = new Grid(window, tickMs, Math.max(1, bars.canvas.clientWidth)));
    this.sum(view);
    for (const { series, canvas, scale } of this.readings) {
      scale.textContent = `up to ${reading(series, largest(series.values))}`;
      paintSeries(canvas, grid, clock, series, LEVELS.includes(series.name));
    }
    const top = largest(grid.sums(this.samples.all, grid.column));
    bars.name.textContent = view.kind === "cpu" ? "CPU samples" : kindName(view.kind);
    bars.scale.textContent =
      `up to ${amount(top, this.samples.unit)} in ${duration(grid.column * tickMs)}`;
    paintLayers(bars.canvas, grid, this.samples.layers, top);
    heat.node.hidden = grid.rows < 2;
    heat.scale.textContent = `${duration(grid.cell * tickMs)} a cell`;
    this.node.classList.toggle("has-heat", !heat.node.hidden);
    this.showRange(view.range);

    byId("axis").replaceChildren(...clock.marks(window, grid.width / 90).map(({ place, label }) => {
      const mark = element("span", place > 0.96 ? "last" : "", label);
      mark.style.left = `${100 * place}%`;
      return mark;
    }));
    const canZoom = view.range && JSON.stringify(view.range) !== JSON.stringify(view.window);
    byId("time-actions").replaceChildren(
      canZoom ? button("time in", () => address.go({ window: view.range }), "Zoom in") : "",
      view.window ? button("time out", () => address.go({ window: undefined }), "Zoom out") : "");
  }
}

module.exports = { Timeline };
