#include "profile/tables.h"

#include "profile/field_rows.h"
#include "profile/sample_sites.h"
#include "request/classify.h"

struct builder {
    struct jfrf_context *context;
    struct jfrf_symbols *symbols;
    struct jfrf_sample_counts *samples;
    struct jfrf_tables *tables;
    struct jfrf_buffer *text; /* scratch */
    bool is_ranked_by_count;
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
    for (size_t i = 0, end = b->samples->counts.count; i < end; i++) {
        const struct jfrf_count count = b->samples->counts.items[i];
        if (count.key.table != JFRF_THREADS)
            continue;
        const char *thread = jfrf_name_at(b->symbols, count.key.symbol);
        const char *work =
            jfrf_work_name(jfrf_work_of_thread(thread, (enum jfrf_work)count.key.number));
        jfrf_put_pool_name(jfrf_buffer_reset(b->text), thread);
        uint32_t pool = jfrf_add_name(b->symbols, jfrf_buffer_bytes(b->text));
        add_named(b, JFRF_POOLS, pool, &count);
        add_named(b, JFRF_WORK, jfrf_add_name(b->symbols, jfrf_bytes_of(work)), &count);
        if (by == JFRF_BY_THREAD || by == JFRF_BY_POOL)
            add_named(b, JFRF_ROWS_BY_NAME, by == JFRF_BY_POOL ? pool : count.key.symbol, &count);
    }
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
        uint32_t symbol, callee; /* the second is a name, which overloads share */
        int64_t number;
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

/* The count tables that a row's amounts come from, with a bit for each. */
struct sources {
    unsigned self, total;
};

#define BIT(table) (1U << (table))
#define ONLY(tables)                                                                               \
    ((struct sources){(tables), (tables)}) /* where there is no table of totals                    \
                                            */

static struct row_sum *row_of(const struct builder *b, row_sums *all,
                              const struct jfrf_count *entry)
{
    struct row_key key = {(uint32_t)entry->key.symbol, 0, entry->key.number};
    if (entry->key.table == JFRF_SITES) {
        const struct jfrf_site_key site = jfrf_site_key_of(entry, b->symbols);
        key = (struct row_key){site.method, (uint32_t)site.callee, site.line};
    }
    uint32_t id = JFRF_FIND_OR_ADD(b->context, *all, &key);
    return id == JFRF_NONE ? NULL : &all->items[id];
}

/* A site has a count for each caller, so a type may come several times. */
static void sort_types(struct row_sum *row)
{
    qsort(row->types, row->type_count, sizeof *row->types, by_type);
    size_t last = 0;
    for (size_t i = 1; i < row->type_count; i++) {
        if (row->types[i].type == row->types[last].type)
            jfrf_amount_add(&row->types[last].amount, row->types[i].amount);
        else
            row->types[++last] = row->types[i];
    }
    row->type_count = last + 1;
}

static row_sums sum_over_types(const struct builder *b, struct sources from)
{
    row_sums all = {0};
    JFRF_ARRAY(struct share) shares = {0};
    if (from.self != from.total)
        JFRF_TABLE_EXPECT(b->context, all, b->symbols->methods.count);
    JFRF_EACH(entry, b->samples->counts) {
        const unsigned table = BIT(entry->key.table);
        struct row_sum *row = table & (from.self | from.total) ? row_of(b, &all, entry) : NULL;
        if (row && table & from.total)
            jfrf_amount_add(&row->total, entry->amount);
        if (row && table & from.self) {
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
            sort_types(row);
    return all;
}

int jfrf_row_order(const jfrf_row *a, const jfrf_row *b)
{
    int order = a->class_name == b->class_name ? 0 : strcmp(a->class_name, b->class_name);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : strcmp(a->descriptor, b->descriptor);
    order = order ? order : JFRF_ORDER(a->line, b->line);
    return order || a->callee == b->callee ? order : strcmp(a->callee, b->callee);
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

static uint32_t caller_of(const struct builder *b, const jfrf_sample_sites *sites,
                          const struct row_sum *row)
{
    const struct jfrf_site_key key = {row->key.symbol, (int32_t)row->key.number, row->key.callee};
    const uint32_t id = sites->count ? JFRF_FIND(b->context, *sites, &key) : JFRF_NONE;
    return id == JFRF_NONE ? 0 : sites->items[id].caller;
}

static void build_table(const struct builder *b, jfrf_table table, struct sources from)
{
    const struct jfrf_symbols *symbols = b->symbols;
    row_sums all = sum_over_types(b, from);
    const bool has_sites = from.self == BIT(JFRF_SITES);
    jfrf_sample_sites sites = {0};
    if (has_sites)
        sites = jfrf_sum_sites(b->samples, b->is_ranked_by_count, b->symbols);
    (void)JFRF_RESERVE(b->context, b->tables->rows[table], all.count);
    JFRF_EACH(row, all) {
        struct jfrf_method_key names = {.name = row->key.symbol};
        if (has_sites ||
            jfrf_count_layouts[__builtin_ctz(from.self)].columns.symbol == JFRF_METHOD_COLUMN)
            names = *jfrf_method_at(symbols, row->key.symbol);
        (void)JFRF_PUSH(b->context, b->tables->rows[table],
                        (jfrf_row){jfrf_name_at(symbols, names.class_name),
                                   jfrf_name_at(symbols, names.name),
                                   jfrf_name_at(symbols, names.descriptor),
                                   (int32_t)row->key.number, row->self, row->total, row->types,
                                   row->type_count, jfrf_name_at(symbols, row->key.callee),
                                   .caller = jfrf_name_at(symbols, caller_of(b, &sites, row))});
    }
    JFRF_TABLE_RELEASE(b->context, sites);
    JFRF_TABLE_RELEASE(b->context, all);
    JFRF_SORT(b->tables->rows[table], b->is_ranked_by_count ? commonest_first : hottest_first);
}

static int by_start(const void *a, const void *b)
{
    return JFRF_ORDER(((const jfrf_bucket *)a)->start_ms, ((const jfrf_bucket *)b)->start_ms);
}

static void build_timeline(const struct builder *b)
{
    row_sums all = sum_over_types(b, ONLY(BIT(JFRF_TIMELINE)));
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
    build_table(b, JFRF_TABLE_METHODS,
                (struct sources){BIT(JFRF_METHOD_SELF), BIT(JFRF_METHOD_TOTAL)});
    if (b->tables->by == JFRF_BY_FIELD)
        jfrf_name_field_rows(b->samples, b->symbols);
    if (jfrf_grouping_of(b->tables->by)->rows == JFRF_NAMED_ROWS)
        build_table(b, JFRF_TABLE_ROWS, ONLY(BIT(JFRF_ROWS_BY_NAME)));
    else if (jfrf_grouping_of(b->tables->by)->rows == JFRF_FRAME_ROWS)
        build_table(b, JFRF_TABLE_ROWS, (struct sources){BIT(JFRF_ROW_SELF), BIT(JFRF_ROW_TOTAL)});
    if (b->tables->by == JFRF_BY_FIELD)
        jfrf_time_field_rows(&b->tables->rows[JFRF_TABLE_ROWS], b->samples, b->symbols);
    if (kind == JFRF_PROFILE_WALL)
        build_table(b, JFRF_TABLE_RUNNING_METHODS, ONLY(BIT(JFRF_RUNNING)));
    build_frame_types(b);
}

void jfrf_tables_build(struct jfrf_tables *tables, const jfrf_measure *measure, jfrf_grouping by,
                       struct jfrf_sample_counts *samples, struct jfrf_symbols *symbols)
{
    struct jfrf_buffer text = {.context = symbols->context};
    const struct builder b = {symbols->context, symbols, samples,
                              tables,           &text,   measure->is_ranked_by_count};
    tables->by = by;
    derive_from_threads(&b);
    build_table(&b, JFRF_TABLE_APPLICATION_LINES, ONLY(BIT(JFRF_APP_LINES)));
    build_table(&b, JFRF_TABLE_OWN_LINES, ONLY(BIT(JFRF_SITES)));
    build_table(&b, JFRF_TABLE_WORK, ONLY(BIT(JFRF_WORK)));
    build_table(&b, JFRF_TABLE_POOLS, ONLY(BIT(JFRF_POOLS)));
    build_table(&b, JFRF_TABLE_STATES, ONLY(BIT(JFRF_STATES)));
    build_table(&b, JFRF_TABLE_CLASSES, ONLY(BIT(JFRF_CLASSES)));
    build_timeline(&b);
    if (measure->has_tables)
        build_method_tables(&b, measure->kind);
    jfrf_buffer_release(&text);
}

void jfrf_tables_release(struct jfrf_context *context, struct jfrf_tables *tables)
{
    for (size_t i = 0; i < JFRF_TABLES; i++)
        JFRF_RELEASE(context, tables->rows[i]);
    JFRF_RELEASE(context, tables->frame_types);
    JFRF_RELEASE(context, tables->timeline);
    jfrf_arena_release(context, &tables->arena);
}
