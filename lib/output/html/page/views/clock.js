// Times on the axis: since the start of a short recording, as findings tell them, or else by the
// clock in its zone.
const { duration, instant } = require("./words.js");

const DAY = 86_400_000;
const ROUND_MS = [
  10, 20, 50, 100, 200, 500,
  ...[1, 2, 5, 10, 15, 30].flatMap((n) => [n * 1000, n * 60_000]),
  ...[1, 2, 3, 6, 12].map((hours) => hours * 3_600_000),
].sort((a, b) => a - b);

/** The shortest round time of at least this. @param {number} ms */
const roundMs = (ms) => ROUND_MS.find((round) => round >= ms) ?? Math.ceil(ms / DAY) * DAY;

class Clock {
  /** @param {Axis} axis @param {Side["recording"]} recording */
  constructor(axis, { inputs, start_ms: startMs, zone_ms: zoneMs }) {
    this.axis = axis;
    this.spanMs = axis.ticks * axis.tickMs;
    this.isRelative = inputs === 1 && this.spanMs <= 600_000;
    const firstMs = Math.abs(startMs - axis.startMs) < axis.tickMs ? axis.startMs : startMs;
    this.originMs = this.isRelative ? firstMs : -zoneMs;
  }

  /** Since the epoch. @param {number} tick */
  msOf(tick) {
    return this.axis.startMs + tick * this.axis.tickMs;
  }

  /** @param {number} ms */
  tickOf(ms) {
    return (ms - this.axis.startMs) / this.axis.tickMs;
  }

  /** @param {number} ms @param {number} stepMs How finely it is told. */
  label(ms, stepMs) {
    const since = ms - this.originMs;
    if (this.isRelative) return `${Number((Math.max(0, since) / 1000).toFixed(2))} s`;
    const end = stepMs < 1000 ? 22 : stepMs < 60_000 ? 19 : 16;
    return instant(since).slice(this.spanMs > DAY ? 5 : 11, end).replace("T", " ");
  }

  /** @param {Ticks} ticks */
  period({ from, to }) {
    const length = (to - from) * this.axis.tickMs;
    const [start, end] = [from, to].map((tick) => this.label(this.msOf(tick), length / 10));
    return `${start} to ${end}${this.isRelative ? "" : ` (${duration(length)})`}`;
  }

  /** Round times, each with its place from 0 to 1. @param {Ticks} window @param {number} most */
  marks({ from, to }, most) {
    const [start, end] = [this.msOf(from), this.msOf(to)];
    const step = roundMs((end - start) / most);
    const first = this.originMs + Math.ceil((start - this.originMs) / step) * step;
    return Array.from({ length: Math.floor((end - first) / step) + 1 }, (_, i) => first + i * step)
      .map((ms) => ({ place: (ms - start) / (end - start), label: this.label(ms, step) }));
  }
}

module.exports = { Clock, roundMs };
