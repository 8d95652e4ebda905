/* Everything that is counted of some samples, in one mergeable value. */
#ifndef JFRF_SAMPLES_SAMPLE_COUNTS_H
#define JFRF_SAMPLES_SAMPLE_COUNTS_H

#include "aggregate/time_axis.h"
#include "samples/timed_samples.h"

enum { JFRF_MOST_BUCKETS = 512 };
enum { JFRF_HUGE_METHOD = 8000 }; /* HotSpot's HugeMethodLimit, in bytes of bytecode */

/* Each comment gives a count's key: symbol, number, type. */
enum jfrf_count_table {
    JFRF_TOTALS,             /* -, enum jfrf_total */
    JFRF_THREADS,            /* thread's name, enum jfrf_work by the stack, leaf's type */
    JFRF_STATES,             /* state, -, leaf's type */
    JFRF_CLASSES,            /* class, -, leaf's type */
    JFRF_TIMELINE,           /* -, bucket, leaf's type */
    JFRF_TYPE_FRAMES,        /* -, -, type */
    JFRF_METHOD_SELF,        /* method, -, type */
    JFRF_METHOD_TOTAL,       /* method */
    JFRF_ROW_SELF,           /* method, line, type; a class or package poses as a method */
    JFRF_ROW_TOTAL,          /* method, line */
    JFRF_RUNNING,            /* leaf method, -, type */
    JFRF_INTERPRETED_LEAVES, /* method, bucket */
    JFRF_FAR_BYTECODES,      /* method, bytecode index past JFRF_HUGE_METHOD */
    JFRF_DEPTHS,             /* -, depth, whether the stack is truncated */
    JFRF_APP_LINES,          /* method, line, leaf's type */
    JFRF_OUTLINES,           /* outline, -, leaf's type */
    JFRF_SITES,              /* likewise: what the outlines turn out to be, when an input ends */
    JFRF_FIELD_VALUES,       /* pair, -, leaf's type */
    JFRF_FIELD_DURATIONS,    /* pair, range: see samples/durations.h */

    /* These follow from JFRF_THREADS, when an input or the profile is finished. */
    JFRF_ROWS_BY_NAME, /* thread, pool, input or value, -, type */
    JFRF_POOLS,        /* pool, -, type */
    JFRF_WORK,         /* name of an enum jfrf_work, -, type */
    JFRF_COUNT_TABLES
};

enum jfrf_total {
    JFRF_ALL,
    JFRF_WITHOUT_STACK,
    JFRF_TRUNCATED_STACKS,
    JFRF_UNFILTERED,
    JFRF_IDLE_WAITS, /* in no other total, and narrowed by no filter but that on time */
    JFRF_THINNED,    /* those of JFRF_ALL whose stacks, threads and fields are estimates */
    JFRF_TOTAL_KINDS
};

struct jfrf_count_layout {
    struct jfrf_count_columns columns;
    bool has_frame_type;
    bool is_in_digest;
};

extern const struct jfrf_count_layout jfrf_count_layouts[JFRF_COUNT_TABLES];

/* What a counter yields. Nothing can be looked up in it: it is only ever added to sample counts. */
struct jfrf_counted {
    struct jfrf_time_axis axis;
    jfrf_count_list counts;
    jfrf_group_list groups; /* whose stacks are numbers in `stacks` */
    jfrf_timed_list timed;  /* likewise; if the request keeps ticks */
    int64_t tick_ns;        /* how well their times are known */
    struct jfrf_stack_list stacks;
    jfrf_ids methods; /* those that have totals, in order */
    bool has_edited_stacks;
};

void jfrf_counted_release(struct jfrf_context *context, struct jfrf_counted *counted);

/* Zeroed, it is empty, and takes its axis from the first that is added. */
struct jfrf_sample_counts {
    struct jfrf_time_axis axis;
    jfrf_counts counts;
    jfrf_groups groups;
    struct jfrf_timed_samples timed;
    JFRF_TABLE(struct { int64_t key; }) buckets; /* those that JFRF_TIMELINE has */
};

/* What settings make of a weight: it is multiplied by `period`, or else each sample weighs `each`.
 */
struct jfrf_weighing {
    uint64_t period, each;
};

#define JFRF_AS_WEIGHED ((struct jfrf_weighing){1, 0})

/* These widen the buckets of `to` if need be. If the two have different intervals, the timeline
 * becomes approximate.  */
void jfrf_sample_counts_add(struct jfrf_sample_counts *to, const struct jfrf_counted *from,
                            struct jfrf_translation *translation, struct jfrf_weighing weighing);
void jfrf_sample_counts_merge(struct jfrf_sample_counts *to, const struct jfrf_sample_counts *from,
                              struct jfrf_translation *translation, struct jfrf_keep keep);

/* Merges counts that have the same symbols, and leaves `from` empty. If `to` was, it costs nothing,
 * and keeps all that `from` had. */
void jfrf_sample_counts_move(struct jfrf_sample_counts *to, struct jfrf_sample_counts *from,
                             struct jfrf_symbols *symbols, struct jfrf_keep keep);

static inline jfrf_amount jfrf_total_of(const struct jfrf_context *context,
                                        const struct jfrf_sample_counts *samples,
                                        enum jfrf_total total)
{
    return jfrf_counts_get(context, &samples->counts, jfrf_count_key(JFRF_TOTALS, 0, total, 0));
}

/* Leaves it empty. */
void jfrf_sample_counts_release(struct jfrf_context *context, struct jfrf_sample_counts *samples);

#endif
