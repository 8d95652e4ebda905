// The JSON report, as far as the views read it. docs/json.md describes it.

interface FrameType { id: string; name: string; kind: string }

/** The samples that show a finding. */
interface Evidence {
  profile: string;
  from_ms?: number;
  to_ms?: number;
  pool?: string;
  endpoint?: string;
  site?: string;
}

interface Finding {
  code: string;
  severity: string;
  message: string;
  advice: string;
  symptoms: string[];
  scope: string;
  view: Evidence | null;
}

interface PoolTime {
  name: string;
  threads: number;
  virtual: boolean;
  whole_ns: number;
  running_ns: number;
  lock_ns: number;
  io_ns: number;
  pinned_ns: number;
  idle_ns: number;
  unseen_ns: number;
}

interface Wait {
  kind: string;
  site: string;
  caller: string;
  on: string;
  waits: number;
  waited_ns: number;
  longest_ns: number;
}

interface Endpoint {
  endpoint: string;
  count: number;
  p50_ns: number;
  p99_ns: number;
  longest_ns: number;
  total_ns: number;
  running_ns: number;
  waiting_ns: number;
}

/** A row of `--by`. */
interface GroupName { class: string; name: string; descriptor: string; line: number }
interface Group extends GroupName {
  self: number;
  self_weight: number;
  self_share: number;
  total: number;
  total_share: number;
}

interface Side {
  recording: {
    name: string;
    inputs: number;
    partial: boolean;
    start_ms: number;
    zone_ms: number;
    cores_user: number | null;
    cores_system: number | null;
    cores_allowed: number | null;
    allocated_bytes_per_second: number | null;
  };
  profile: {
    kind: string;
    unit: string;
    by: string;
    filters: string;
    sees_jvm_threads: boolean;
    samplers: { event: string; used: boolean }[];
  };
  vitals: {
    live_heap_bytes: number | null;
    live_heap_is_upper_bound: boolean;
    most_heap_bytes: number | null;
    heap_trend: string;
    threads: number | null;
    pause_share: number | null;
  };
  words: {
    origin: string;
    samples: string;
    filters: string;
    wall_clock: string;
    verdict: string;
    no_samples: string;
    not_judged: string;
    is_about_waiting: boolean;
  };
}

interface ProfileReport extends Side {
  labels: Record<string, string>;
  findings: Finding[];
  thread_time: PoolTime[];
  waits: Wait[];
  requests: Endpoint[];
  rows: Group[];
  measures: {
    kind: string;
    main: boolean;
    complete: boolean;
    ranked_by: "count" | "weight";
    samples: number;
    samples_without_stack: number;
  }[];
  inputs: { name: string }[];
  warnings: string[];
}

interface DiffReport {
  labels: Record<string, string>;
  before: Side;
  after: Side;
  headlines: {
    kind: string;
    tone: "worse" | "better" | "neutral";
    label: string;
    text: string;
    name: string;
    finding?: number;
  }[];
  legend: { noise: string; incomparable: string };
  totals: {
    id: string;
    name: string;
    unit: string;
    per_second_before: number | null;
    per_second_after: number | null;
    matters: boolean;
  }[];
  vitals: {
    id: string;
    name: string;
    before: number | null;
    after: number | null;
    matters: boolean;
  }[];
  waits: {
    site: string;
    threads_before: number;
    threads_after: number;
    matters: boolean;
    before: Wait | null;
    after: Wait | null;
  }[];
  rows: (GroupName & { self: { share_before: number; share_after: number; noise: boolean } })[];
  new_findings: Finding[];
  frame_types: (FrameType & { comparable: boolean })[];
  warnings: string[];
}
