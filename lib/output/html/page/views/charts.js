// Paints what happened over time: the JVM's readings, the samples as bars, and their heat map.
const { roundMs } = require("./clock.js");
const { themeColor } = require("./colors.js");
const { freshPen } = require("./dom.js");
const { ratio } = require("./words.js");

const NARROWEST_COLUMN = 4;
const MOST_ROWS = 20;

/** Divides a window into columns of a second or more, and those into cells. */
class Grid {
  /** @param {Ticks} window @param {number} tickMs @param {number} width */
  constructor({ from, to }, tickMs, width) {
    const spanMs = (to - from) * tickMs;
    const columnMs = roundMs(Math.max(1000, (spanMs * NARROWEST_COLUMN) / width));
    const ticks = Math.max(1, Math.round(columnMs / tickMs));
    this.from = from;
    this.to = to;
    this.width = width;
    this.cell = Math.ceil(ticks / MOST_ROWS);
    while (ticks % this.cell && this.cell < ticks / 8) this.cell++;
    this.rows = Math.ceil(ticks / this.cell);
    this.column = this.cell * this.rows;
  }

  /** @param {number} tick */
  x(tick) {
    return ((tick - this.from) / (this.to - this.from)) * this.width;
  }

  /** The ticks of the step that holds a tick. @param {number} tick @param {number} step
   * @returns {Ticks} */
  around(tick, step) {
    const inside = Math.max(this.from, Math.min(this.to - 1, tick));
    const from = this.from + Math.floor((inside - this.from) / step) * step;
    return { from, to: Math.min(this.to, from + step) };
  }

  /** Sums by step. @param {Float64Array} weights @param {number} step */
  sums(weights, step) {
    const sums = new Float64Array(Math.ceil((this.to - this.from) / step));
    for (let tick = this.from; tick < this.to; tick++)
      sums[Math.floor((tick - this.from) / step)] += weights[tick];
    return sums;
  }
}

/** @param {ArrayLike<number>} values */
const largest = (values) => Array.from(values).reduce((a, b) => Math.max(a, b), 0);

/** A level is a line, and anything else is bars.
 * @param {HTMLCanvasElement} canvas @param {Grid} grid @param {import("./clock.js").Clock} clock
 * @param {Series} series @param {boolean} isLevel */
function paintSeries(canvas, grid, clock, { startMs, widthMs, values }, isLevel) {
  const { pen, height } = freshPen(canvas);
  const top = largest(values);
  const spans = values.map((value, i) => ({
    left: grid.x(clock.tickOf(startMs[i])),
    right: grid.x(clock.tickOf(startMs[i] + widthMs)),
    y: height - ratio(value, top) * (height - 4),
  }));
  pen.fillStyle = pen.strokeStyle = themeColor("chart");
  if (!isLevel) {
    pen.globalAlpha = 0.55;
    for (const { left, right, y } of spans)
      pen.fillRect(left, y, Math.max(1, right - left - Number(right - left > 6)), height - y);
    return;
  }
  // A long gap is likely one between recordings.
  const longestGap = clock.isRelative ? Infinity : clock.spanMs / 4;
  const [line, area] = [new Path2D(), new Path2D()];
  const middles = spans.map(({ left, right, y }) => ({ x: (left + right) / 2, y }));
  middles.forEach(({ x, y }, i) => {
    if (spans.length < 40) pen.fillRect(x - 1.5, y - 1.5, 3, 3);
    if (!i || startMs[i] - startMs[i - 1] > longestGap) {
      line.moveTo(x, y);
      area.lineTo(middles[i - 1]?.x ?? x, height);
      area.lineTo(x, height);
    }
    line.lineTo(x, y);
    area.lineTo(x, y);
  });
  area.lineTo(middles[middles.length - 1].x, height);
  pen.lineWidth = 1.5;
  pen.stroke(line);
  pen.globalAlpha = 0.14;
  pen.fill(area);
}

/** Stacks the layers in each column. @param {HTMLCanvasElement} canvas @param {Grid} grid
 * @param {Layer[]} layers @param {number} top */
function paintLayers(canvas, grid, layers, top) {
  const { pen, height } = freshPen(canvas);
  const width = grid.x(grid.from + grid.column);
  /** @type {number[]} */
  const floors = [];
  for (const { color, weights } of layers) {
    pen.fillStyle = color || themeColor("plain");
    grid.sums(weights, grid.column).forEach((weight, i) => {
      const rise = ratio(weight, top) * (height - 4);
      floors[i] = (floors[i] ?? height) - rise;
      pen.fillRect(i * width, floors[i], width - Number(width > 6), rise);
    });
  }
}

/** Time runs down each column. @param {HTMLCanvasElement} canvas @param {Grid} grid
 * @param {Float64Array} weights @param {Ticks | undefined} range */
function paintHeat(canvas, grid, weights, range) {
  const { pen, height } = freshPen(canvas);
  const cells = grid.sums(weights, grid.cell);
  const [top, width, rise] = [largest(cells), grid.x(grid.from + grid.column), height / grid.rows];
  const [hot, kept, dropped] = ["heat", "wash", "quiet"].map(themeColor);
  cells.forEach((weight, i) => {
    const tick = grid.from + i * grid.cell;
    const isKept = !range || (tick + grid.cell > range.from && tick < range.to);
    /** @param {string} color @param {number} alpha */
    const fill = (color, alpha) => {
      pen.fillStyle = color;
      pen.globalAlpha = alpha;
      pen.fillRect(Math.floor(i / grid.rows) * width, (i % grid.rows) * rise,
        width - Number(width > 6), rise);
    };
    if (range && isKept) fill(kept, 1);
    const depth = 0.15 + 0.7 * (weight / top) ** 1.5;
    if (weight) fill(isKept ? hot : dropped, isKept ? depth : depth / 2);
  });
}

module.exports = { Grid, largest, paintHeat, paintLayers, paintSeries };
