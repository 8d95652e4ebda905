/* Writes class files for tests, sharing no code with the library. */
#ifndef TESTS_CLASSES_H
#define TESTS_CLASSES_H

#include "support/bytes.h"

// clang-format off
enum {
    OP_NOP, OP_ACONST_NULL, OP_ICONST_0 = 3, OP_LCONST_0 = 9, OP_BIPUSH = 16, OP_SIPUSH, OP_LDC,
    OP_LDC_W, OP_LDC2_W, OP_ILOAD, OP_LLOAD, OP_ALOAD = 25, OP_ALOAD_0 = 42, OP_ALOAD_1, OP_ALOAD_2,
    OP_ALOAD_3, OP_ISTORE = 54, OP_LSTORE, OP_FSTORE, OP_DSTORE, OP_ASTORE, OP_LSTORE_0 = 63,
    OP_ASTORE_0 = 75, OP_ASTORE_1, OP_ASTORE_2, OP_ASTORE_3, OP_POP = 87, OP_IINC = 132,
    OP_IFEQ = 153, OP_GOTO = 167, OP_JSR, OP_RET, OP_TABLESWITCH, OP_LOOKUPSWITCH,
    OP_ARETURN = 176, OP_RETURN, OP_INVOKESTATIC = 184, OP_INVOKEINTERFACE, OP_INVOKEDYNAMIC,
    OP_NEWARRAY = 188, OP_ATHROW = 191, OP_WIDE = 196, OP_MULTIANEWARRAY, OP_GOTO_W = 200, OP_JSR_W
};
// clang-format on

/* Borrowed bytes, and operands among them. */
#define CODE(...) ((struct bytes){(uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}), 0})
#define U2(value) (uint8_t)((unsigned)(value) >> 8), (uint8_t)(value)
#define U4(value) U2((unsigned)(value) >> 16), U2(value)

struct class_variable {
    const char *name;
    unsigned slot, start, length;
};

#define VARIABLES(...) ((const struct class_variable[]){__VA_ARGS__, {0}})
#define HANDLER(start, end, target) U2(start), U2(end), U2(target), U2(0)
#define LINE(bci, line) U2(bci), U2(line)

/* Every class has these constants. */
enum {
    CONSTANT_STRING = 2,                 /* a quote, a newline and an escape */
    CONSTANT_CLASS = 4,                  /* a/B */
    CONSTANT_METHOD = 8,                 /* a/B.f:()V */
    CONSTANT_CALL_SITE,                  /* of bootstrap method 3 */
    CONSTANT_HANDLE,                     /* of CONSTANT_METHOD */
    CONSTANT_CYCLE,                      /* a handle of itself */
    CONSTANT_INTEGER,                    /* -7 */
    CONSTANT_FLOAT,                      /* 0.1 */
    CONSTANT_NAN,                        /* a float */
    CONSTANT_LONG,                       /* 2^32 */
    CONSTANT_DOUBLE = CONSTANT_LONG + 2, /* -2.5 */
    FIXED_CONSTANTS = CONSTANT_DOUBLE + 2
};

/* Zero is a plain choice for every member: `run()V`, with eight locals. */
struct class_method {
    struct bytes code; /* empty for no Code attribute */
    const char *name, *descriptor;
    unsigned flags, max_locals;
    struct bytes handlers, lines; /* of HANDLER() and of LINE() */
    const struct class_variable *variables;
};

/* Appends a class of Java 25 whose name has slashes. */
void put_class(struct bytes *out, const char *name, const struct class_method *methods,
               size_t count);

/* The same, with a SourceDebugExtension unless that is NULL. */
void put_mapped_class(struct bytes *out, const char *name, const struct class_method *methods,
                      size_t count, const char *source_map);

/* The class a/B, with one method that has every kind of flow and table. The caller frees it. */
struct bytes example_class(void);

#endif
