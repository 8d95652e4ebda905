#include "frames/frame_types.h"

#include "base/unicode.h"

struct jfrf_frame_types {
    struct jfrf_context context;
    struct jfrf_type_table table;
};

static const struct jfrf_frame_type known[JFRF_FRAME_KINDS] = {
    {"JIT_COMPILED", "JIT Compiled", JFRF_JIT_COMPILED},
    {"INTERPRETED", "Interpreted", JFRF_INTERPRETED},
    {"INLINED", "Inlined", JFRF_INLINED},
    {"NATIVE", "Native", JFRF_NATIVE},
    {"CPP", "C++", JFRF_CPP},
    {"KERNEL", "Kernel", JFRF_KERNEL},
    {"UNKNOWN", "Unknown", JFRF_UNKNOWN},
};

/* Other writers' types whose kind is known. */
static const struct jfrf_frame_type familiar[] = {
    {"C1 COMPILED", "C1 Compiled", JFRF_JIT_COMPILED},   /* async-profiler */
    {"OPTIMIZED", "Optimized", JFRF_JIT_COMPILED},       /* JRockit */
    {"AOT COMPILED", "AOT Compiled", JFRF_JIT_COMPILED}, /* GraalVM native images */
    {"JIT", "JIT", JFRF_JIT_COMPILED},                   /* OpenJ9 */
    {"JIT_INLINED", "JIT Inlined", JFRF_INLINED},        /* OpenJ9 */
};

void jfrf_type_table_init(struct jfrf_type_table *table, struct jfrf_context *context, size_t cap)
{
    *table = (struct jfrf_type_table){.context = context, .cap = cap, .scratch.context = context};
}

void jfrf_type_table_release(struct jfrf_type_table *table)
{
    jfrf_interned_release(table->context, &table->ids);
    JFRF_RELEASE(table->context, table->added);
    jfrf_buffer_release(&table->scratch);
}

static bool spells(const char *upper, const char *name)
{
    for (; *upper && *upper == jfrf_ascii_upper(*name); name++)
        upper++;
    return !*upper && !*name;
}

static uint16_t add_type(struct jfrf_type_table *table, struct jfrf_bytes id)
{
    if (table->added.count >= table->cap) {
        table->has_overflowed = true;
        return JFRF_UNKNOWN;
    }
    struct jfrf_frame_type *type = jfrf_arena_take(table->context, &table->ids.arena, sizeof *type);
    if (!type || !JFRF_RESERVE(table->context, table->added, table->added.count + 1))
        return JFRF_UNKNOWN;
    uint32_t interned = jfrf_intern(table->context, &table->ids, id.bytes, id.size);
    if (!interned)
        return JFRF_UNKNOWN;
    id = jfrf_interned_at(&table->ids, interned);
    *type = (struct jfrf_frame_type){id.bytes, id.bytes, JFRF_UNKNOWN};
    for (size_t i = 0; i < JFRF_COUNT(familiar); i++)
        if (jfrf_equal(id.bytes, familiar[i].id))
            *type = familiar[i];
    table->added.items[table->added.count++] = type;
    return (uint16_t)(JFRF_FRAME_KINDS + interned - 1);
}

uint16_t jfrf_type_table_number(struct jfrf_type_table *table, const char *text)
{
    for (jfrf_buffer_reset(&table->scratch); *text; text++)
        jfrf_put_char(&table->scratch, jfrf_ascii_upper(*text));
    struct jfrf_bytes id = jfrf_buffer_bytes(&table->scratch);
    if (!id.size)
        return JFRF_UNKNOWN;
    for (uint16_t i = 0; i < JFRF_FRAME_KINDS; i++)
        if (jfrf_equal(id.bytes, known[i].id) || spells(id.bytes, known[i].name))
            return i;
    uint32_t interned = jfrf_interned_find(table->context, &table->ids, id.bytes, id.size);
    return interned ? (uint16_t)(JFRF_FRAME_KINDS + interned - 1) : add_type(table, id);
}

const struct jfrf_frame_type *jfrf_type_table_at(const struct jfrf_type_table *table, size_t number)
{
    return number < JFRF_FRAME_KINDS ? &known[number]
                                     : table->added.items[number - JFRF_FRAME_KINDS];
}

int jfrf_frame_type_order(const struct jfrf_frame_type *a, const struct jfrf_frame_type *b)
{
    int rank_a = a == &known[a->kind] ? (int)a->kind : JFRF_FRAME_KINDS;
    int rank_b = b == &known[b->kind] ? (int)b->kind : JFRF_FRAME_KINDS;
    return rank_a != rank_b ? rank_a - rank_b : strcmp(a->id, b->id);
}

const jfrf_frame_type *jfrf_frame_type_of_kind(jfrf_frame_kind kind)
{
    return &known[(unsigned)kind < JFRF_FRAME_KINDS ? kind : JFRF_UNKNOWN];
}

jfrf_status jfrf_frame_types_new(size_t max_new_types, const jfrf_allocator *allocator,
                                 jfrf_frame_types **table)
{
    const struct jfrf_limit_info *limit = &jfrf_limit_infos[JFRF_LIMIT_FRAME_TYPES];
    if (!table || max_new_types > limit->highest || (allocator && !allocator->resize))
        return JFRF_INVALID_ARGUMENT;
    struct jfrf_context context;
    jfrf_context_init(&context, allocator, 0);
    if (!(*table = jfrf_owner_new(&context, sizeof **table)))
        return JFRF_OUT_OF_MEMORY;
    jfrf_type_table_init(&(*table)->table, &(*table)->context,
                         max_new_types ? max_new_types : (size_t)limit->standard);
    return JFRF_OK;
}

void jfrf_frame_types_free(jfrf_frame_types *table)
{
    if (!table)
        return;
    jfrf_type_table_release(&table->table);
    jfrf_owner_free(table);
}

jfrf_status jfrf_frame_types_lookup(jfrf_frame_types *table, const char *text,
                                    const jfrf_frame_type **type)
{
    if (!table || !type)
        return JFRF_INVALID_ARGUMENT;
    struct jfrf_buffer valid = {.context = &table->context};
    jfrf_put_utf8(&valid, text, jfrf_bytes_of(text).size);
    table->table.has_overflowed = false;
    uint16_t number = jfrf_type_table_number(&table->table, jfrf_buffer_text(&valid));
    jfrf_buffer_release(&valid);
    jfrf_status status = jfrf_context_status(&table->context, NULL);
    *type = jfrf_type_table_at(&table->table, status ? JFRF_UNKNOWN : number);
    return table->table.has_overflowed ? JFRF_LIMIT_EXCEEDED : status;
}

static const jfrf_frame_type *or_unknown(const jfrf_frame_type *type)
{
    return type ? type : &known[JFRF_UNKNOWN];
}

const char *jfrf_frame_type_id(const jfrf_frame_type *type)
{
    return or_unknown(type)->id;
}

const char *jfrf_frame_type_name(const jfrf_frame_type *type)
{
    return or_unknown(type)->name;
}

jfrf_frame_kind jfrf_frame_type_kind(const jfrf_frame_type *type)
{
    return or_unknown(type)->kind;
}

bool jfrf_frame_type_is_unknown(const jfrf_frame_type *type)
{
    return or_unknown(type)->kind == JFRF_UNKNOWN;
}

bool jfrf_frame_type_equal(const jfrf_frame_type *a, const jfrf_frame_type *b)
{
    return a == b || jfrf_equal(or_unknown(a)->id, or_unknown(b)->id);
}

uint64_t jfrf_frame_type_hash(const jfrf_frame_type *type)
{
    return XXH3_64bits(or_unknown(type)->id, strlen(or_unknown(type)->id));
}
