#include "jvm/dump_symbols.h"

#include "format/text.h"
#include "frames/class_names.h"

enum { MOST_NAME_BYTES = 200, MOST_FRAMES = 128 };

/* A dump's bytes are borrowed, and so have not been checked. */
const char *jfrf_dumped_name(const struct jfrf_collecting *c, struct jfrf_bytes name)
{
    struct jfrf_buffer *text = jfrf_buffer_reset(&c->open->text);
    jfrf_put_utf8(text, name.bytes, JFRF_MIN(name.size, (size_t)MOST_NAME_BYTES));
    return jfrf_buffer_text(text);
}

struct jfrf_frame_key jfrf_intern_dumped_frame(const struct jfrf_collecting *c,
                                               const struct jfrf_dumped_frame *frame)
{
    struct jfrf_symbols *symbols = c->open->symbols;
    struct jfrf_method_key method = {0};
    method.class_name =
        jfrf_add_class_name(symbols, jfrf_bytes_of(jfrf_dumped_name(c, frame->class_name)), false);
    method.name = jfrf_add_name(symbols, jfrf_bytes_of(jfrf_dumped_name(c, frame->method)));
    /* Text gives no descriptor, but only a method that has one counts as Java. */
    method.descriptor = jfrf_add_name(symbols, jfrf_bytes_of("()V"));
    return (struct jfrf_frame_key){.method = jfrf_add_method(symbols, method), .line = frame->line};
}

void jfrf_read_dumped_stack(const struct jfrf_collecting *c, struct jfrf_bytes stack)
{
    struct jfrf_frame_key frames[MOST_FRAMES];
    size_t depth = 0;
    struct jfrf_dumped_frame frame;
    while (depth < MOST_FRAMES && jfrf_next_dumped_frame(&stack, &frame))
        frames[depth++] = jfrf_intern_dumped_frame(c, &frame);
    c->sites->frames.count = 0;
    c->sites->is_truncated = depth == MOST_FRAMES;
    while (depth)
        (void)JFRF_PUSH(c->open->chunk.context, c->sites->frames, frames[--depth]);
}

/* A dump can pass the limit on strings, and mostly only its end is read. So it is borrowed from the
 * chunk if it is in UTF-8, as HotSpot writes it, and only otherwise decoded into `copy`. */
struct jfrf_bytes jfrf_text_of_dump(struct jfrf_chunk *chunk, struct jfrf_value event,
                                    struct jfrf_buffer *copy)
{
    const struct jfrf_value text = jfrf_member(chunk, event, "result");
    if (text.field && !text.is_key && !text.is_array &&
        text.field->type->primitive == JFRF_STRING) {
        struct jfrf_cursor cursor = jfrf_value_cursor(chunk, text);
        const struct jfrf_string string = jfrf_string_begin(&cursor);
        if (string.encoding == JFRF_STRING_UTF8 && !cursor.failed_at)
            return (struct jfrf_bytes){(const char *)cursor.pos, (size_t)string.length};
    }
    jfrf_value_text(chunk, text, copy);
    return jfrf_buffer_bytes(copy);
}
