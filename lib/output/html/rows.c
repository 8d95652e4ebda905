#include "output/html/rows.h"

static const char *const label_names[JFRF_ROW_LABELS] = {
    [JFRF_THREAD_LABEL] = "thread",
    [JFRF_POOL_LABEL] = "pool",
    [JFRF_WORK_LABEL] = "work",
    [JFRF_OWN_LINE_LABEL] = "own-line",
    [JFRF_ENDPOINT_LABEL] = "endpoint",
    [JFRF_FIELD_LABELS + JFRF_STATE_FIELD] = "state",
    [JFRF_FIELD_LABELS + JFRF_CLASS_FIELD] = "class",
};

static int64_t tick_of(struct jfrf_page_axis axis, int64_t ns)
{
    return axis.tick_ns ? jfrf_floor_divide(ns, axis.tick_ns) : 0;
}

static int by_key(const struct jfrf_page_row *x, const struct jfrf_page_row *y)
{
    int order = JFRF_ORDER(x->stack, y->stack);
    order = order ? order : JFRF_ORDER(x->start_ns, y->start_ns);
    order = order ? order : JFRF_ORDER(x->length_ns, y->length_ns);
    for (size_t i = 0; !order && i < JFRF_ROW_LABELS; i++)
        order = JFRF_ORDER(x->labels[i], y->labels[i]);
    return order;
}

static int by_key_and_amount(const void *a, const void *b)
{
    const struct jfrf_page_row *x = a, *y = b;
    int order = by_key(x, y);
    order = order ? order : JFRF_ORDER(x->period, y->period);
    return order ? order : jfrf_amount_order(x->amount, y->amount);
}

static void relabel(const jfrf_page_rows *rows, const jfrf_ids *new_labels)
{
    JFRF_EACH(row, *rows)
        for (size_t i = 0; i < JFRF_ROW_LABELS; i++)
            row->labels[i] = new_labels->items[row->labels[i]];
}

void jfrf_rows_sort(jfrf_page_rows *rows, const uint32_t *places,
                    const struct jfrf_dictionary *labels)
{
    if (!rows->count)
        return;
    JFRF_EACH(row, *rows)
        row->stack = places[row->stack];
    relabel(rows, &labels->ranks);
    JFRF_SORT(*rows, by_key_and_amount);
    relabel(rows, &labels->ids);
    struct jfrf_page_row *last = rows->items;
    for (const struct jfrf_page_row *row = last + 1; row < rows->items + rows->count; row++) {
        if (row->length_ns || by_key(last, row))
            *++last = *row;
        else
            jfrf_amount_add(&last->amount, row->amount);
    }
    rows->count = (size_t)(last + 1 - rows->items);
}

static double weight_of(const struct jfrf_page_row *row)
{
    return (double)row->amount.weight * (double)row->period;
}

/* From 0 up to 1, and the same in every run. */
static double random_share(uint64_t index)
{
    return (double)(XXH3_64bits(&index, sizeof index) >> 11) * 0x1p-53;
}

/* A row is kept with a chance of 1 in n, which follows its count and weight, and then stands for n.
 * The chances are laid end to end, and each stretch of length 1 picks a row at random. Rows are in
 * the order of the tree, so a branch is off by two picks at most. */
size_t jfrf_rows_thin(jfrf_page_rows *rows, size_t most)
{
    double count = 0, weight = 0;
    JFRF_EACH(row, *rows) {
        row->times = 1;
        count += (double)row->amount.count;
        weight += weight_of(row);
    }
    if (rows->count <= most)
        return rows->count;
    size_t kept = 0;
    uint64_t stretch = 0;
    double reached = 0;
    JFRF_EACH(row, *rows) {
        const double share = ((double)row->amount.count / JFRF_MAX(count, 1) +
                              weight_of(row) / JFRF_MAX(weight, 1)) /
                             2;
        const double odds = 1 / JFRF_MAX(share * (double)most, 1e-9);
        if (odds > 1) {
            const uint32_t one_in = (uint32_t)odds + 1;
            reached += 1.0 / one_in;
            for (row->times = 0; (double)stretch + random_share(stretch) < reached; stretch++)
                row->times += one_in;
        }
        kept += row->times != 0;
    }
    return kept;
}

static void pack_label(const jfrf_page_rows *rows, size_t label, struct jfrf_dictionary *labels,
                       struct jfrf_packer *packer, cJSON *parent)
{
    bool is_known = false; /* a thread may have no name, but its work has one */
    JFRF_EACH(row, *rows)
        is_known |= row->labels[label < JFRF_WORK_LABEL ? JFRF_WORK_LABEL : label] != 0;
    if (!is_known)
        return;
    struct jfrf_buffer column = {.context = &packer->writer->context};
    JFRF_EACH(row, *rows)
        if (row->times)
            jfrf_dictionary_use(labels, row->labels[label], &column);
    jfrf_pack_column(packer, parent, label_names[label], &column);
}

void jfrf_rows_pack(const jfrf_page_rows *rows, const uint32_t *numbers, struct jfrf_page_axis axis,
                    struct jfrf_dictionary *labels, struct jfrf_packer *packer, cJSON *parent)
{
    enum { STACKS, TICKS, COUNTS, WEIGHTS, LENGTHS, OFFSETS, PERIODS, TIMES, COLUMNS };
    static const char *const names[COLUMNS] = {"stacks",  "ticks",   "counts",  "weights",
                                               "lengths", "offsets", "periods", "times"};
    struct jfrf_writer *w = packer->writer;
    struct jfrf_buffer columns[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++)
        columns[i] = (struct jfrf_buffer){.context = &w->context};
    uint32_t last_stack = 0;
    int64_t last_tick = axis.first;
    JFRF_EACH(row, *rows) {
        if (!row->times)
            continue;
        const uint32_t stack = numbers[row->stack];
        const int64_t tick = tick_of(axis, row->start_ns);
        const uint64_t length = (uint64_t)row->length_ns;
        jfrf_put_varint(&columns[STACKS], stack - last_stack);
        jfrf_put_varint(&columns[TICKS],
                        (uint64_t)(tick - (stack == last_stack ? last_tick : axis.first)));
        jfrf_put_varint(&columns[COUNTS], row->amount.count);
        jfrf_put_varint(&columns[WEIGHTS], row->amount.weight);
        jfrf_put_varint(&columns[LENGTHS], !length                        ? 0
                                           : length == row->amount.weight ? 1
                                                                          : length + 1);
        if (length) {
            jfrf_put_varint(&columns[OFFSETS], (uint64_t)(row->start_ns - tick * axis.tick_ns));
            jfrf_put_varint(&columns[PERIODS], row->period);
        }
        jfrf_put_varint(&columns[TIMES], row->times);
        last_stack = stack;
        last_tick = tick;
    }
    for (size_t i = 0; i < COLUMNS; i++)
        jfrf_pack_column(packer, parent, names[i], &columns[i]);
    cJSON *by_name = jfrf_json_object(w, parent, "labels");
    for (size_t label = 0; label < JFRF_ROW_LABELS; label++)
        pack_label(rows, label, labels, packer, by_name);
}
