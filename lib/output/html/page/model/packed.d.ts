// The samples as the page holds them. ../../tree.h and ../../rows.h describe the columns.

/** Deflated, in base64. */
type Column = string;

type TreeColumns = Record<"dropped" | "added" | "calls" | "methods" | "types", Column>;

type RowColumn =
  "stacks" | "ticks" | "counts" | "weights" | "lengths" | "offsets" | "periods" | "times";

interface PackedRows extends Record<RowColumn, Column> {
  kind: string;
  unit: string;
  hasTypes: boolean;
  isCounted: boolean;
  thinned: boolean;
  /** Before and after thinning. */
  rows: number;
  kept: number;
  labels: Record<string, Column>;
}

interface PackedSide {
  isKindChosen: boolean;
  options: string[];
  axis: Axis | null;
  series: Series[];
  tree: TreeColumns;
  profiles: PackedRows[];
}

interface PackedSamples {
  types: FrameType[];
  sides: PackedSide[];
  /** A class and a name for each. */
  methods: Column;
  labels: Column;
}
