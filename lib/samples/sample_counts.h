/* A tally is every count of a profile, in one mergeable value. Each count is an entry in one of
 * the books below, so that merging, and saving, are the same loop for all of them. */
#ifndef JFRF_SAMPLES_SAMPLE_COUNTS_H
#define JFRF_SAMPLES_SAMPLE_COUNTS_H

#include "frames/translation.h"

#include <jfrframes/profile.h>

enum { JFRF_MOST_BUCKETS = 512 };

/* Each comment gives the key: symbol, number, type. Saved profiles store these numbers. */
enum jfrf_count_table {
    /* What events other than samples say. */
    JFRF_EVENTS,       /* event type; weighs bytes */
    JFRF_COLLECTIONS,  /* cause, collector's name; weighs pauses */
    JFRF_COMPILATIONS, /* method, level; weighs time */
    JFRF_FAILURES,     /* method, message */
    JFRF_DEOPTS,       /* method, reason */
    JFRF_FACT_BOOKS,

    JFRF_TOTALS = JFRF_FACT_BOOKS, /* -, enum jfrf_total */
    JFRF_TYPE_FRAMES,              /* -, -, type */
    JFRF_METHOD_SELF,              /* method, -, type */
    JFRF_METHOD_TOTAL,             /* method */
    JFRF_ROW_SELF,                 /* method, line, type; a class or package poses as a method */
    JFRF_ROW_TOTAL,                /* method, line */
    JFRF_APP_LINES,                /* method, line, leaf's type */
    JFRF_RUNNING,                  /* leaf method, -, type */
    JFRF_THREADS,                  /* thread, enum jfrf_work by the stack, leaf's type */
    JFRF_STATES,                   /* state, -, leaf's type */
    JFRF_CLASSES,                  /* class, -, leaf's type */
    JFRF_TIMELINE,                 /* -, bucket, leaf's type */
    JFRF_INTERPRETED_LEAVES,       /* method, bucket */
    JFRF_FAR_BYTECODES,            /* method, bytecode index past JFRF_HUGE_METHOD */
    JFRF_DEPTHS,                   /* -, depth, whether the stack is truncated */

    /* Derived when an input or the profile is finished. */
    JFRF_SAMPLERS,   /* event type, period, enum jfrf_sampler_bits */
    JFRF_NAMED_ROWS, /* thread, pool or input, -, type */
    JFRF_POOLS,      /* pool, -, type */
    JFRF_WORK,       /* name of an enum jfrf_work, -, type */
    JFRF_BOOKS
};

/* Beside the sampler's jfrf_profile_kind, in the low bits. */
enum jfrf_sampler_bits {
    JFRF_SAMPLER_KIND = 0xFF,
    JFRF_BY_PROFILER = 1 << 8,
    JFRF_SAMPLER_USED = 1 << 9
};

enum jfrf_total { JFRF_ALL, JFRF_WITHOUT_STACK, JFRF_TRUNCATED_STACKS, JFRF_UNFILTERED };

enum { JFRF_HUGE_METHOD = 8000 }; /* HotSpot's HugeMethodLimit, in bytes of bytecode */

struct jfrf_count {
    struct jfrf_count_key {
        int64_t number;
        uint64_t symbol : 32, type : 16, book : 16; /* one word, to be stored and hashed as one */
    } key;
    jfrf_amount amount;
};

/* The samples that agree in all that is kept of them. */
struct jfrf_group {
    struct jfrf_group_key {
        int64_t bucket;
        uint32_t stack, thread, state, class_name;
    } key;
    jfrf_amount amount;
};

typedef JFRF_TABLE(struct jfrf_group) jfrf_groups;

struct jfrf_sample_counts {
    JFRF_TABLE(struct jfrf_count) entries;
    jfrf_groups cells; /* only beyond JFRF_DETAIL_TABLES */
    JFRF_TABLE(struct { int64_t key; }) buckets;
    unsigned shift; /* a bucket is the base interval times two to this power */
};

JFRF_INLINE void jfrf_amount_add(jfrf_amount *sum, jfrf_amount amount)
{
    sum->count += amount.count;
    sum->weight += amount.weight;
}

void jfrf_sample_counts_add(struct jfrf_context *context, struct jfrf_sample_counts *tally,
                            enum jfrf_count_table book, uint32_t symbol, int64_t number,
                            uint32_t type, jfrf_amount amount);

/* Entries on their way into a large tally, which takes them faster together than one by one. */
struct jfrf_pending_counts {
    struct jfrf_context *context;
    struct jfrf_sample_counts *tally;
    size_t count;
    struct jfrf_count entries[JFRF_MOST_PREFETCHED];
};

void jfrf_pending_counts_flush(struct jfrf_pending_counts *postings);

JFRF_INLINE void jfrf_pend(struct jfrf_pending_counts *postings, enum jfrf_count_table book,
                           uint32_t symbol, int64_t number, uint32_t type, jfrf_amount amount)
{
    postings->entries[postings->count++] =
        (struct jfrf_count){{number, symbol, (uint16_t)type, (uint16_t)book}, amount};
    if (postings->count == JFRF_COUNT(postings->entries))
        jfrf_pending_counts_flush(postings);
}

jfrf_amount jfrf_sample_counts_get(const struct jfrf_context *context,
                                   const struct jfrf_sample_counts *tally,
                                   enum jfrf_count_table book, uint32_t symbol, int64_t number,
                                   uint32_t type);

JFRF_INLINE void jfrf_groups_add(struct jfrf_context *context, jfrf_groups *cells,
                                 const struct jfrf_group_key *key, jfrf_amount amount)
{
    uint32_t id = JFRF_FIND_OR_ADD(context, *cells, key);
    if (id != JFRF_NONE)
        jfrf_amount_add(&cells->items[id].amount, amount);
}

/* Forgets what a level of detail does not keep. */
struct jfrf_group_key jfrf_group_reduce(struct jfrf_group_key key, jfrf_detail detail);

/* Adds `from`, with its weights times `scale`, and widens the buckets if there are too many. */
void jfrf_sample_counts_merge(struct jfrf_sample_counts *to, const struct jfrf_sample_counts *from,
                              struct jfrf_translation *translation, uint64_t scale,
                              jfrf_detail detail);

int64_t jfrf_bucket_start_ms(const struct jfrf_sample_counts *tally, int64_t bucket,
                             int64_t interval_ns);

void jfrf_sample_counts_clear(struct jfrf_context *context, struct jfrf_sample_counts *tally);
void jfrf_sample_counts_release(struct jfrf_context *context, struct jfrf_sample_counts *tally);

enum jfrf_column { JFRF_PLAIN_COLUMN, JFRF_NAME_COLUMN, JFRF_METHOD_COLUMN, JFRF_BUCKET_COLUMN };

struct jfrf_count_layout {
    enum jfrf_column symbol, number;
    bool has_type;
};

extern const struct jfrf_count_layout jfrf_count_layouts[JFRF_BOOKS];

/* These also widen a bucket by `shift` doublings. */
int64_t jfrf_translate_column(struct jfrf_translation *t, enum jfrf_column column, int64_t value,
                              unsigned shift);
struct jfrf_group_key jfrf_translate_cell(struct jfrf_translation *t, struct jfrf_group_key key,
                                          unsigned shift);

#endif
