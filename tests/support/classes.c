#include "support/classes.h"

#include <string.h>

enum { UTF8 = 1, INTEGER = 3, FLOAT, LONG, DOUBLE, CLASS, STRING, METHOD = 10 };
enum { NAME_AND_TYPE = 12, METHOD_HANDLE = 15, INVOKE_DYNAMIC = 18 };

struct pool {
    struct bytes bytes;
    unsigned count;
};

static void append(struct bytes *out, struct bytes more)
{
    if (more.size)
        put_bytes(out, more.data, more.size);
}

static unsigned add_text(struct pool *pool, const char *text)
{
    append(&pool->bytes, CODE(UTF8, U2(strlen(text))));
    put_bytes(&pool->bytes, text, strlen(text));
    return pool->count++;
}

static struct pool fixed_constants(void)
{
    struct pool pool = {0};
    add_text(&pool, "\"\n\033");
    append(&pool.bytes, CODE(STRING, U2(1)));
    add_text(&pool, "a/B");
    append(&pool.bytes, CODE(CLASS, U2(3)));
    add_text(&pool, "f");
    add_text(&pool, "()V");
    append(&pool.bytes, CODE(NAME_AND_TYPE, U2(5), U2(6), METHOD, U2(CONSTANT_CLASS), U2(7)));
    append(&pool.bytes, CODE(INVOKE_DYNAMIC, U2(3), U2(7)));
    append(&pool.bytes, CODE(METHOD_HANDLE, 6, U2(CONSTANT_METHOD)));
    append(&pool.bytes, CODE(METHOD_HANDLE, 6, U2(CONSTANT_CYCLE)));
    append(&pool.bytes, CODE(INTEGER, U4(-7), FLOAT, U4(0x3DCCCCCD), FLOAT, U4(0x7FC00000)));
    append(&pool.bytes, CODE(LONG, U4(1), U4(0), DOUBLE, U4(0xC0040000), U4(0)));
    pool.count = FIXED_CONSTANTS;
    return pool;
}

static void put_text_index(struct bytes *out, struct pool *pool, const char *text)
{
    put_big_endian(out, add_text(pool, text), 2);
}

/* Takes `content` over. */
static void put_attribute(struct bytes *out, struct pool *pool, const char *name,
                          struct bytes *content)
{
    put_text_index(out, pool, name);
    put_big_endian(out, content->size, 4);
    append(out, *content);
    bytes_free(content);
}

static void put_table(struct bytes *out, struct bytes rows, size_t row_size)
{
    put_big_endian(out, rows.size / row_size, 2);
    append(out, rows);
}

static void put_variables(struct bytes *out, struct pool *pool, const struct class_variable *v)
{
    struct bytes rows = {0};
    for (; v && v->name; v++) {
        append(&rows, CODE(U2(v->start), U2(v->length)));
        put_text_index(&rows, pool, v->name);
        put_text_index(&rows, pool, "La/B;");
        put_big_endian(&rows, v->slot, 2);
    }
    put_table(out, rows, 10);
    bytes_free(&rows);
}

static void put_code(struct bytes *out, struct pool *pool, const struct class_method *method)
{
    struct bytes code = {0}, lines = {0}, variables = {0};
    unsigned max_stack = 4, max_locals = method->max_locals ? method->max_locals : 8;
    append(&code, CODE(U2(max_stack), U2(max_locals), U4(method->code.size)));
    append(&code, method->code);
    put_table(&code, method->handlers, 8);
    put_big_endian(&code, 2, 2);
    put_table(&lines, method->lines, 4);
    put_attribute(&code, pool, "LineNumberTable", &lines);
    put_variables(&variables, pool, method->variables);
    put_attribute(&code, pool, "LocalVariableTable", &variables);
    put_attribute(out, pool, "Code", &code);
}

void put_class(struct bytes *out, const char *name, const struct class_method *methods,
               size_t count)
{
    put_mapped_class(out, name, methods, count, NULL);
}

void put_mapped_class(struct bytes *out, const char *name, const struct class_method *methods,
                      size_t count, const char *source_map)
{
    struct pool pool = fixed_constants();
    struct bytes members = {0};
    unsigned name_index = add_text(&pool, name), this_class = pool.count++;
    append(&pool.bytes, CODE(CLASS, U2(name_index)));
    append(&members, CODE(U2(1), U2(this_class), U2(0), U2(0), U2(0), U2(count)));
    for (const struct class_method *method = methods; method < methods + count; method++) {
        put_big_endian(&members, method->flags, 2);
        put_text_index(&members, &pool, method->name ? method->name : "run");
        put_text_index(&members, &pool, method->descriptor ? method->descriptor : "()V");
        put_big_endian(&members, method->code.size != 0, 2);
        if (method->code.size)
            put_code(&members, &pool, method);
    }
    put_big_endian(&members, source_map != NULL, 2); /* the class's attributes */
    if (source_map) {
        struct bytes text = {0};
        put_bytes(&text, source_map, strlen(source_map));
        put_attribute(&members, &pool, "SourceDebugExtension", &text);
    }

    append(out, CODE(U4(0xCAFEBABE), U2(0), U2(69), U2(pool.count)));
    append(out, pool.bytes);
    append(out, members);
    bytes_free(&pool.bytes);
    bytes_free(&members);
}

struct bytes example_class(void)
{
    // clang-format off
    const struct class_method method = {
        CODE(/*  0 */ OP_LDC, CONSTANT_INTEGER,
             /*  2 */ OP_TABLESWITCH, 0, U4(18), U4(0), U4(0), U4(39),
             /* 20 */ OP_ICONST_0,
             /* 21 */ OP_LOOKUPSWITCH, 0, 0, U4(19), U4(1), U4(5), U4(20),
             /* 40 */ OP_RETURN,
             /* 41 */ OP_JSR, U2(9),
             /* 44 */ OP_WIDE, OP_ALOAD, U2(300),
             /* 48 */ OP_ARETURN,
             /* 49 */ OP_ATHROW,
             /* 50 */ OP_ASTORE_2,
             /* 51 */ OP_ALOAD_1,
             /* 52 */ OP_INVOKESTATIC, U2(CONSTANT_METHOD),
             /* 55 */ OP_RET, 2),
        .max_locals = 301,
        .handlers = CODE(HANDLER(41, 48, 49)),
        .lines = CODE(LINE(0, 10), LINE(41, 11)),
        .variables = VARIABLES({"near", 1, 0, 57}, {"far", 300, 0, 49})};
    // clang-format on
    struct bytes bytes = {0};
    put_class(&bytes, "a/B", &method, 1);
    return bytes;
}
