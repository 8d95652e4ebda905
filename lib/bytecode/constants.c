#include "bytecode/constants.h"

#include "base/unicode.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum tag {
    UTF8 = 1,
    INTEGER = 3,
    FLOAT,
    LONG,
    DOUBLE,
    CLASS,
    STRING,
    FIELD,
    METHOD,
    INTERFACE_METHOD,
    NAME_AND_TYPE,
    METHOD_HANDLE = 15,
    METHOD_TYPE,
    DYNAMIC,
    INVOKE_DYNAMIC,
    MODULE,
    PACKAGE
};

/* Code can name one constant many times over, so what is shown of it is bounded. */
enum { MOST_SHOWN = 200 };

static size_t size_of_value(uint8_t tag)
{
    static const uint8_t sizes[] = {
        [UTF8] = 2,           [INTEGER] = 4,
        [FLOAT] = 4,          [LONG] = 8,
        [DOUBLE] = 8,         [CLASS] = 2,
        [STRING] = 2,         [FIELD] = 4,
        [METHOD] = 4,         [INTERFACE_METHOD] = 4,
        [NAME_AND_TYPE] = 4,  [METHOD_HANDLE] = 3,
        [METHOD_TYPE] = 2,    [DYNAMIC] = 4,
        [INVOKE_DYNAMIC] = 4, [MODULE] = 2,
        [PACKAGE] = 2,
    };
    return tag < JFRF_COUNT(sizes) ? sizes[tag] : 0;
}

jfrf_status jfrf_constants_read(struct jfrf_constants *constants, struct jfrf_context *context,
                                struct jfrf_arena *arena, struct jfrf_cursor *c, jfrf_error *error)
{
    size_t count = jfrf_cursor_u2(c);
    constants->items = jfrf_allocate(context, count, sizeof *constants->items);
    constants->count = constants->items ? count : 0;
    struct jfrf_buffer text = {.context = context};
    jfrf_status status = JFRF_OK;
    for (size_t i = 1; i < constants->count && !c->failed_at && !status; i++) {
        struct jfrf_class_constant *constant = &constants->items[i];
        uint8_t tag = constant->tag = jfrf_cursor_byte(c);
        if (!size_of_value(tag) && !c->failed_at)
            status = jfrf_fail(error, JFRF_CORRUPT, "constant %zu has the unknown tag %u", i, tag);
        constant->value = jfrf_cursor_big_endian(c, size_of_value(tag));
        const uint8_t *bytes = tag == UTF8 ? jfrf_cursor_take(c, constant->value) : NULL;
        if (bytes) {
            jfrf_put_utf8(jfrf_buffer_reset(&text), bytes, (size_t)constant->value);
            constant->text.bytes = jfrf_arena_copy(context, arena, text.items, text.count);
            constant->text.size = jfrf_stopped(context) ? 0 : text.count;
        }
        i += tag == LONG || tag == DOUBLE;
    }
    jfrf_buffer_release(&text);
    return status;
}

static struct jfrf_class_constant constant_at(const struct jfrf_constants *constants, size_t index)
{
    return index < constants->count ? constants->items[index] : (struct jfrf_class_constant){0};
}

const char *jfrf_constant_text(const struct jfrf_constants *constants, size_t index)
{
    return constant_at(constants, index).text.bytes;
}

const char *jfrf_constant_class_name(const struct jfrf_constants *constants, size_t index)
{
    struct jfrf_class_constant constant = constant_at(constants, index);
    return constant.tag == CLASS ? jfrf_constant_text(constants, (size_t)constant.value) : NULL;
}

static void put_escaped(struct jfrf_buffer *out, struct jfrf_bytes text)
{
    static const char plain[] = "\"\\\n\r\t", escaped[] = "\"\\nrt";
    const uint8_t *pos = (const uint8_t *)text.bytes, *end = pos + text.size;
    for (size_t shown = 0; pos < end && shown < MOST_SHOWN; shown++) {
        const uint8_t *first = pos;
        const char *special = memchr(plain, *pos, sizeof plain - 1);
        uint32_t point = jfrf_utf8_next(&pos, end);
        if (special)
            jfrf_putf(out, "\\%c", escaped[special - plain]);
        else if (jfrf_is_control(point))
            jfrf_putf(out, "\\u%04x", point);
        else
            jfrf_put(out, first, (size_t)(pos - first));
    }
    jfrf_put_text(out, pos < end ? "..." : "");
}

/* With digits enough to give the same number back. */
static void put_real(struct jfrf_buffer *out, double real, bool is_float)
{
    if (!isfinite(real)) {
        jfrf_put_text(out, isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity");
        return;
    }
    char text[40];
    for (int digits = FLT_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, real);
        if (is_float ? strtof(text, NULL) == (float)real : strtod(text, NULL) == real)
            break;
    }
    char *comma = strchr(text, ','); /* from the host's locale */
    if (comma)
        *comma = '.';
    jfrf_putf(out, "%s%c", text, is_float ? 'f' : 'd');
}

/* Follows a reference only to a tag from `first` to `last`, so that no cycle can form. */
static void put_part(struct jfrf_buffer *out, const struct jfrf_constants *constants,
                     uint16_t index, enum tag first, enum tag last)
{
    uint8_t tag = constant_at(constants, index).tag;
    jfrf_put_constant(out, constants, tag >= first && tag <= last ? index : 0);
}

void jfrf_put_constant(struct jfrf_buffer *out, const struct jfrf_constants *constants,
                       size_t index)
{
    struct jfrf_class_constant constant = constant_at(constants, index);
    uint16_t high = (uint16_t)(constant.value >> 16), low = (uint16_t)constant.value;
    union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)constant.value};
    union {
        uint64_t bits;
        double real;
    } wide = {constant.value};
    switch (constant.tag) {
    case UTF8:
        put_escaped(out, constant.text);
        break;
    case INTEGER:
        jfrf_putf(out, "%" PRId32, (int32_t)narrow.bits);
        break;
    case LONG:
        jfrf_putf(out, "%" PRId64 "l", (int64_t)wide.bits);
        break;
    case FLOAT:
    case DOUBLE:
        put_real(out, constant.tag == FLOAT ? narrow.real : wide.real, constant.tag == FLOAT);
        break;
    case CLASS:
    case METHOD_TYPE:
        put_part(out, constants, low, UTF8, UTF8);
        break;
    case STRING:
        jfrf_put_char(out, '"');
        put_part(out, constants, low, UTF8, UTF8);
        jfrf_put_char(out, '"');
        break;
    case FIELD:
    case METHOD:
    case INTERFACE_METHOD:
        put_part(out, constants, high, CLASS, CLASS);
        jfrf_put_char(out, '.');
        put_part(out, constants, low, NAME_AND_TYPE, NAME_AND_TYPE);
        break;
    case NAME_AND_TYPE:
        put_part(out, constants, high, UTF8, UTF8);
        jfrf_put_char(out, ':');
        put_part(out, constants, low, UTF8, UTF8);
        break;
    case METHOD_HANDLE:
        put_part(out, constants, low, FIELD, INTERFACE_METHOD);
        break;
    case DYNAMIC:
    case INVOKE_DYNAMIC:
        jfrf_putf(out, "#%u:", high); /* its bootstrap method */
        put_part(out, constants, low, NAME_AND_TYPE, NAME_AND_TYPE);
        break;
    default:
        jfrf_put_text(out, "<bad constant>");
    }
}
