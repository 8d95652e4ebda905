#include "bytecode/class_file.h"

#include "bytecode/instructions.h"
#include "bytecode/source_map.h"

#define CLASS_MAGIC UINT32_C(0xCAFEBABE)

enum { NEWEST_VERSION = 69 /* Java 25 */ };

struct attribute {
    const char *name;
    struct jfrf_cursor content;
};

static struct attribute take_attribute(const jfrf_class *java_class, struct jfrf_cursor *c)
{
    const char *name = jfrf_constant_text(&java_class->constants, jfrf_cursor_u2(c));
    uint64_t size = jfrf_cursor_big_endian(c, 4);
    const uint8_t *content = jfrf_cursor_take(c, size);
    return (struct attribute){name && content ? name : "",
                              {content ? content : c->pos, c->pos, NULL}};
}

/* Counts down the items of a table, and ends it early where its bytes do. */
static bool has_more(const struct jfrf_cursor *c, size_t *left)
{
    return !c->failed_at && (*left)--;
}

static void read_handlers(jfrf_class *java_class, struct jfrf_code *code, struct jfrf_cursor *c)
{
    for (size_t left = jfrf_cursor_u2(c); has_more(c, &left);) {
        struct jfrf_handler handler;
        handler.start = jfrf_cursor_u2(c);
        handler.end = jfrf_cursor_u2(c);
        handler.target = jfrf_cursor_u2(c);
        jfrf_cursor_take(c, 2); /* what it catches */
        (void)JFRF_PUSH(java_class->context, code->handlers, handler);
    }
}

static void read_lines(jfrf_class *java_class, struct jfrf_code *code, struct jfrf_cursor *c)
{
    for (size_t left = jfrf_cursor_u2(c); has_more(c, &left);) {
        struct jfrf_line_start start;
        start.bci = jfrf_cursor_u2(c);
        start.line = start.written = jfrf_cursor_u2(c);
        (void)JFRF_PUSH(java_class->context, code->lines, start);
    }
}

static void read_variables(jfrf_class *java_class, struct jfrf_code *code, struct jfrf_cursor *c)
{
    for (size_t left = jfrf_cursor_u2(c); has_more(c, &left);) {
        struct jfrf_variable variable;
        variable.start = jfrf_cursor_u2(c);
        variable.length = jfrf_cursor_u2(c);
        variable.name = jfrf_constant_text(&java_class->constants, jfrf_cursor_u2(c));
        jfrf_cursor_take(c, 2); /* descriptor */
        variable.slot = jfrf_cursor_u2(c);
        if (variable.length) /* an empty range would hide the variable around it */
            (void)JFRF_PUSH(java_class->context, code->variables, variable);
    }
}

static int by_index(const void *left, const void *right)
{
    const struct jfrf_line_start *a = left, *b = right;
    return a->bci != b->bci ? JFRF_ORDER(a->bci, b->bci) : JFRF_ORDER(a->line, b->line);
}

static int by_slot(const void *left, const void *right)
{
    const struct jfrf_variable *a = left, *b = right;
    return a->slot != b->slot ? JFRF_ORDER(a->slot, b->slot) : JFRF_ORDER(a->start, b->start);
}

static jfrf_status read_code(jfrf_class *java_class, struct jfrf_code *code, struct jfrf_cursor c,
                             jfrf_error *error)
{
    jfrf_java_method *method = &code->method;
    if (code->bytes)
        return jfrf_fail(error, JFRF_CORRUPT, "method %s has its code twice", method->name);
    method->max_stack = jfrf_cursor_u2(&c);
    method->max_locals = jfrf_cursor_u2(&c);
    method->code_size = (uint32_t)jfrf_cursor_big_endian(&c, 4);
    code->bytes = jfrf_cursor_take(&c, method->code_size);
    read_handlers(java_class, code, &c);
    for (size_t left = jfrf_cursor_u2(&c); has_more(&c, &left);) {
        struct attribute attribute = take_attribute(java_class, &c);
        if (jfrf_equal(attribute.name, "LineNumberTable"))
            read_lines(java_class, code, &attribute.content);
        else if (jfrf_equal(attribute.name, "LocalVariableTable"))
            read_variables(java_class, code, &attribute.content);
        if (attribute.content.failed_at)
            return jfrf_fail(error, JFRF_CORRUPT, "the %s of method %s runs past its end",
                             attribute.name, method->name);
    }
    if (c.failed_at || !method->code_size || method->code_size > UINT16_MAX)
        return jfrf_fail(error, JFRF_CORRUPT, "the code of method %s is of a wrong size",
                         method->name);
    JFRF_SORT(code->lines, by_index);
    JFRF_SORT(code->variables, by_slot);
    return jfrf_check_code(code, error);
}

static jfrf_status read_method(jfrf_class *java_class, struct jfrf_cursor *c, jfrf_error *error)
{
    jfrf_java_method method = {.class_name = java_class->name, .flags = jfrf_cursor_u2(c)};
    method.name = jfrf_constant_text(&java_class->constants, jfrf_cursor_u2(c));
    method.descriptor = jfrf_constant_text(&java_class->constants, jfrf_cursor_u2(c));
    size_t index = java_class->methods.count;
    if (!method.name || !method.descriptor)
        return jfrf_fail(error, JFRF_CORRUPT, "method %zu has no name or descriptor", index + 1);
    if (!JFRF_PUSH(java_class->context, java_class->methods,
                   (struct jfrf_code){.method = method, .owner = java_class}))
        return JFRF_OUT_OF_MEMORY;
    jfrf_status status = JFRF_OK;
    for (size_t left = jfrf_cursor_u2(c); !status && has_more(c, &left);) {
        struct attribute attribute = take_attribute(java_class, c);
        if (jfrf_equal(attribute.name, "Code"))
            status =
                read_code(java_class, &java_class->methods.items[index], attribute.content, error);
    }
    return status;
}

static void skip_attributes(const jfrf_class *java_class, struct jfrf_cursor *c)
{
    for (size_t left = jfrf_cursor_u2(c); has_more(c, &left);)
        take_attribute(java_class, c);
}

static void read_class_attributes(jfrf_class *java_class, struct jfrf_cursor *c)
{
    for (size_t left = jfrf_cursor_u2(c); has_more(c, &left);) {
        struct attribute attribute = take_attribute(java_class, c);
        if (jfrf_equal(attribute.name, "SourceDebugExtension") && !java_class->has_source_map)
            jfrf_apply_source_map(java_class, attribute.content);
    }
}

static jfrf_status read_name(jfrf_class *java_class, struct jfrf_cursor *c, jfrf_error *error)
{
    const char *name = jfrf_constant_class_name(&java_class->constants, jfrf_cursor_u2(c));
    if (!name)
        return jfrf_fail(error, JFRF_CORRUPT, "the class has no name");
    char *dotted = jfrf_arena_take(java_class->context, &java_class->arena, strlen(name) + 1);
    if (!dotted)
        return JFRF_OUT_OF_MEMORY;
    java_class->name = dotted;
    do
        *dotted++ = (char)(*name == '/' ? '.' : *name);
    while (*name++);
    return JFRF_OK;
}

static jfrf_status read_members(jfrf_class *java_class, struct jfrf_cursor *c, jfrf_error *error)
{
    jfrf_cursor_take(c, 2); /* flags */
    jfrf_status status = read_name(java_class, c, error);
    if (status)
        return status;
    jfrf_cursor_take(c, 2);                               /* superclass */
    jfrf_cursor_take(c, 2 * (uint64_t)jfrf_cursor_u2(c)); /* interfaces */
    for (size_t fields = jfrf_cursor_u2(c); has_more(c, &fields);) {
        jfrf_cursor_take(c, 6); /* flags, name and descriptor */
        skip_attributes(java_class, c);
    }
    for (size_t left = jfrf_cursor_u2(c); !status && has_more(c, &left);)
        status = read_method(java_class, c, error);
    if (!status)
        read_class_attributes(java_class, c);
    return status;
}

jfrf_status jfrf_class_parse(jfrf_class *java_class, struct jfrf_context *context,
                             struct jfrf_bytes bytes, jfrf_error *error)
{
    *java_class = (jfrf_class){.context = context, .name = "", .origin = ""};
    const char *copy = jfrf_arena_copy(context, &java_class->arena, bytes.bytes, bytes.size);
    if (jfrf_stopped(context))
        return jfrf_context_status(context, error);
    struct jfrf_cursor c = jfrf_cursor_over(copy, bytes.size);
    if (jfrf_cursor_big_endian(&c, 4) != CLASS_MAGIC)
        return jfrf_fail(error, JFRF_CORRUPT, "not a class file");
    jfrf_cursor_take(&c, 2); /* minor version */
    unsigned version = jfrf_cursor_u2(&c);
    jfrf_status status =
        jfrf_constants_read(&java_class->constants, context, &java_class->arena, &c, error);
    if (!status)
        status = read_members(java_class, &c, error);

    if (jfrf_stopped(context))
        return jfrf_context_status(context, error);
    if (c.failed_at)
        return jfrf_fail(error, JFRF_TRUNCATED, "the class file is cut short at offset %td",
                         c.failed_at - (const uint8_t *)copy);
    if (status && version > NEWEST_VERSION)
        return jfrf_fail(error, JFRF_UNSUPPORTED, "class version %u is newer than Java 25's",
                         version);
    return status;
}

void jfrf_class_release(jfrf_class *java_class)
{
    struct jfrf_context *context = java_class->context;
    JFRF_EACH(code, java_class->methods) {
        JFRF_RELEASE(context, code->handlers);
        JFRF_RELEASE(context, code->lines);
        JFRF_RELEASE(context, code->variables);
    }
    JFRF_RELEASE(context, java_class->methods);
    jfrf_free(context, java_class->constants.items);
    jfrf_arena_release(context, &java_class->arena);
}

/* How many of a sorted array's items come no later than `key`. */
static size_t count_up_to(const void *key, const void *items, size_t count, size_t item_size,
                          int (*compare)(const void *, const void *))
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (compare((const char *)items + middle * item_size, key) <= 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

int32_t jfrf_line_of_index(const jfrf_java_method *method, uint32_t bci)
{
    const struct jfrf_code *code = jfrf_code_of(method);
    struct jfrf_line_start key = {(uint16_t)bci, .line = UINT16_MAX};
    size_t count = count_up_to(&key, code->lines.items, code->lines.count, sizeof key, by_index);
    return count && bci < method->code_size ? code->lines.items[count - 1].line : 0;
}

int32_t jfrf_source_line(const jfrf_java_method *method, int32_t recorded)
{
    JFRF_EACH(start, jfrf_code_of(method)->lines)
        if (start->written == recorded)
            return start->line;
    return recorded;
}

const char *jfrf_slot_name(const jfrf_java_method *method, uint32_t bci, uint32_t slot)
{
    if (!method || bci >= method->code_size)
        return NULL;
    const struct jfrf_code *code = jfrf_code_of(method);
    struct jfrf_variable key = {.start = (uint16_t)bci, .slot = (uint16_t)slot};
    size_t count =
        count_up_to(&key, code->variables.items, code->variables.count, sizeof key, by_slot);
    const struct jfrf_variable *last = count ? &code->variables.items[count - 1] : NULL;
    return last && last->slot == slot && bci - last->start < last->length ? last->name : NULL;
}
