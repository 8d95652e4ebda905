/* A tally is every count of a profile, in one mergeable value. Each count is an entry in one of
 * the books below, so that merging, and saving, are the same loop for all of them. */
#ifndef JFRF_PROFILE_TALLY_H
#define JFRF_PROFILE_TALLY_H

#include "frames/translation.h"

#include <jfrframes/profile.h>

enum { JFRF_MOST_BUCKETS = 512 };

/* Each comment gives the key: symbol, number, type. Saved profiles store these numbers. */
enum jfrf_book {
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

struct jfrf_entry {
    struct jfrf_entry_key {
        int64_t number;
        uint64_t symbol : 32, type : 16, book : 16; /* one word, to be stored and hashed as one */
    } key;
    jfrf_amount amount;
};

/* The samples that agree in all that is kept of them. */
struct jfrf_cell {
    struct jfrf_cell_key {
        int64_t bucket;
        uint32_t stack, thread, state, class_name;
    } key;
    jfrf_amount amount;
};

typedef JFRF_TABLE(struct jfrf_cell) jfrf_cells;

struct jfrf_tally {
    JFRF_TABLE(struct jfrf_entry) entries;
    jfrf_cells cells; /* only beyond JFRF_DETAIL_TABLES */
    JFRF_TABLE(struct { int64_t key; }) buckets;
    unsigned shift; /* a bucket is the base interval times two to this power */
};

JFRF_INLINE void jfrf_amount_add(jfrf_amount *sum, jfrf_amount amount)
{
    sum->count += amount.count;
    sum->weight += amount.weight;
}

void jfrf_tally_add(struct jfrf_context *context, struct jfrf_tally *tally, enum jfrf_book book,
                    uint32_t symbol, int64_t number, uint32_t type, jfrf_amount amount);

/* Entries on their way into a large tally, which takes them faster together than one by one. */
struct jfrf_postings {
    struct jfrf_context *context;
    struct jfrf_tally *tally;
    size_t count;
    struct jfrf_entry entries[JFRF_MOST_FORESEEN];
};

void jfrf_postings_flush(struct jfrf_postings *postings);

JFRF_INLINE void jfrf_post(struct jfrf_postings *postings, enum jfrf_book book, uint32_t symbol,
                           int64_t number, uint32_t type, jfrf_amount amount)
{
    postings->entries[postings->count++] =
        (struct jfrf_entry){{number, symbol, (uint16_t)type, (uint16_t)book}, amount};
    if (postings->count == JFRF_COUNT(postings->entries))
        jfrf_postings_flush(postings);
}

jfrf_amount jfrf_tally_get(const struct jfrf_context *context, const struct jfrf_tally *tally,
                           enum jfrf_book book, uint32_t symbol, int64_t number, uint32_t type);

JFRF_INLINE void jfrf_cells_add(struct jfrf_context *context, jfrf_cells *cells,
                                const struct jfrf_cell_key *key, jfrf_amount amount)
{
    uint32_t id = JFRF_FIND_OR_ADD(context, *cells, key);
    if (id != JFRF_NONE)
        jfrf_amount_add(&cells->items[id].amount, amount);
}

/* Forgets what a level of detail does not keep. */
struct jfrf_cell_key jfrf_cell_reduce(struct jfrf_cell_key key, jfrf_detail detail);

/* Adds `from`, with its weights times `scale`, and widens the buckets if there are too many. */
void jfrf_tally_merge(struct jfrf_tally *to, const struct jfrf_tally *from,
                      struct jfrf_translation *translation, uint64_t scale, jfrf_detail detail);

int64_t jfrf_bucket_start_ms(const struct jfrf_tally *tally, int64_t bucket, int64_t interval_ns);

void jfrf_tally_clear(struct jfrf_context *context, struct jfrf_tally *tally);
void jfrf_tally_release(struct jfrf_context *context, struct jfrf_tally *tally);

enum jfrf_column { JFRF_PLAIN_COLUMN, JFRF_NAME_COLUMN, JFRF_METHOD_COLUMN, JFRF_BUCKET_COLUMN };

struct jfrf_book_layout {
    enum jfrf_column symbol, number;
    bool has_type;
};

extern const struct jfrf_book_layout jfrf_book_layouts[JFRF_BOOKS];

/* These also widen a bucket by `shift` doublings. */
int64_t jfrf_translate_column(struct jfrf_translation *t, enum jfrf_column column, int64_t value,
                              unsigned shift);
struct jfrf_cell_key jfrf_translate_cell(struct jfrf_translation *t, struct jfrf_cell_key key,
                                         unsigned shift);

#endif
