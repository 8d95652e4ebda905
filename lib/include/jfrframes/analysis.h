/* Findings about a profile, the difference between two profiles, and conditions for a CI gate.
 *
 * Each object borrows the profiles that it was made from, and must be freed before them. What its
 * accessors return is borrowed until then. Lists give NULL past their last item. */
#ifndef JFRFRAMES_ANALYSIS_H
#define JFRFRAMES_ANALYSIS_H

#include "profile.h"

typedef struct jfrf_findings jfrf_findings;

/** A number that a finding rests on. A fixed value, so its arrays can be indexed. */
typedef struct jfrf_figure {
    const char *name; /**< Ends in its unit, as "pauses_ns" does, unless it is a count. */
    double value;     /**< A share runs from 0 to 1. */
} jfrf_figure;

/** The samples that show a finding. A fixed value. */
typedef struct jfrf_view {
    jfrf_profile_kind profile; /**< JFRF_PROFILE_AUTO if none do. */
    int64_t from_ms, to_ms;    /**< Since the epoch; both 0 for all of the time. */
    const char *pool;          /**< Or "". */
    const char *site;          /**< A method or a line, as the message names it; or "". */
    const char *endpoint;      /**< Or "". */
} jfrf_view;

typedef struct jfrf_finding {
    const char *code;    /**< Such as "huge-method". */
    bool is_warning;     /**< Otherwise a note. */
    const char *message; /**< What was seen, and what it costs. Of several inputs, in the worst. */
    const char *advice;  /**< What to try, or "". */
    /* These end in NULL. */
    const char *const *methods;  /**< As `Class.method`. */
    const char *const *inputs;   /**< Those that it holds for. */
    const char *const *symptoms; /**< Findings that this one explains, as "code: message". */
    const jfrf_figure *figures;  /**< Those that are known, of the same input as `message`. */
    size_t figure_count;
    const char *scope; /**< "In 1 of 2 inputs: a.jfr", or "" where that goes without saying. */
    jfrf_view view;    /**< Of the same input as `message`. */
} jfrf_finding;

/** The code of each finding that a condition can name, or NULL past the last. They are static. */
JFRF_API const char *jfrf_finding_code(size_t index);

/** Judges each of the profile's inputs alone. The caller frees `*findings`. */
JFRF_API jfrf_status jfrf_findings_new(const jfrf_profile *profile, jfrf_findings **findings,
                                       jfrf_error *error);

/** Warnings first, and causes before what they might explain. */
JFRF_API const jfrf_finding *jfrf_findings_at(const jfrf_findings *findings, size_t index);

JFRF_API void jfrf_findings_free(jfrf_findings *findings); /**< Accepts NULL. */

/** The vital signs that a jfrf_recording lacks. A figure that is unknown is negative. */
typedef struct jfrf_vitals {
    /* These are known only of a single input. */
    int64_t live_heap_bytes;       /**< After the last collection. */
    bool is_live_heap_upper_bound; /**< Only young collections were seen of late. */
    int64_t most_heap_bytes;
    const char *heap_trend; /**< "steady", "growing" or "unknown". */
    int64_t threads;        /**< Platform threads, at the end. */

    double pause_share; /**< Of the time: for the collector, and at any other safepoint. */
} jfrf_vitals;

/** How the threads of one pool spent their time. Short waits go unrecorded, so they are in
 *  `unseen_ns`, with waits that never ended, unless samples show that they are a task's I/O. The
 *  parts add up to `whole_ns`. */
typedef struct jfrf_pool_time {
    const char *name;
    double threads;  /**< Alive on average; or, of virtual threads, those seen at any one time. */
    bool is_virtual; /**< Then only the time that was seen is known. */
    uint64_t whole_ns;
    uint64_t running_ns; /**< By the CPU samples. */
    uint64_t lock_ns;    /**< Any wait for another thread inside a task. */
    uint64_t io_ns, pinned_ns;
    uint64_t idle_ns; /**< Waiting for work, or asleep. */
    uint64_t unseen_ns;
} jfrf_pool_time;

/** A site at which threads wait inside their tasks. Text that is unknown is "". */
typedef struct jfrf_wait {
    /** "lock", "connection", "queue", "permit", "result", "other", "socket-read", "socket-write",
     *  "reply", "file" or "pinned". Or "short-socket-read" or "short-file": calls that left no
     *  events, whose time is an estimate from samples, and whose count is 0. */
    const char *kind;
    const char *site;    /**< As "Checkout.pay:31 > HikariDataSource.getConnection". */
    const char *caller;  /**< The user's line that leads there for half of the time or more. */
    const char *on;      /**< Likewise, the lock's class, the host and port, or the path. */
    const char *pool;    /**< That waits there most. */
    jfrf_amount amount;  /**< Waits, and their nanoseconds. */
    uint64_t longest_ns; /**< 0 if unknown. */
} jfrf_wait;

/* Where the time went, in all the inputs together. Only a filter on time applies to these, and
 * under any other the two lists are empty. They hold up to 32 items, the busiest first. */
JFRF_API const jfrf_vitals *jfrf_findings_vitals(const jfrf_findings *findings);
JFRF_API const jfrf_pool_time *jfrf_findings_pool(const jfrf_findings *findings, size_t index);
JFRF_API const jfrf_wait *jfrf_findings_wait(const jfrf_findings *findings, size_t index);

/** The requests of one endpoint: spans that have the field `endpoint`, or a contextual text. */
typedef struct jfrf_endpoint {
    const char *name; /**< "[other]" for all but the 200 with the most time. */
    uint64_t count;
    uint64_t p50_ns, p99_ns; /**< Within about 3%. */
    uint64_t longest_ns, total_ns;
    uint64_t running_ns; /**< An estimate, by samples. */
    uint64_t waiting_ns; /**< The recorded waits, or a wall clock's estimate if that is more. */
} jfrf_endpoint;

/** Those with the most time first. Filters apply as they do to the two lists above. */
JFRF_API const jfrf_endpoint *jfrf_findings_endpoint(const jfrf_findings *findings, size_t index);

typedef struct jfrf_diff jfrf_diff;

/** How a share of the samples moved. Shares run from 0 to 1. A fixed value. */
typedef struct jfrf_change {
    jfrf_amount before, after;
    double share_before, share_after;
    bool is_noise; /**< Sampling, or a shift under unchanged code, can explain the move. */
    /** It is no noise, and at least five points. Where the profile's total moved, its own amount
     *  in a second also went the way of its share. */
    bool matters;
} jfrf_change;

/** How much was done in a second, by a mean JVM of each side. */
typedef struct jfrf_total_change {
    const char *id;       /**< "gc", or the name of a kind of profile: "cpu", "alloc", "lock". */
    const char *name;     /**< For people: "Lock waits". */
    jfrf_unit unit;       /**< A busy core is 10^9 nanoseconds a second. */
    double before, after; /**< Negative if unknown. */
    bool matters;         /**< It is no noise, no trifle, and at least a third of the larger. */
} jfrf_total_change;

/** How a vital sign moved. */
typedef struct jfrf_vital_change {
    const char *id;       /**< Its name in jfrf_vitals. */
    const char *name;     /**< For people: "Live heap". */
    double before, after; /**< Negative if unknown. */
    bool matters;         /**< It is no trifle, and at least a third of the larger. */
} jfrf_vital_change;

/** How the waiting at one site moved. Its line may differ within its method. */
typedef struct jfrf_wait_change {
    const jfrf_wait *before, *after; /**< NULL for a side that does not list it. */
    /** That wait there, on average. Of a side that does not list it, an upper bound. */
    double threads_before, threads_after;
    bool matters; /**< It is no noise, and at least half a thread and a third of the larger. */
} jfrf_wait_change;

typedef struct jfrf_type_change {
    const jfrf_frame_type *type;
    jfrf_change self;
    bool is_comparable; /**< False if only one writer can record it; then it never matters. */
} jfrf_type_change;

typedef struct jfrf_row_change {
    const jfrf_row *row; /**< For its names: the new profile's, if it has one. */
    jfrf_change self, total;
    const char *site; /**< If `self` matters, the user's line that moved most with it; or "". */
} jfrf_row_change;

/** A method whose own samples moved from one kind of frame to another. */
typedef struct jfrf_tier_change {
    const jfrf_row *before, *after;
    jfrf_frame_kind from, to;
    double from_share_before, from_share_after; /**< Of the method's own samples. */
    double to_share_before, to_share_after;
} jfrf_tier_change;

/** Profiles that measure different things are JFRF_INVALID_ARGUMENT, unless a JVM had no samples of
 *  the other's kind and none was asked for: then that side is empty. Shifts are told from changes
 *  only if both have `for_diff`, or stacks with lines. The caller frees `*diff`. */
JFRF_API jfrf_status jfrf_diff_new(const jfrf_profile *before, const jfrf_profile *after,
                                   jfrf_diff **diff, jfrf_error *error);

/** Whether any total, vital sign, wait, share, tier or warning changed in a way that matters. */
JFRF_API bool jfrf_diff_matters(const jfrf_diff *diff);

/** "cpu", "alloc" and "gc", and then the other kinds of profile that can be compared. */
JFRF_API const jfrf_total_change *jfrf_diff_total(const jfrf_diff *diff, size_t index);

/** "live_heap_bytes", "pause_share" and "threads". */
JFRF_API const jfrf_vital_change *jfrf_diff_vital(const jfrf_diff *diff, size_t index);

/** Those that moved furthest first. There are none unless both sides have the same writer. */
JFRF_API const jfrf_wait_change *jfrf_diff_wait(const jfrf_diff *diff, size_t index);

JFRF_API const jfrf_type_change *jfrf_diff_frame_type(const jfrf_diff *diff, size_t index);

/** The rows of JFRF_TABLE_ROWS, those whose own share moved furthest first. */
JFRF_API const jfrf_row_change *jfrf_diff_row(const jfrf_diff *diff, size_t index);

/** Hottest first. */
JFRF_API const jfrf_tier_change *jfrf_diff_tier_change(const jfrf_diff *diff, size_t index);

/** Warnings that only the later profile has, and those that only the earlier one has. */
JFRF_API const jfrf_finding *jfrf_diff_new_finding(const jfrf_diff *diff, size_t index);
JFRF_API const jfrf_finding *jfrf_diff_gone_finding(const jfrf_diff *diff, size_t index);

JFRF_API void jfrf_diff_free(jfrf_diff *diff); /**< Accepts NULL. */

/** The caller owns this, and sets `size` to its sizeof. */
typedef struct jfrf_verdict {
    size_t size;
    bool fails; /**< The condition holds for some input, or there is nothing to judge it by. */
    /** Why, in one line that is safe to print. If it passes: a rise that was noise, or "". */
    char reason[503];
} jfrf_verdict;

/** Checks only the spelling of a condition: "INTERPRETED>20", "self:Json>30", "huge-method",
 *  "warning" or, if `has_before`, a rise such as "INTERPRETED>+5" or "cores>+25%". */
JFRF_API jfrf_status jfrf_condition_check(const char *condition, bool has_before,
                                          jfrf_error *error);

/** The least detail with which profiles must be read for a condition. */
JFRF_API jfrf_detail jfrf_condition_detail(const char *condition);

/** Judges a condition on each input of `findings`' profile. `before` is the profile that a rise is
 *  measured from, or NULL. */
JFRF_API jfrf_status jfrf_condition_judge(const char *condition, const jfrf_findings *findings,
                                          const jfrf_profile *before, jfrf_verdict *verdict,
                                          jfrf_error *error);

#endif
