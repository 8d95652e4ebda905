#include "samples/sample_counts.h"

#include "base/quantity.h"

#define PLAIN JFRF_PLAIN_COLUMN
#define NAME JFRF_NAME_COLUMN
#define METHOD JFRF_METHOD_COLUMN
#define BUCKET JFRF_BUCKET_COLUMN

const struct jfrf_count_layout jfrf_count_layouts[JFRF_BOOKS] = {
    [JFRF_EVENTS] = {NAME, PLAIN, false},
    [JFRF_COLLECTIONS] = {NAME, NAME, false},
    [JFRF_COMPILATIONS] = {METHOD, PLAIN, false},
    [JFRF_FAILURES] = {METHOD, NAME, false},
    [JFRF_DEOPTS] = {METHOD, NAME, false},
    [JFRF_TYPE_FRAMES] = {PLAIN, PLAIN, true},
    [JFRF_METHOD_SELF] = {METHOD, PLAIN, true},
    [JFRF_METHOD_TOTAL] = {METHOD, PLAIN, false},
    [JFRF_ROW_SELF] = {METHOD, PLAIN, true},
    [JFRF_ROW_TOTAL] = {METHOD, PLAIN, false},
    [JFRF_APP_LINES] = {METHOD, PLAIN, true},
    [JFRF_RUNNING] = {METHOD, PLAIN, true},
    [JFRF_THREADS] = {NAME, PLAIN, true},
    [JFRF_STATES] = {NAME, PLAIN, true},
    [JFRF_CLASSES] = {NAME, PLAIN, true},
    [JFRF_TIMELINE] = {PLAIN, BUCKET, true},
    [JFRF_INTERPRETED_LEAVES] = {METHOD, BUCKET, false},
    [JFRF_FAR_BYTECODES] = {METHOD, PLAIN, false},
    [JFRF_SAMPLERS] = {NAME, PLAIN, false},
    [JFRF_NAMED_ROWS] = {NAME, PLAIN, true},
    [JFRF_POOLS] = {NAME, PLAIN, true},
    [JFRF_WORK] = {NAME, PLAIN, true},
};

JFRF_INLINE void add_entry(struct jfrf_context *context, struct jfrf_sample_counts *tally,
                           const struct jfrf_count *entry)
{
    size_t known = tally->entries.count;
    uint32_t id = JFRF_FIND_OR_ADD(context, tally->entries, &entry->key);
    if (id == JFRF_NONE)
        return;
    jfrf_amount_add(&tally->entries.items[id].amount, entry->amount);
    if (id == known && entry->key.book == JFRF_TIMELINE)
        (void)JFRF_FIND_OR_ADD(context, tally->buckets, &entry->key.number);
}

void jfrf_sample_counts_add(struct jfrf_context *context, struct jfrf_sample_counts *tally,
                            enum jfrf_count_table book, uint32_t symbol, int64_t number,
                            uint32_t type, jfrf_amount amount)
{
    add_entry(context, tally,
              &(struct jfrf_count){{number, symbol, (uint16_t)type, (uint16_t)book}, amount});
}

void jfrf_pending_counts_flush(struct jfrf_pending_counts *p)
{
    if (p->count)
        JFRF_PREFETCH_KEYS(p->context, p->tally->entries, p->entries, p->count);
    for (size_t i = 0; i < p->count; i++)
        add_entry(p->context, p->tally, &p->entries[i]);
    p->count = 0;
}

jfrf_amount jfrf_sample_counts_get(const struct jfrf_context *context,
                                   const struct jfrf_sample_counts *tally,
                                   enum jfrf_count_table book, uint32_t symbol, int64_t number,
                                   uint32_t type)
{
    struct jfrf_count_key key = {number, symbol, (uint16_t)type, (uint16_t)book};
    uint32_t id = JFRF_FIND(context, tally->entries, &key);
    return id == JFRF_NONE ? (jfrf_amount){0} : tally->entries.items[id].amount;
}

struct jfrf_group_key jfrf_group_reduce(struct jfrf_group_key key, jfrf_detail detail)
{
    if (detail == JFRF_DETAIL_ALL)
        return key;
    return (struct jfrf_group_key){
        .stack = key.stack,
        .thread = detail == JFRF_DETAIL_THREADS ? key.thread : 0,
        .state = key.class_name ? key.state : 0, /* it tells how an object was allocated */
        .class_name = key.class_name};
}

int64_t jfrf_translate_column(struct jfrf_translation *t, enum jfrf_column column, int64_t value,
                              unsigned shift)
{
    return column == NAME     ? jfrf_translate_name(t, (uint32_t)value)
           : column == METHOD ? jfrf_translate_method(t, (uint32_t)value)
           : column == BUCKET ? value >> shift
                              : value;
}

struct jfrf_group_key jfrf_translate_cell(struct jfrf_translation *t, struct jfrf_group_key key,
                                          unsigned shift)
{
    key.bucket >>= shift;
    key.stack = jfrf_translate_stack(t, key.stack);
    key.thread = jfrf_translate_name(t, key.thread);
    key.state = jfrf_translate_name(t, key.state);
    key.class_name = jfrf_translate_name(t, key.class_name);
    return key;
}

/* `to` has buckets at least as wide as `from`. */
static void add_all(struct jfrf_sample_counts *to, const struct jfrf_sample_counts *from,
                    struct jfrf_translation *t, uint64_t scale, jfrf_detail detail)
{
    struct jfrf_context *context = t->to->context;
    unsigned shift = to->shift - from->shift;
    struct jfrf_pending_counts postings = {.context = context, .tally = to};
    JFRF_EACH(entry, from->entries) {
        const struct jfrf_count_layout *layout = &jfrf_count_layouts[entry->key.book];
        jfrf_pend(
            &postings, entry->key.book,
            (uint32_t)jfrf_translate_column(t, layout->symbol, (uint32_t)entry->key.symbol, 0),
            jfrf_translate_column(t, layout->number, entry->key.number, shift),
            layout->has_type ? jfrf_translate_type(t, entry->key.type) : entry->key.type,
            (jfrf_amount){entry->amount.count, entry->amount.weight * scale});
    }
    jfrf_pending_counts_flush(&postings);
    for (size_t first = 0; first < from->cells.count; first += JFRF_MOST_PREFETCHED) {
        struct jfrf_group cells[JFRF_MOST_PREFETCHED];
        size_t count = JFRF_MIN(from->cells.count - first, JFRF_COUNT(cells));
        for (size_t i = 0; i < count; i++) {
            cells[i] = from->cells.items[first + i];
            cells[i].key = jfrf_translate_cell(t, jfrf_group_reduce(cells[i].key, detail), shift);
            cells[i].amount.weight *= scale;
        }
        JFRF_PREFETCH_KEYS(context, to->cells, cells, count);
        for (size_t i = 0; i < count; i++)
            jfrf_groups_add(context, &to->cells, &cells[i].key, cells[i].amount);
    }
}

static void widen(struct jfrf_sample_counts *tally, struct jfrf_symbols *symbols, unsigned shift)
{
    struct jfrf_translation same;
    jfrf_translation_init(&same, symbols, symbols);
    struct jfrf_sample_counts wider = {.shift = shift};
    add_all(&wider, tally, &same, 1, JFRF_DETAIL_ALL);
    jfrf_sample_counts_release(symbols->context, tally);
    *tally = wider;
}

/* How many doublings leave few enough buckets. It spoils their index, which widening replaces. */
static unsigned doublings_needed(struct jfrf_sample_counts *tally)
{
    JFRF_SORT(tally->buckets, jfrf_by_int64);
    for (unsigned doublings = 1;; doublings++) {
        size_t distinct = 1;
        for (size_t i = 1; i < tally->buckets.count; i++)
            distinct += tally->buckets.items[i].key >> doublings !=
                        tally->buckets.items[i - 1].key >> doublings;
        if (distinct <= JFRF_MOST_BUCKETS)
            return doublings;
    }
}

void jfrf_sample_counts_merge(struct jfrf_sample_counts *to, const struct jfrf_sample_counts *from,
                              struct jfrf_translation *translation, uint64_t scale,
                              jfrf_detail detail)
{
    if (to->shift < from->shift)
        widen(to, translation->to, from->shift);
    add_all(to, from, translation, scale, detail);
    if (to->buckets.count > JFRF_MOST_BUCKETS)
        widen(to, translation->to, to->shift + doublings_needed(to));
}

int64_t jfrf_bucket_start_ms(const struct jfrf_sample_counts *tally, int64_t bucket,
                             int64_t interval_ns)
{
    return (int64_t)(((uint64_t)bucket << tally->shift) *
                     (uint64_t)(interval_ns / JFRF_MILLISECOND));
}

void jfrf_sample_counts_clear(struct jfrf_context *context, struct jfrf_sample_counts *tally)
{
    JFRF_TABLE_CLEAR(context, tally->entries);
    JFRF_TABLE_CLEAR(context, tally->cells);
    JFRF_TABLE_CLEAR(context, tally->buckets);
    tally->shift = 0;
}

void jfrf_sample_counts_release(struct jfrf_context *context, struct jfrf_sample_counts *tally)
{
    JFRF_TABLE_RELEASE(context, tally->entries);
    JFRF_TABLE_RELEASE(context, tally->cells);
    JFRF_TABLE_RELEASE(context, tally->buckets);
    tally->shift = 0;
}
