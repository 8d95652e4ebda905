#include "output/html/dictionary.h"

uint32_t jfrf_dictionary_add(struct jfrf_dictionary *d, struct jfrf_bytes text)
{
    return jfrf_intern(d->column.context, &d->texts, text.bytes, text.size);
}

struct entry {
    struct jfrf_bytes text;
    uint32_t id;
};

static int by_text(const void *a, const void *b)
{
    const struct jfrf_bytes x = ((const struct entry *)a)->text,
                            y = ((const struct entry *)b)->text;
    const int order = memcmp(x.bytes, y.bytes, JFRF_MIN(x.size, y.size));
    return order ? order : JFRF_ORDER(x.size, y.size);
}

void jfrf_dictionary_rank(struct jfrf_dictionary *d)
{
    struct jfrf_context *context = d->column.context;
    const size_t count = jfrf_interned_count(&d->texts);
    JFRF_ARRAY(struct entry) entries = {0};
    for (uint32_t id = 0; id < count; id++)
        (void)JFRF_PUSH(context, entries, (struct entry){jfrf_interned_at(&d->texts, id), id});
    JFRF_SORT(entries, by_text);
    if (JFRF_EXTEND(context, d->ranks, count) && JFRF_EXTEND(context, d->ids, count))
        for (uint32_t rank = 0; rank < entries.count; rank++) {
            d->ids.items[rank] = entries.items[rank].id;
            d->ranks.items[entries.items[rank].id] = rank;
        }
    JFRF_RELEASE(context, entries);
}

void jfrf_dictionary_use(struct jfrf_dictionary *d, uint32_t id, struct jfrf_buffer *out)
{
    if (!JFRF_EXTEND(d->column.context, d->numbers, (size_t)id + 1))
        return;
    if (!d->numbers.items[id]) {
        const struct jfrf_bytes text = jfrf_interned_at(&d->texts, id);
        jfrf_put(&d->column, text.bytes, text.size + 1);
        d->numbers.items[id] = ++d->used;
    }
    jfrf_put_varint(out, d->numbers.items[id] - 1);
}

void jfrf_dictionary_pack(struct jfrf_dictionary *d, struct jfrf_packer *packer, cJSON *parent,
                          const char *key)
{
    jfrf_pack_column(packer, parent, key, &d->column);
    d->numbers.count = d->used = 0;
}

void jfrf_dictionary_release(struct jfrf_dictionary *d)
{
    jfrf_interned_release(d->column.context, &d->texts);
    JFRF_RELEASE(d->column.context, d->ranks);
    JFRF_RELEASE(d->column.context, d->ids);
    JFRF_RELEASE(d->column.context, d->numbers);
    jfrf_buffer_release(&d->column);
}
