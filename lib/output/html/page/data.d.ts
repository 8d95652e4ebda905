// The data in the page, as far as the scripts read it. docs/json.md describes the report, and
// ../flame.h the trees.

interface FrameType { id: string; name: string; kind: string }
interface Named { class?: string; name: string; descriptor?: string; line?: number }
interface Counted { self: number; self_weight: number; self_share: number }
interface ByType { self_weight_by_type: Record<string, number> }
interface Row extends Named, Counted, ByType { total_share: number }

interface Finding {
  code: string;
  severity: string;
  message: string;
  advice: string;
  inputs: string[];
  symptoms: string[];
  figures: Record<string, number>;
}

interface Measure {
  kind: string;
  unit: string;
  main: boolean;
  samples: number;
  weight: number;
  samples_without_stack: number;
  complete: boolean;
  estimated: boolean;
  ranked_by: "weight" | "count";
  sites: (Named & Counted & ByType)[];
  classes: (Named & Counted & ByType)[];
  pools: (Named & Counted & ByType)[];
}

interface Side {
  recording: {
    name: string;
    jvm: string;
    writer: string;
    inputs: number;
    partial: boolean;
    start_ms: number;
    zone_ms: number;
    duration_ms: number;
    cores_user: number | null;
    cores_system: number | null;
    gc_pause_share: number | null;
    allocated_bytes_per_second: number | null;
  };
  profile: {
    kind: string;
    unit: string;
    by: string;
    filters: string;
    samples: number;
    weight: number;
    weight_unfiltered: number;
    bucket_ms: number;
  };
}

interface ProfileReport extends Side {
  findings: Finding[];
  frame_types: (FrameType & Counted & { frames_share: number })[];
  methods: Row[];
  rows: Row[];
  timeline: (Counted & ByType & { start_ms: number })[];
  measures: Measure[];
  warnings: string[];
}

interface Change { share_before: number; share_after: number; noise: boolean; matters: boolean }

interface DiffReport {
  before: Side;
  after: Side;
  matters: boolean;
  totals: {
    name: string;
    unit: string;
    per_second_before: number | null;
    per_second_after: number | null;
    matters: boolean;
  }[];
  tier_changes: (Named & {
    from: string;
    to: string;
    to_share_before: number;
    to_share_after: number;
  })[];
  new_findings: Finding[];
  gone_findings: Finding[];
  frame_types: (FrameType & { comparable: boolean; self: Change })[];
  rows: (Named & { self: Change; total: Change })[];
  warnings: string[];
}

interface PackedTree { boxes: number[]; merged_ppm: number }

interface Flame {
  types: number;
  unit: number;
  callees: PackedTree;
  callers: PackedTree;
  names: string[];
}
