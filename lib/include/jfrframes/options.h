/* What to count, what to keep, and with which resources. */
#ifndef JFRFRAMES_OPTIONS_H
#define JFRFRAMES_OPTIONS_H

#include "frame_type.h"

/** What a profile measures. JFRF_PROFILE_AUTO takes the first of the others that is there. */
typedef enum jfrf_profile_kind {
    JFRF_PROFILE_AUTO,
    JFRF_PROFILE_CPU,
    JFRF_PROFILE_WALL,
    JFRF_PROFILE_NATIVE,
    JFRF_PROFILE_ALLOC,
    JFRF_PROFILE_LIVE,
    JFRF_PROFILE_MALLOC,
    JFRF_PROFILE_LOCK,
    JFRF_PROFILE_IO,
    JFRF_PROFILE_EXCEPTIONS,
    /** Only as a measure beside JFRF_PROFILE_EVENT: the time that those events took. */
    JFRF_PROFILE_DURATION,
    /** Mallocs that were never freed. Counted only as `profile`, and not with `on_sample`. */
    JFRF_PROFILE_UNFREED,
    /** Only as a result: of an `event` that is part of no other profile. New kinds go before it. */
    JFRF_PROFILE_EVENT = 31
} jfrf_profile_kind;

/** A kind as a member of the set `profiles`. */
#define JFRF_PROFILE_BIT(kind) (UINT32_C(1) << (kind))

typedef enum jfrf_unit { JFRF_UNIT_NANOSECONDS, JFRF_UNIT_BYTES, JFRF_UNIT_EVENTS } jfrf_unit;

/** What the rows of JFRF_TABLE_ROWS are. */
typedef enum jfrf_grouping {
    JFRF_BY_METHOD,
    JFRF_BY_LINE,
    JFRF_BY_CLASS,
    JFRF_BY_PACKAGE,
    JFRF_BY_THREAD, /**< Threads of one name share a row. */
    JFRF_BY_POOL,   /**< Threads whose names differ only in numbers, hashes or UUIDs. */
    JFRF_BY_INPUT,
    JFRF_BY_FIELD /**< The values of the option `by_field`, with "[none]" and "[other]". */
} jfrf_grouping;

/** How much a profile keeps. Each level has all of the one before, and costs more. */
typedef enum jfrf_detail {
    JFRF_DETAIL_FACTS = -1, /**< No samples: only what was recorded. */
    JFRF_DETAIL_TABLES,     /**< Enough for the report. */
    JFRF_DETAIL_STACKS,     /**< Whole stacks, as for a flame graph. */
    JFRF_DETAIL_THREADS,    /**< Stacks by thread and fields. */
    JFRF_DETAIL_ALL,        /**< Stacks by input, thread, state, class and time, as for saving. */
    JFRF_DETAIL_TICKS       /**< Also by fractions of a second, as for the HTML report. */
} jfrf_detail;

/** How much a profile keeps of the measures other than its main one. */
typedef enum jfrf_others {
    JFRF_OTHERS_DIGEST, /**< Totals, lines of code, work, pools, states, classes and time. */
    JFRF_OTHERS_TABLES, /**< Every table, and each exact. */
    /** Nothing, which is faster. The allocation rate is then unknown, and findings that need
     *  another measure are not judged. */
    JFRF_OTHERS_NONE
} jfrf_others;

typedef struct jfrf_frame {
    const char *class_name; /**< With dots. For code that is not Java, its library or "". */
    const char *name;       /**< "[unknown]" for a method that the recording does not define. */
    const char *descriptor; /**< "" for code that is not Java. */
    const char *type_id;    /**< Of `type`. A caller may set either, and this in any spelling. */
    const jfrf_frame_type *type;
    int32_t line; /**< 0 if unknown. */
    int32_t bci;  /**< The bytecode index, or -1 if unknown. */
} jfrf_frame;

/** What sizeof(jfrf_frame) was in release 1.0. */
#define JFRF_FRAME_SIZE_1_0 (5 * sizeof(void *) + 2 * sizeof(int32_t))

/** A field of a sample, as text. A fixed value. */
typedef struct jfrf_named_value {
    const char *name, *value;
} jfrf_named_value;

/** One sample. The strings that the library gives are UTF-8 and never NULL. */
typedef struct jfrf_sample {
    size_t size;       /**< sizeof this struct, so that it can grow. */
    const char *event; /**< Such as "jdk.ExecutionSample". */
    jfrf_profile_kind profile;
    int64_t time_ns;                         /**< Since the epoch. */
    uint64_t count;                          /**< 1, except for batched wall-clock events. */
    uint64_t weight;                         /**< In the profile's unit. */
    const char *thread, *state, *class_name; /**< "" where the event has none. */
    const jfrf_frame *frames;                /**< Leaf first; see jfrf_sample_frame(). */
    size_t frame_count;
    bool is_truncated;
    size_t frame_size; /**< sizeof(jfrf_frame), so that it can grow; 0 is JFRF_FRAME_SIZE_1_0. */
    int64_t java_thread_id, os_thread_id; /**< 0 if unknown. */

    /* The library sets the members from here on, and ignores them in a sample of the caller's. */
    jfrf_unit unit;
    bool is_profiler; /**< A profiler wrote it, and not the JVM's own recorder. */
    /** The ids hold as long as this stays the same: for a chunk, or for a flush that is followed.
     *  It starts at 1 and rises. Ids are small, so they can index arrays. */
    uint64_t generation;
    /** 0 for no stack. Each new one is one more than the last. Two may have the same frames. */
    uint32_t stack_id;
    uint32_t thread_id;         /**< Stands for `thread`, `java_thread_id` and `os_thread_id`. */
    const uint32_t *method_ids; /**< For the class, name and descriptor of each of `frames`. */
    /** So many frames at the root are those of the last sample of this generation that had any. */
    size_t shared_frames;
    /** Those of the options `fields` and `context_fields` that it has, sorted by name. */
    const jfrf_named_value *fields;
    size_t field_count;
    uint32_t fields_id; /**< Stands for `fields`, `state` and `class_name` together. */
    size_t : 0;
} jfrf_sample;

/** NULL past the root. Unlike `frames[index]`, this holds when frames grow in a later release. */
JFRF_API const jfrf_frame *jfrf_sample_frame(const jfrf_sample *sample, size_t index);

/** The value of one of its `fields`, or NULL. */
JFRF_API const char *jfrf_sample_field(const jfrf_sample *sample, const char *name);

/* Callbacks run on the thread that called the reader, in input order. What they are given is
 * borrowed until they return. Returning false cancels the read. */
typedef bool jfrf_sample_callback(void *user, const jfrf_sample *sample);

/** See events.h. */
typedef struct jfrf_chunk_view jfrf_chunk_view;
typedef bool jfrf_chunk_callback(void *user, jfrf_chunk_view *chunk);

/** `total` is the size of the files that have been opened so far; a pipe adds nothing to it. */
typedef bool jfrf_progress_callback(void *user, uint64_t bytes_read, uint64_t total);

/** Zero is the default of every member. Lists of strings end in NULL. The library copies what it
 *  needs, apart from what `allocator.user` and `user` point to. */
typedef struct jfrf_options {
    size_t size; /**< sizeof this struct, so that it can grow. */

    jfrf_profile_kind profile;
    const char *event; /**< This event type as it was recorded, instead of a `profile`. */
    jfrf_grouping by;
    jfrf_detail detail;
    bool raw_names;         /**< Keep the run-specific parts of generated classes' names. */
    const char *const *app; /**< Class prefixes of the user's code; by default it is guessed. */
    const char *interval;   /**< The base width of the timeline's buckets; "1s" by default. */
    /** Folders, jars and jmods, as for jfrf_classpath_open(). They prove that a method is huge, and
     *  give an inspection its bytecode. One that can't be read becomes a warning. */
    const char *const *classpath;

    /* A sample must pass every filter that is set, and passes a list if it matches any item.
     * Patterns are POSIX extended expressions, and match anywhere in a name. */
    const char *const *thread;  /**< Patterns. */
    const char *const *state;   /**< "RUNNABLE", "sleeping", or the groups "running", "waiting". */
    const char *const *include; /**< Patterns on `Class.method`, for any frame. */
    const char *const *exclude;
    const char *const *type; /**< The id or kind of the leaf's type. */
    const char *from, *to;   /**< "2026-01-31T14:03:00Z", "14:03", "30s", or "-1m" from the end. */

    unsigned jobs;            /**< Threads, the caller's included. 0 is one for each usable core. */
    size_t memory_limit;      /**< In bytes; 0 is none. */
    jfrf_allocator allocator; /**< Must outlive the reader and its profile. */
    const char *const *limit; /**< Limits on input, such as "chunk-size=2G". */

    void *user; /**< Handed to the callbacks. */
    jfrf_progress_callback *on_progress;
    /** Gets the samples of recordings that pass the filters. With JFRF_DETAIL_FACTS, no time goes
     *  into tables. Without `profiles`, it gets the main kind from every sampler that has it. */
    jfrf_sample_callback *on_sample;
    jfrf_chunk_callback *on_chunk; /**< Gets each chunk that can be read. */

    /** With JFRF_DETAIL_STACKS, lets stacks go without lines and bytecode indexes, which is faster.
     *  Tables and callbacks still have them, but inspections and collapsed `lines` are refused. */
    bool omit_lines;
    size_t : 0; /* release 1.0's padding, which its callers need not have zeroed */

    jfrf_others others;

    /** Files that the caller will replace with what it writes. Reading fails with
     *  JFRF_INVALID_ARGUMENT if one is an input under any name, or a recording in a folder that is
     *  read. */
    const char *const *outputs;
    /** Likewise for saved profiles, which may replace an input. One that is among the inputs is
     *  read last, and adds only the recordings that the others lack. It must be read whole. */
    const char *const *saved_outputs;

    /* A field is an event's own, or that of the innermost span that is open on its thread. */
    const char *by_field; /**< Its name, for JFRF_BY_FIELD. */
    /** Filters such as "endpoint=^/cart". A sample must match one pattern of each name. */
    const char *const *where;
    const char *slower_than; /**< A filter: inside a span that lasted at least this, as "100ms". */
    const char *const *span; /**< Event types that are spans too. */
    const char *const *fields; /**< Names of fields that stacks keep, beside `by_field`. */
    /** Keep the context of each sample too: the contextual fields of its spans, and its span ids.
     *  JFRF_DETAIL_THREADS and JFRF_DETAIL_ALL always do. With JFRF_DETAIL_TICKS, set this to
     *  write pprof or a saved profile. */
    bool context_fields;

    /** Hosts, paths, inputs' names and fields' values become placeholders such as "host-1", in all
     *  that the profile gives. Filters match the real ones. Not with `on_sample` or `on_chunk`. */
    bool redact;
    /** A redacted profile whose placeholders keep their meaning in this one, as a diff needs. */
    const struct jfrf_profile *redact_like;

    /** "5m": only the last five minutes count, in place of `from` and `to`. For a follower they end
     *  at its JVM's last flush, and it frees what is older. */
    const char *window;

    /** The kinds that `on_sample` gets, each from its best sampler, as a set of JFRF_PROFILE_BIT().
     *  That of JFRF_PROFILE_AUTO stands for `profile` or `event`, or else the most useful kind
     *  so far. */
    uint32_t profiles;
    /** `on_sample` gets frames only with the first sample of each `stack_id`, which is much faster.
     *  A chunk's samples then come in no particular order. */
    bool omit_known_frames;
    /** With JFRF_DETAIL_TABLES, keeps the few frames of each stack by which a diff tells a shift
     *  under unchanged code from a change. */
    bool for_diff;
    size_t : 0;
} jfrf_options;

/** Static names as on the command line ("cpu", "line"), or NULL for other values. */
JFRF_API const char *jfrf_profile_kind_name(jfrf_profile_kind kind);
JFRF_API const char *jfrf_grouping_name(jfrf_grouping by);

/** The NAME of each `limit`, or NULL past the last. The strings are static. */
JFRF_API const char *jfrf_limit_name(size_t index);

#endif
