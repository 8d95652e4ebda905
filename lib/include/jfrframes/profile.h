/* The result of reading: tables of where the samples fell, and facts about the JVM.
 *
 * A profile never changes, so any number of threads may use it. All that these functions return is
 * borrowed until jfrf_profile_free(). Strings are valid UTF-8 and never NULL, but may hold control
 * characters. Each list gives NULL past its last item.
 *
 * It has a measure for each kind of profile that was recorded. The summary, and the tables that are
 * asked of the profile itself, are those of its main measure. */
#ifndef JFRFRAMES_PROFILE_H
#define JFRFRAMES_PROFILE_H

#include "options.h"

typedef struct jfrf_profile jfrf_profile;

/** Samples, and what they stand for in the profile's unit. Shares go by weight. A fixed value. */
typedef struct jfrf_amount {
    uint64_t count, weight;
} jfrf_amount;

/** What was recorded, of one input or all. Unknown text is "", and an unknown number negative. */
typedef struct jfrf_recording {
    const char *name;         /**< The input's; "" for the sum of several. */
    const char *jvm;          /**< "OpenJDK 64-Bit Server VM 25.0.1"; "several" if inputs differ. */
    const char *writer;       /**< "JVM", "async-profiler 4.5", or both with " + " between. */
    const char *os;           /**< "linux", "windows" or "bsd", as HotSpot calls them. */
    const char *architecture; /**< "amd64" or "aarch64" */
    uint64_t chunks, bytes;
    int64_t start_ms, end_ms; /**< Since the epoch. */
    int64_t zone_ms;          /**< The recording's offset from UTC. */
    int64_t duration_ms;      /**< Recorded time, without gaps; it adds up over inputs. */
    double cores_user, cores_system, cores_allowed; /**< Over several inputs, for a mean JVM. */
    double gc_pause_share;                          /**< From 0 to 1. */
    double allocated_bytes_per_second;
    jfrf_amount samples;       /**< With a stack. */
    unsigned unrecorded_kinds; /**< Bit `1 << kind` for each kind that the writer cannot record. */
} jfrf_recording;

typedef struct jfrf_summary {
    jfrf_profile_kind profile;
    jfrf_unit unit;
    jfrf_grouping by;
    const jfrf_recording *recording; /**< All inputs together. */
    size_t input_count;
    jfrf_amount samples; /**< Those without a stack are only in tables of names. */
    jfrf_amount without_stack, truncated;
    jfrf_amount unfiltered; /**< What `samples` would be without filters. */
    jfrf_amount running;    /**< Of a wall-clock profile: in threads that were not waiting. */
    bool sees_jvm_threads;  /**< Whether the sampler sees the collector's and compiler's threads. */
    const char *filters;    /**< As options of the command: "--thread main --from 30s". */
    int64_t bucket_ms;      /**< The width of the timeline's buckets. */
    bool is_partial;        /**< Some input was damaged or unreadable; the warnings say which. */
    const char *by_field;   /**< Its name under JFRF_BY_FIELD, or "". */
} jfrf_summary;

/** What was counted of one kind of profile. */
typedef struct jfrf_measure {
    jfrf_profile_kind kind;
    jfrf_unit unit;
    jfrf_amount samples, without_stack, unfiltered; /**< As in jfrf_summary. */
    int64_t bucket_ms;
    bool is_main;
    bool has_tables;   /**< Otherwise it has no methods, rows, running methods or frame types. */
    bool is_complete;  /**< Otherwise some input's samples could not be added: a lower bound. */
    bool is_estimated; /**< All but `samples` and `unfiltered` comes from a subset of them. */
    bool is_ranked_by_count; /**< Its weights are sizes of samples, and no estimate of a total. */
} jfrf_measure;

typedef struct jfrf_type_share {
    const jfrf_frame_type *type;
    jfrf_amount self;   /**< Samples whose leaf frame has the type. */
    jfrf_amount frames; /**< All frames of the type. */
} jfrf_type_share;

/** The part of an amount that has one frame type. A fixed value, so its arrays can be indexed. */
typedef struct jfrf_type_amount {
    const jfrf_frame_type *type;
    jfrf_amount amount;
} jfrf_type_amount;

typedef enum jfrf_table {
    JFRF_TABLE_METHODS,
    JFRF_TABLE_ROWS,              /**< As grouped by the option `by`. */
    JFRF_TABLE_APPLICATION_LINES, /**< The nearest frame in `app`, or outside the runtimes. */
    JFRF_TABLE_RUNNING_METHODS,   /**< Of a wall-clock profile: the leaves of running threads. */
    JFRF_TABLE_WORK,              /**< "application", "gc", "jit" and "jvm". */
    JFRF_TABLE_POOLS,
    JFRF_TABLE_STATES,
    JFRF_TABLE_CLASSES, /**< Allocated, locked or thrown. */
    /** Each sample's site, as in the report's "Your code". Unless `app` is set, it prefers the main
     *  class's packages, and then code outside well-known libraries. A line has a row for each
     *  `callee`. */
    JFRF_TABLE_OWN_LINES
} jfrf_table;

/** A method or line has a class, name and descriptor, as in jfrf_frame. Other rows have a name. */
typedef struct jfrf_row {
    const char *class_name, *name, *descriptor;
    int32_t line;      /**< 0 if there is none. */
    jfrf_amount self;  /**< Samples that end here. */
    jfrf_amount total; /**< Samples that have it anywhere in the stack, once each. */
    const jfrf_type_amount *self_by_type;
    size_t type_count;
    const char *callee; /**< The library's method that a site called: "Pool.take", or "". */
    const char *caller; /**< The line that made most calls of a site: "Shop.get:7", or "". */
    /** Of a field's row whose events all have durations, and otherwise 0. A percentile is at most
     *  2% too high. */
    uint64_t p50_ns, p99_ns, max_ns;
} jfrf_row;

typedef struct jfrf_bucket {
    int64_t start_ms;
    jfrf_amount self;
    const jfrf_type_amount *self_by_type;
    size_t type_count;
} jfrf_bucket;

/** An event type that has samples, whether or not this profile was made from it. */
typedef struct jfrf_sampler {
    const char *event;
    jfrf_profile_kind profile;
    bool is_profiler; /**< Written by a profiler, not by the JVM's own recorder. */
    bool is_used;
    int64_t period_ns; /**< The samples' mean, if it changed; 0 if it has no fixed period. */
    uint64_t count;
    bool is_period_assumed; /**< The recording has no settings for it. */
} jfrf_sampler;

typedef struct jfrf_event_count {
    const char *type;
    uint64_t count, bytes;
} jfrf_event_count;

typedef struct jfrf_chunk_info {
    const char *file;
    const char *writer;     /**< "JVM", or the profiler's name. */
    uint64_t number;        /**< In its file, from 1. */
    uint64_t offset, bytes; /**< In the unpacked file. */
    unsigned major_version, minor_version;
    int64_t start_ns, duration_ns, zone_ms;
    bool is_open; /**< Its JVM had not finished it. */
} jfrf_chunk_info;

JFRF_API const jfrf_summary *jfrf_profile_summary(const jfrf_profile *profile);

/** The seven known types, with samples or not, then the others by id. */
JFRF_API const jfrf_type_share *jfrf_profile_frame_type(const jfrf_profile *profile, size_t index);

/** Hottest first: by self, then total, then class, name and descriptor. */
JFRF_API const jfrf_row *jfrf_profile_row(const jfrf_profile *profile, jfrf_table table,
                                          size_t index);

/** Buckets that have samples, in time order. There are at most 512. */
JFRF_API const jfrf_bucket *jfrf_profile_bucket(const jfrf_profile *profile, size_t index);

/** Those that were recorded and kept, the most useful kind first. */
JFRF_API const jfrf_measure *jfrf_profile_measure(const jfrf_profile *profile, size_t index);

/** NULL if there is none of that kind. */
JFRF_API const jfrf_measure *jfrf_profile_measure_of(const jfrf_profile *profile,
                                                     jfrf_profile_kind kind);

/** As the profile's own, for any of its measures. */
JFRF_API const jfrf_type_share *jfrf_measure_frame_type(const jfrf_measure *measure, size_t index);
JFRF_API const jfrf_row *jfrf_measure_row(const jfrf_measure *measure, jfrf_table table,
                                          size_t index);
JFRF_API const jfrf_bucket *jfrf_measure_bucket(const jfrf_measure *measure, size_t index);

/** What a table's rows are shares of: the samples with a stack, or for threads, pools, inputs,
 *  work, states and classes all of them. */
JFRF_API jfrf_amount jfrf_measure_whole(const jfrf_measure *measure, jfrf_table table);

/** Those in use come first. */
JFRF_API const jfrf_sampler *jfrf_profile_sampler(const jfrf_profile *profile, size_t index);

/** Event types that occur, by name. */
JFRF_API const jfrf_event_count *jfrf_profile_event_count(const jfrf_profile *profile,
                                                          size_t index);

JFRF_API const jfrf_recording *jfrf_profile_input(const jfrf_profile *profile, size_t index);

/** Only a profile with JFRF_DETAIL_FACTS lists its chunks. */
JFRF_API const jfrf_chunk_info *jfrf_profile_chunk(const jfrf_profile *profile, size_t index);

/** What was wrong with the input, one line each and safe to print. */
JFRF_API const char *jfrf_profile_warning(const jfrf_profile *profile, size_t index);

/** "nanoseconds", "bytes" or "events". The string is static. */
JFRF_API const char *jfrf_unit_name(jfrf_unit unit);

JFRF_API void jfrf_profile_free(jfrf_profile *profile); /**< Accepts NULL. */

#endif
