#include "profile/tables.h"

#include "request/classify.h"

struct builder {
    struct jfrf_context *context;
    struct jfrf_symbols *symbols;
    struct jfrf_sample_counts *samples;
    struct jfrf_tables *tables;
    int (*order)(const void *a, const void *b); /* of rows */
};

static void add_named(const struct builder *b, enum jfrf_count_table table, uint32_t name,
                      const struct jfrf_count *thread)
{
    jfrf_counts_add(b->context, &b->samples->counts,
                    jfrf_count_key(table, name, 0, thread->key.type), thread->amount);
}

static void derive_from_threads(const struct builder *b)
{
    const jfrf_grouping by = b->tables->by;
    struct jfrf_buffer text = {.context = b->context};
    for (size_t i = 0, end = b->samples->counts.count; i < end; i++) {
        const struct jfrf_count count = b->samples->counts.items[i];
        if (count.key.table != JFRF_THREADS)
            continue;
        const char *thread = jfrf_name_at(b->symbols, count.key.symbol);
        const char *work =
            jfrf_work_name(jfrf_work_of_thread(thread, (enum jfrf_work)count.key.number));
        jfrf_put_pool_name(jfrf_buffer_reset(&text), thread);
        uint32_t pool = jfrf_add_name(b->symbols, jfrf_buffer_span(&text));
        add_named(b, JFRF_POOLS, pool, &count);
        add_named(b, JFRF_WORK, jfrf_add_name(b->symbols, jfrf_span_of(work)), &count);
        if (by == JFRF_BY_THREAD || by == JFRF_BY_POOL)
            add_named(b, JFRF_ROWS_BY_NAME, by == JFRF_BY_POOL ? pool : count.key.symbol, &count);
    }
    jfrf_buffer_release(&text);
}

/* Of a jfrf_type_amount or a jfrf_type_share, which both open with their type. */
static int by_type(const void *a, const void *b)
{
    return jfrf_frame_type_order(*(const jfrf_frame_type *const *)a,
                                 *(const jfrf_frame_type *const *)b);
}

/* The counts of a table that differ only in their type. */
struct row_sum {
    struct row_key {
        int64_t symbol, number;
    } key;
    jfrf_amount self, total;
    jfrf_type_amount *types;
    size_t type_count;
};

typedef JFRF_TABLE(struct row_sum) row_sums;

struct share {
    const struct jfrf_count *entry;
    size_t row;
};

static struct row_sum *row_of(const struct builder *b, row_sums *all,
                              const struct jfrf_count *entry)
{
    struct row_key key = {(uint32_t)entry->key.symbol, entry->key.number};
    uint32_t id = JFRF_FIND_OR_ADD(b->context, *all, &key);
    return id == JFRF_NONE ? NULL : &all->items[id];
}

/* Where there is no table of totals, `total_table` is the same as `self_table`. */
static row_sums sum_over_types(const struct builder *b, enum jfrf_count_table self_table,
                               enum jfrf_count_table total_table)
{
    row_sums all = {0};
    JFRF_ARRAY(struct share) shares = {0};
    if (self_table != total_table)
        JFRF_TABLE_EXPECT(b->context, all, b->symbols->methods.count);
    JFRF_EACH(entry, b->samples->counts) {
        struct row_sum *row = entry->key.table == self_table || entry->key.table == total_table
                                  ? row_of(b, &all, entry)
                                  : NULL;
        if (row && entry->key.table == total_table)
            jfrf_amount_add(&row->total, entry->amount);
        if (row && entry->key.table == self_table) {
            jfrf_amount_add(&row->self, entry->amount);
            row->type_count++;
            (void)JFRF_PUSH(b->context, shares, (struct share){entry, (size_t)(row - all.items)});
        }
    }
    jfrf_type_amount *next =
        jfrf_arena_take(b->context, &b->tables->arena, shares.count * sizeof *next);
    if (jfrf_stopped(b->context))
        all.count = shares.count = 0;
    JFRF_EACH(row, all) {
        row->types = next;
        next += row->type_count;
        row->type_count = 0;
    }
    JFRF_EACH(share, shares) {
        struct row_sum *row = &all.items[share->row];
        row->types[row->type_count++] = (jfrf_type_amount){
            jfrf_type_table_at(&b->symbols->types, share->entry->key.type), share->entry->amount};
    }
    JFRF_RELEASE(b->context, shares);
    JFRF_EACH(row, all)
        if (row->type_count > 1)
            qsort(row->types, row->type_count, sizeof *row->types, by_type);
    return all;
}

int jfrf_row_order(const jfrf_row *a, const jfrf_row *b)
{
    int order = a->class_name == b->class_name ? 0 : strcmp(a->class_name, b->class_name);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : strcmp(a->descriptor, b->descriptor);
    return order ? order : JFRF_ORDER(a->line, b->line);
}

static int hottest_first(const void *a, const void *b)
{
    const jfrf_row *x = a, *y = b;
    int order = jfrf_amount_order(x->self, y->self);
    order = order ? order : jfrf_amount_order(x->total, y->total);
    return order ? order : jfrf_row_order(x, y);
}

static int commonest_first(const void *a, const void *b)
{
    const jfrf_row *x = a, *y = b;
    int order = JFRF_ORDER(y->self.count, x->self.count);
    return order ? order : hottest_first(a, b);
}

static void build_table(const struct builder *b, jfrf_table table, enum jfrf_count_table self_table,
                        enum jfrf_count_table total_table)
{
    const struct jfrf_symbols *symbols = b->symbols;
    row_sums all = sum_over_types(b, self_table, total_table);
    (void)JFRF_RESERVE(b->context, b->tables->rows[table], all.count);
    JFRF_EACH(row, all) {
        struct jfrf_method_key names = {.name = (uint32_t)row->key.symbol};
        if (jfrf_count_layouts[self_table].columns.symbol == JFRF_METHOD_COLUMN)
            names = *jfrf_method_at(symbols, (uint32_t)row->key.symbol);
        (void)JFRF_PUSH(
            b->context, b->tables->rows[table],
            (jfrf_row){jfrf_name_at(symbols, names.class_name), jfrf_name_at(symbols, names.name),
                       jfrf_name_at(symbols, names.descriptor), (int32_t)row->key.number, row->self,
                       row->total, row->types, row->type_count});
    }
    JFRF_TABLE_RELEASE(b->context, all);
    JFRF_SORT(b->tables->rows[table], b->order);
}

static int by_start(const void *a, const void *b)
{
    return JFRF_ORDER(((const jfrf_bucket *)a)->start_ms, ((const jfrf_bucket *)b)->start_ms);
}

static void build_timeline(const struct builder *b)
{
    row_sums all = sum_over_types(b, JFRF_TIMELINE, JFRF_TIMELINE);
    JFRF_EACH(row, all)
        (void)JFRF_PUSH(b->context, b->tables->timeline,
                        (jfrf_bucket){jfrf_bucket_start_ms(b->samples->axis, row->key.number),
                                      row->self, row->types, row->type_count});
    JFRF_TABLE_RELEASE(b->context, all);
    JFRF_SORT(b->tables->timeline, by_start);
}

static void build_frame_types(const struct builder *b)
{
    struct jfrf_tables *tables = b->tables;
    size_t count = jfrf_type_table_count(&b->symbols->types);
    if (!JFRF_EXTEND(b->context, tables->frame_types, count))
        return;
    jfrf_type_share *shares = tables->frame_types.items;
    JFRF_EACH(entry, b->samples->counts) {
        if (entry->key.table == JFRF_METHOD_SELF)
            jfrf_amount_add(&shares[entry->key.type].self, entry->amount);
        else if (entry->key.table == JFRF_TYPE_FRAMES)
            shares[entry->key.type].frames = entry->amount;
    }
    tables->frame_types.count = 0;
    for (size_t i = 0; i < count; i++) {
        shares[i].type = jfrf_type_table_at(&b->symbols->types, i);
        if (i < JFRF_FRAME_KINDS || shares[i].frames.count) /* not those of a sampler passed over */
            shares[tables->frame_types.count++] = shares[i];
    }
    JFRF_SORT(tables->frame_types, by_type);
}

static void build_method_tables(const struct builder *b, jfrf_profile_kind kind)
{
    build_table(b, JFRF_TABLE_METHODS, JFRF_METHOD_SELF, JFRF_METHOD_TOTAL);
    if (jfrf_grouping_of(b->tables->by)->rows == JFRF_NAMED_ROWS)
        build_table(b, JFRF_TABLE_ROWS, JFRF_ROWS_BY_NAME, JFRF_ROWS_BY_NAME);
    else if (jfrf_grouping_of(b->tables->by)->rows == JFRF_FRAME_ROWS)
        build_table(b, JFRF_TABLE_ROWS, JFRF_ROW_SELF, JFRF_ROW_TOTAL);
    if (kind == JFRF_PROFILE_WALL)
        build_table(b, JFRF_TABLE_RUNNING_METHODS, JFRF_RUNNING, JFRF_RUNNING);
    build_frame_types(b);
}

void jfrf_tables_build(struct jfrf_tables *tables, const jfrf_measure *measure, jfrf_grouping by,
                       struct jfrf_sample_counts *samples, struct jfrf_symbols *symbols)
{
    const struct builder b = {symbols->context, symbols, samples, tables,
                              measure->is_ranked_by_count ? commonest_first : hottest_first};
    tables->by = by;
    derive_from_threads(&b);
    build_table(&b, JFRF_TABLE_APPLICATION_LINES, JFRF_APP_LINES, JFRF_APP_LINES);
    build_table(&b, JFRF_TABLE_WORK, JFRF_WORK, JFRF_WORK);
    build_table(&b, JFRF_TABLE_POOLS, JFRF_POOLS, JFRF_POOLS);
    build_table(&b, JFRF_TABLE_STATES, JFRF_STATES, JFRF_STATES);
    build_table(&b, JFRF_TABLE_CLASSES, JFRF_CLASSES, JFRF_CLASSES);
    build_timeline(&b);
    if (measure->has_tables)
        build_method_tables(&b, measure->kind);
}

void jfrf_tables_release(struct jfrf_context *context, struct jfrf_tables *tables)
{
    for (size_t i = 0; i < JFRF_TABLES; i++)
        JFRF_RELEASE(context, tables->rows[i]);
    JFRF_RELEASE(context, tables->frame_types);
    JFRF_RELEASE(context, tables->timeline);
    jfrf_arena_release(context, &tables->arena);
}
