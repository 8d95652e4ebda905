#include "samples/row_totals.h"

#include "base/last_byte.h"

struct jfrf_row_total {
    struct row_key {
        uint32_t method;
        int32_t line;
    } key;
    jfrf_amount total;
    jfrf_amount before; /* what had been counted when it came into the stack */
    size_t frames;      /* in the stack */
};

void jfrf_row_totals_start(struct jfrf_row_totals *rows, struct jfrf_symbols *symbols,
                           jfrf_grouping by)
{
    rows->symbols = symbols;
    rows->by = by;
    rows->open.count = rows->of_frames.count = 0;
    JFRF_TABLE_CLEAR(symbols->context, rows->table);
}

void jfrf_row_totals_release(struct jfrf_context *context, struct jfrf_row_totals *rows)
{
    JFRF_TABLE_RELEASE(context, rows->table);
    JFRF_RELEASE(context, rows->of_frames);
    JFRF_RELEASE(context, rows->open);
}

static struct row_key row_of(const struct jfrf_row_totals *rows, const struct jfrf_frame_key *frame)
{
    if (rows->by == JFRF_BY_LINE)
        return (struct row_key){frame->method, frame->line};
    struct jfrf_method_key method = *jfrf_method_at(rows->symbols, frame->method);
    struct jfrf_bytes name = jfrf_interned_at(&rows->symbols->names, method.class_name);
    if (!name.size) {
        bool is_kernel = jfrf_kind_at(rows->symbols, frame->type) == JFRF_KERNEL;
        name = jfrf_bytes_of(!frame->method ? JFRF_UNKNOWN_NAME
                             : is_kernel    ? "[kernel]"
                                            : "[native]");
    } else if (rows->by == JFRF_BY_PACKAGE && method.descriptor) {
        const char *dot = strrchr(name.bytes, '.');
        while (dot && dot[1] >= '0' && dot[1] <= '9') /* a raw name's suffix */
            dot = jfrf_last_byte(name.bytes, '.', (size_t)(dot - name.bytes));
        name = dot ? (struct jfrf_bytes){name.bytes, (size_t)(dot - name.bytes)}
                   : jfrf_bytes_of("[default]");
    }
    method = (struct jfrf_method_key){.name = jfrf_add_name(rows->symbols, name)};
    return (struct row_key){jfrf_add_method(rows->symbols, method), 0};
}

bool jfrf_row_totals_enter(struct jfrf_row_totals *rows, uint32_t frame, jfrf_amount counted)
{
    struct jfrf_context *context = rows->symbols->context;
    if (!JFRF_EXTEND(context, rows->of_frames, (size_t)frame + 1))
        return false;
    if (!rows->of_frames.items[frame]) {
        struct row_key key = row_of(rows, jfrf_frame_at(rows->symbols, frame));
        rows->of_frames.items[frame] = JFRF_FIND_OR_ADD(context, rows->table, &key) + 1;
    }
    uint32_t id = rows->of_frames.items[frame] - 1;
    if (id == JFRF_NONE || !JFRF_PUSH(context, rows->open, id))
        return false;
    if (!rows->table.items[id].frames++)
        rows->table.items[id].before = counted;
    return true;
}

void jfrf_row_totals_leave(struct jfrf_row_totals *rows, size_t kept, jfrf_amount counted)
{
    while (rows->open.count > kept) {
        struct jfrf_row_total *row = &rows->table.items[rows->open.items[--rows->open.count]];
        if (!--row->frames)
            jfrf_amount_add(&row->total, (jfrf_amount){counted.count - row->before.count,
                                                       counted.weight - row->before.weight});
    }
}

void jfrf_row_totals_add_leaf(const struct jfrf_row_totals *rows,
                              struct jfrf_pending_counts *pending, uint32_t type,
                              jfrf_amount amount)
{
    struct row_key leaf = rows->table.items[rows->open.items[rows->open.count - 1]].key;
    jfrf_pending_add(pending, JFRF_ROW_SELF, leaf.method, leaf.line, type, amount);
}

void jfrf_row_totals_flush(struct jfrf_row_totals *rows, struct jfrf_pending_counts *pending)
{
    JFRF_EACH(row, rows->table) {
        if (row->total.count)
            jfrf_pending_add(pending, JFRF_ROW_TOTAL, row->key.method, row->key.line, 0,
                             row->total);
        row->total = (jfrf_amount){0};
    }
}
