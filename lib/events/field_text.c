#include "events/field_text.h"

/* What a struct is resolved as, or 0 if it has no name. */
static enum jfrf_role role_of(const struct jfrf_type *type)
{
    if (type->primitive != JFRF_STRUCT)
        return 0;
    return jfrf_equal(type->name, "java.lang.Class")    ? JFRF_AS_CLASS
           : jfrf_equal(type->name, "java.lang.Thread") ? JFRF_AS_THREAD
           : jfrf_equal(type->name, "jdk.types.Method") ? JFRF_AS_METHOD
                                                        : 0;
}

bool jfrf_field_has_text(const struct jfrf_field *field)
{
    static const char *const common[] = {"startTime", "duration", "eventThread", "sampledThread"};
    for (size_t i = 0; i < JFRF_COUNT(common); i++)
        if (jfrf_equal(field->name, common[i]))
            return false;
    const struct jfrf_type *type = field->type;
    return !field->is_array && type->primitive != JFRF_UNDECLARED &&
           (type->primitive != JFRF_STRUCT || type->field_count == 1 || role_of(type));
}

static void put_symbol(struct jfrf_open_chunk *open, struct jfrf_value value, enum jfrf_role role)
{
    uint32_t id = jfrf_resolve_as(&open->resolver, value, role);
    if (role == JFRF_AS_METHOD)
        jfrf_put_method(&open->text, open->symbols, id);
    else
        jfrf_put_text(&open->text,
                      jfrf_name_at(open->symbols, role == JFRF_AS_THREAD
                                                      ? jfrf_thread_name(open->symbols, id)
                                                      : id));
    if (!jfrf_chunk_spend(&open->chunk, open->chunk.bytes, open->text.count))
        jfrf_buffer_reset(&open->text);
}

static void put_integer(struct jfrf_buffer *out, int64_t number, bool is_unsigned)
{
    bool is_negative = number < 0 && !is_unsigned;
    if (is_negative)
        jfrf_put_char(out, '-');
    jfrf_put_decimal(out, is_negative ? -(uint64_t)number : (uint64_t)number);
}

static void put_primitive(struct jfrf_chunk *chunk, struct jfrf_value value,
                          struct jfrf_buffer *out)
{
    switch (value.field && !value.is_array ? value.field->type->primitive : JFRF_UNDECLARED) {
    case JFRF_STRUCT:
    case JFRF_UNDECLARED:
        break;
    case JFRF_STRING:
        jfrf_value_text(chunk, value, out);
        break;
    case JFRF_BOOLEAN:
        jfrf_put_text(out, value.bits ? "true" : "false");
        break;
    case JFRF_FLOAT:
    case JFRF_DOUBLE:
        jfrf_put_text(out, jfrf_trimmed(jfrf_value_real(chunk, value)).text);
        break;
    default:
        put_integer(out, jfrf_value_ns(chunk, value), value.field->is_unsigned);
    }
}

struct jfrf_bytes jfrf_value_as_text(struct jfrf_open_chunk *open, struct jfrf_value value)
{
    jfrf_buffer_reset(&open->text);
    enum jfrf_role role = value.field && !value.is_array ? role_of(value.field->type) : 0;
    if (!role)
        put_primitive(&open->chunk, jfrf_unwrap(&open->chunk, value), &open->text);
    else if (jfrf_resolve(&open->chunk, value).field)
        put_symbol(open, value, role);
    return jfrf_buffer_bytes(&open->text);
}

uint32_t jfrf_value_as_name(struct jfrf_open_chunk *open, struct jfrf_value value)
{
    return jfrf_add_name(open->symbols, jfrf_value_as_text(open, value));
}
