// The types that the views share.

type Content = Node | string;
type Explorer = import("./explorer.js").Explorer;
type Place = import("./address.js").Address;
type Selected = import("./selection.js").Selection;

/** `to` is excluded. */
interface Ticks { from: number; to: number }

/** Which samples are kept. */
interface Choice {
  kind: string;
  range: Ticks | undefined;
  /** The values that are kept of "type", "pool", "thread" or a field. */
  chosen: Map<string, string[]>;
  /** With the samples that are not kept. */
  compares: boolean;
}

/** All that the address holds. */
interface View extends Choice {
  /** The part of the time axis that is shown. */
  window: Ticks | undefined;
  /** The graph shows its callees or, reversed, its callers. */
  method: Method | undefined;
  isReversed: boolean;
  /** The ids of the methods from the root to the box that fills the width. */
  zoom: number[];
  search: string;
  widths: string;
}

interface Source {
  /** One, or a diff's two. */
  samples: Samples[];
  kinds: string[];
  firstKind: string;
  /** Those whose total is a lower bound. */
  partialKinds: string[];
  threads: Thread[];
  axis: Axis | null;
  clock: import("./clock.js").Clock | undefined;
  command: { name: string; filters: string; event: string; inputs: string[] };
  incomparableTypes: string[];
  /** Whether the diff found a method's change of self to be noise, which takes more than its shares. */
  isKnownNoise(choice: Choice, method: Method): boolean;
  noteOnTypes(kind: string): string;
  noteOnWork(kind: string): string;
}

/** A stripe of a bar or a box. */
interface Part { name: string; color: string; share: number }

/** A weight for each tick. */
interface Layer { name: string; color: string; weights: Float64Array }

interface TableColumn<T> {
  title: string;
  /** In place of the title. */
  head?: Content;
  /** Classes of page.css. A `wide` column is left out of a narrow page. */
  style?: string;
  cell(row: T): Content;
  key?(row: T): number | string;
}
