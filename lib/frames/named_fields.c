#include "frames/named_fields.h"

uint32_t jfrf_add_exact_pair(struct jfrf_symbols *s, uint32_t name, struct jfrf_bytes value)
{
    const struct jfrf_pair pair = {name, jfrf_add_name(s, value)};
    const uint32_t id = pair.value ? JFRF_FIND_OR_ADD(s->context, s->pairs, &pair) : 0;
    return id == JFRF_NONE ? 0 : id;
}

/* A value is cut between characters. */
static struct jfrf_bytes shortened(struct jfrf_bytes value)
{
    enum { LONGEST = 1024 };
    if (value.size > LONGEST)
        for (value.size = LONGEST; value.size && (value.bytes[value.size] & 0xC0) == 0x80;)
            value.size--;
    return value;
}

uint32_t jfrf_add_pair(struct jfrf_symbols *s, uint32_t name, struct jfrf_bytes value)
{
    const uint32_t field =
        value.size ? JFRF_FIND_OR_ADD(s->context, s->field_names, &name) : JFRF_NONE;
    if (field == JFRF_NONE)
        return 0;
    value = shortened(value);
    struct jfrf_field_name *known = &s->field_names.items[field];
    if (known->values < s->context->limits[JFRF_LIMIT_FIELD_VALUES] &&
        !jfrf_equal(value.bytes, JFRF_OTHER_VALUES)) {
        const size_t before = s->pairs.count;
        const uint32_t id = jfrf_add_exact_pair(s, name, value);
        known->values += (uint32_t)(s->pairs.count - before);
        return id;
    }
    const struct jfrf_pair pair = {
        name, jfrf_interned_find(s->context, &s->names, value.bytes, value.size)};
    const uint32_t id = JFRF_FIND(s->context, s->pairs, &pair);
    if (id != JFRF_NONE)
        return id;
    known->has_others = true;
    return jfrf_add_exact_pair(s, name, jfrf_bytes_of(JFRF_OTHER_VALUES));
}

enum jfrf_sample_field jfrf_sample_field_named(const char *name)
{
    return jfrf_equal(name, "state")   ? JFRF_STATE_FIELD
           : jfrf_equal(name, "class") ? JFRF_CLASS_FIELD
                                       : JFRF_SAMPLE_FIELDS;
}

uint32_t jfrf_value_of_field(const struct jfrf_symbols *s, uint32_t fields, const char *name)
{
    const struct jfrf_pairs pairs = jfrf_pairs_at(s, fields);
    for (size_t i = 0; i < pairs.count; i++)
        if (jfrf_equal(jfrf_pair_name(s, pairs.ids[i]), name))
            return jfrf_pair_at(s, pairs.ids[i]).value;
    const enum jfrf_sample_field field = jfrf_sample_field_named(name);
    return field < JFRF_SAMPLE_FIELDS ? jfrf_field_at(s, fields, field) : 0;
}
