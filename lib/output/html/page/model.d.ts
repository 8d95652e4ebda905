// What the page's views know of the samples. model/ unpacks them and sums them.

/** Weights are in the profile's unit. */
interface Amount { count: number; weight: number }
/** `byType` has the weight of each of `Samples.types`. */
interface Typed extends Amount { byType: ArrayLike<number> }

/** Overloads are one method. `name` is `package.Class.method`, as `--include` sees it. */
interface Method { id: number; name: string; className: string; methodName: string }
interface Thread { id: number; name: string; pool: string }

interface Profile {
  kind: string;
  unit: string;
  /** Whether its samples were thinned, so that figures are estimates; and the share that was kept. */
  thinned: boolean;
  keptShare: number;
  /** The frame types mean something (not so for waits). */
  hasTypes: boolean;
  /** Its weights are no total, so that samples stand for them. */
  isCounted: boolean;
  /** The names of its fields, such as "state" and "class", each with its values. */
  fields: Map<string, string[]>;
}

/** Ticks are numbered from 0, which starts at `startMs` since the epoch. */
interface Axis { startMs: number; tickMs: number; ticks: number }

/** A reading over time, from the JVM's own events: "cpu" in cores, "live-heap" in bytes, "pauses" as
 * a share, and "waiting" and "threads" in threads. Pauses and waits leave out where they are 0. */
interface Series {
  name: string;
  unit: string;
  startMs: number[];
  widthMs: number;
  values: number[];
  limit?: number;
  /** Of the heap after young collections, which leave old garbage. */
  isUpperBound: boolean;
}

/** Each part that is absent keeps all. */
interface Filter {
  profile: number;
  /** Ticks; `to` is excluded. */
  range?: { from: number; to: number };
  threads?: Set<number>;
  /** By a field's name, the indexes of its values. One that the profile lacks has only "". */
  fields?: Map<string, Set<number>>;
  leafTypes?: Set<number>;
  /** Each sample weighs 1. */
  byCount?: boolean;
  /** Keeps what `range`, `threads` and `fields` together would drop. */
  rest?: boolean;
}

/** A box of a flame graph. Its children are worked out when they are first asked for, the widest first. */
interface Box {
  /** Null for the root. Marks such as "[truncated]" and "[no stack]" pose as methods. */
  method: Method | null;
  parent: Box | null;
  total: Typed; // by the type of this box's frame
  self: Amount;
  children(): Box[];
}

interface MethodRow { method: Method; self: Typed; total: Amount }
interface NamedRow { name: string; self: Typed }

interface Sums {
  total: Typed; // by the type of the leaf
  /** The weight of all frames of each type, for the `frames` column. */
  frames(): ArrayLike<number>;
  /** From the roots down, or from the leaves up. */
  graph(reversed: boolean): Box;
  /** A root for the method, with its callees or its callers across all its occurrences. Each sample counts once. */
  around(method: Method, side: "callees" | "callers"): Box;
  /** Every method that has samples. */
  methods(): MethodRow[];
  /** "own-line" (your code, worded as in the text report), "pool", "thread", "work", or the name of a field. */
  rows(by: string): NamedRow[];
  /** Samples with a match anywhere in the stack, each counted once. */
  matched(matches: Matches): Amount;
  /** The weight in each tick. It ignores the filter's `range` and `rest`. */
  overTime(): Float64Array;
}

/** One flag for each method. */
type Matches = Uint8Array;

interface Samples {
  types: FrameType[];
  methods: Method[];
  /** Empty, and `axis` null, if the profile was read without them. */
  threads: Thread[];
  axis: Axis | null;
  /** The main one first. Empty for a recording without samples. */
  profiles: Profile[];
  /** Whether the command line named the main one. */
  isKindChosen: boolean;
  /** Words of the command line that are no filter, but change the figures. */
  options: string[];
  series: Series[];
  select(filter: Filter): Sums;
  /** Text or a POSIX extended expression, in linear time. Also takes a name as the page or the text report prints it. */
  search(query: string): { matches: Matches; count: number } | { error: string };
}

// model/load.js exports `load(): Promise<Page>`.
// A diff's two sides have the same `methods` and `types`, so an id means the same in both.
type Page =
  | { report: ProfileReport; samples: Samples }
  | { diff: DiffReport; before: Samples; after: Samples };
