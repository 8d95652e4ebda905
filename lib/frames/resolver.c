#include "frames/resolver.h"

enum { LONG_NAMES = 1024 }; /* shorter ones cannot make the work outgrow the input by much */

/* Valid until the next text is read. */
static struct jfrf_bytes text_of(struct jfrf_resolver *r, struct jfrf_value value)
{
    jfrf_value_text(r->chunk, value, jfrf_buffer_reset(&r->text));
    return jfrf_buffer_bytes(&r->text);
}

static uint32_t member_as(struct jfrf_resolver *r, struct jfrf_value value, const char *name,
                          enum jfrf_role role)
{
    return jfrf_resolve_as(r, jfrf_member(r->chunk, value, name), role);
}

/* `[[Ljava/lang/String;` is `java.lang.String[][]`. */
static uint32_t resolve_array_class(struct jfrf_resolver *r, struct jfrf_bytes name)
{
    static const char letters[] = "ZBCSIJFD";
    static const char *const primitives[] = {"boolean", "byte", "char",  "short",
                                             "int",     "long", "float", "double"};
    size_t dimensions = strspn(name.bytes, "[");
    struct jfrf_bytes element = {name.bytes + dimensions, name.size - dimensions};
    const char *letter =
        element.size == 1 ? memchr(letters, *element.bytes, sizeof letters - 1) : NULL;
    if (letter)
        element = jfrf_bytes_of(primitives[letter - letters]);
    else if (element.size > 2 && *element.bytes == 'L' && element.bytes[element.size - 1] == ';')
        element = (struct jfrf_bytes){element.bytes + 1, element.size - 2};
    uint32_t id = jfrf_add_class_name(r->symbols, element, r->keeps_raw_names);
    jfrf_put_text(jfrf_buffer_reset(&r->text), jfrf_name_at(r->symbols, id));
    while (dimensions--)
        jfrf_put_text(&r->text, "[]");
    return jfrf_add_name(r->symbols, jfrf_buffer_bytes(&r->text));
}

static uint32_t resolve_class(struct jfrf_resolver *r, struct jfrf_value value)
{
    struct jfrf_value named = jfrf_member(r->chunk, value, "name");
    struct jfrf_bytes name =
        text_of(r, named.field ? named : value); /* Datadog has plain strings */
    if (*name.bytes == '[')
        return resolve_array_class(r, name);
    return jfrf_add_class_name(r->symbols, name, r->keeps_raw_names);
}

static uint32_t resolve_thread_name(struct jfrf_resolver *r, struct jfrf_value thread)
{
    uint32_t name = member_as(r, thread, "javaName", JFRF_AS_NAME);
    if (!name)
        name = member_as(r, thread, "osName", JFRF_AS_NAME);
    if (name)
        return name;
    bool is_virtual = jfrf_value_integer(r->chunk, jfrf_member(r->chunk, thread, "virtual"));
    return jfrf_add_name(r->symbols, jfrf_bytes_of(is_virtual ? "[virtual]" : JFRF_UNKNOWN_NAME));
}

static uint32_t resolve_thread(struct jfrf_resolver *r, struct jfrf_value thread)
{
    int64_t java_id = jfrf_value_integer(r->chunk, jfrf_member(r->chunk, thread, "javaThreadId"));
    int64_t os_id = jfrf_value_integer(r->chunk, jfrf_member(r->chunk, thread, "osThreadId"));
    return jfrf_add_thread(r->symbols,
                           (struct jfrf_thread){JFRF_MAX(java_id, 0), JFRF_MAX(os_id, 0),
                                                resolve_thread_name(r, thread)});
}

/* Profilers mark other code with descriptors that are invalid in Java. Such a one is dropped. */
static enum jfrf_role role_of_class(const struct jfrf_resolver *r, struct jfrf_method_key *method)
{
    if (method->descriptor != r->foreign_descriptors[0] &&
        method->descriptor != r->foreign_descriptors[1])
        return JFRF_AS_CLASS;
    method->descriptor = 0;
    return JFRF_AS_LIBRARY;
}

bool jfrf_charge_for_long_names(struct jfrf_resolver *r, size_t size)
{
    /* The chunk's own budget is no bound, for padding raises it and packs to nothing. */
    if (!jfrf_text_is_within_limit(r->chunk->context->limits, r->long_name_bytes + size,
                                   r->symbols->methods.count + r->symbols->frames.count)) {
        jfrf_chunk_exceeds(r->chunk, r->chunk->bytes, JFRF_LIMIT_REFERENCES);
        return false;
    }
    r->long_name_bytes += size;
    return jfrf_chunk_spend(r->chunk, r->chunk->bytes, size);
}

JFRF_INLINE struct jfrf_resolved add_method(struct jfrf_resolver *r, struct jfrf_method_key method,
                                            uint16_t modifiers)
{
    if (!method.name)
        method.name = jfrf_method_at(r->symbols, 0)->name;
    size_t size = jfrf_size_of_names(r->symbols, &method);
    bool is_paid = size <= LONG_NAMES ? jfrf_chunk_spend(r->chunk, r->chunk->bytes, size)
                                      : jfrf_charge_for_long_names(r, size);
    uint32_t id = is_paid ? jfrf_add_method_with(r->symbols, method, modifiers) : 0;
    return (struct jfrf_resolved){id, JFRF_AS_METHOD, id && method.descriptor,
                                  !id || size <= LONG_NAMES};
}

static struct jfrf_resolved resolve_any_method(struct jfrf_resolver *r, struct jfrf_value value)
{
    struct jfrf_method_key method = {.name = member_as(r, value, "name", JFRF_AS_NAME)};
    method.descriptor = member_as(r, value, "descriptor", JFRF_AS_NAME);
    enum jfrf_role role = role_of_class(r, &method);
    method.class_name = member_as(r, value, "type", role);
    int64_t modifiers = jfrf_value_integer(r->chunk, jfrf_member(r->chunk, value, "modifiers"));
    return add_method(r, method, (uint16_t)modifiers);
}

static uint32_t resolve_frame_type(struct jfrf_resolver *r, struct jfrf_value value)
{
    enum { LONGEST = 256 }; /* every row of a report can repeat it */
    uint32_t name = jfrf_add_name(r->symbols, text_of(r, value));
    if (r->text.count <= LONGEST)
        return jfrf_type_table_number(&r->symbols->types, jfrf_name_at(r->symbols, name));
    jfrf_chunk_damaged(r->chunk, r->chunk->bytes,
                       "a frame type with a name of over %d bytes counts as UNKNOWN", LONGEST);
    return JFRF_UNKNOWN;
}

static uint32_t resolve(struct jfrf_resolver *r, struct jfrf_value value, enum jfrf_role role)
{
    switch (role) {
    case JFRF_AS_CLASS:
        return resolve_class(r, value);
    case JFRF_AS_LIBRARY:
        return member_as(r, value, "name", JFRF_AS_NAME);
    case JFRF_AS_THREAD:
        return resolve_thread(r, value);
    case JFRF_AS_FRAME_TYPE:
        return resolve_frame_type(r, value);
    default:
        return jfrf_add_name(r->symbols, text_of(r, value));
    }
}

static struct jfrf_resolved resolve_fully(struct jfrf_resolver *r, struct jfrf_value value,
                                          enum jfrf_role role)
{
    if (role == JFRF_AS_METHOD)
        return resolve_any_method(r, value);
    return (struct jfrf_resolved){.id = resolve(r, value, role), .role = (uint8_t)role};
}

static struct jfrf_resolved
resolve_standard_method(struct jfrf_resolver *r, const struct jfrf_type *type, uint32_t position);

__attribute__((noinline)) static const struct jfrf_resolved *
resolve_new(struct jfrf_resolver *r, struct jfrf_resolved *pool, const struct jfrf_field *field,
            uint32_t position, enum jfrf_role role)
{
    struct jfrf_resolved *known = position == JFRF_NONE ? &r->absent[role] : &pool[position];
    if (known->role == role)
        return known;
    if (role == JFRF_AS_METHOD && r->standard_method && field->type == r->standard_method &&
        position != JFRF_NONE)
        *known = resolve_standard_method(r, field->type, position);
    else
        *known = resolve_fully(r, jfrf_constant_value(r->chunk, field, position), role);
    return known;
}

/* The constant at `position` in the pool of `field`'s type, whose handles start at `pool`. */
JFRF_INLINE const struct jfrf_resolved *resolve_at(struct jfrf_resolver *r,
                                                   struct jfrf_resolved *pool,
                                                   const struct jfrf_field *field,
                                                   uint32_t position, enum jfrf_role role)
{
    if (JFRF_LIKELY(position != JFRF_NONE && pool[position].role == role))
        return &pool[position];
    return resolve_new(r, pool, field, position, role);
}

static struct jfrf_resolved *pool_of(struct jfrf_resolver *r, const struct jfrf_field *field)
{
    return r->resolved.items + jfrf_contents_of(r->chunk, field->type)->first_handle;
}

/* Standard methods open with these fields. */
enum { CLASS, NAME, DESCRIPTOR, MODIFIERS, METHOD_FIELDS };

static bool is_standard_method(const struct jfrf_type *type)
{
    return type && type->primitive == JFRF_STRUCT && type->field_count >= METHOD_FIELDS &&
           jfrf_field_named(type, "type") == &type->fields[CLASS] &&
           jfrf_field_named(type, "name") == &type->fields[NAME] &&
           jfrf_field_named(type, "descriptor") == &type->fields[DESCRIPTOR] &&
           jfrf_field_named(type, "modifiers") == &type->fields[MODIFIERS] &&
           jfrf_field_is_key(&type->fields[CLASS]) && jfrf_field_is_key(&type->fields[NAME]) &&
           jfrf_field_is_key(&type->fields[DESCRIPTOR]) &&
           jfrf_field_is_plain(&type->fields[MODIFIERS], JFRF_INT);
}

JFRF_INLINE uint32_t key_as(struct jfrf_resolver *r, const struct jfrf_field *field, uint64_t key,
                            enum jfrf_role role)
{
    uint32_t position = jfrf_pool_find(r->chunk, field->type, key);
    return resolve_at(r, pool_of(r, field), field, position, role)->id;
}

static struct jfrf_resolved resolve_standard_method(struct jfrf_resolver *r,
                                                    const struct jfrf_type *type, uint32_t position)
{
    const struct jfrf_field *fields = type->fields;
    struct jfrf_cursor c = jfrf_constant_cursor(r->chunk, type, position);
    uint64_t bits[METHOD_FIELDS];
    jfrf_read_varints(&c, r->chunk->bytes + r->chunk->size, bits, METHOD_FIELDS);
    struct jfrf_method_key method = {.name = key_as(r, &fields[NAME], bits[NAME], JFRF_AS_NAME)};
    method.descriptor = key_as(r, &fields[DESCRIPTOR], bits[DESCRIPTOR], JFRF_AS_NAME);
    enum jfrf_role role = role_of_class(r, &method);
    method.class_name = key_as(r, &fields[CLASS], bits[CLASS], role);
    return add_method(r, method, (uint16_t)bits[MODIFIERS]);
}

struct jfrf_resolved jfrf_resolve_constant(struct jfrf_resolver *r, const struct jfrf_field *field,
                                           uint32_t position, enum jfrf_role role)
{
    return *resolve_at(r, pool_of(r, field), field, position, role);
}

struct jfrf_resolved jfrf_resolve_value(struct jfrf_resolver *r, struct jfrf_value value,
                                        enum jfrf_role role)
{
    if (!value.is_key)
        return resolve_fully(r, value, role);
    uint32_t position = jfrf_pool_find(r->chunk, value.field->type, value.bits);
    return jfrf_resolve_constant(r, value.field, position, role);
}

void jfrf_resolve_all(struct jfrf_resolver *r, const struct jfrf_field *field, enum jfrf_role role,
                      uint32_t *positions, size_t count)
{
    struct jfrf_resolved *pool = pool_of(r, field);
    for (size_t i = 0; i < count; i++)
        positions[i] = resolve_at(r, pool, field, positions[i], role)->id;
}

void jfrf_expect_methods(struct jfrf_resolver *r, size_t stacks)
{
    enum { MOST_METHODS_PER_STACK = 16 }; /* with more, most would be fetched in vain */
    const struct jfrf_type *method = r->standard_method;
    const size_t methods = jfrf_contents_of(r->chunk, method)->pool.count;
    if (!method || r->has_all_methods || methods / MOST_METHODS_PER_STACK >= stacks)
        return;
    jfrf_pool_prefetch(r->chunk, method->fields[NAME].type);
    jfrf_pool_prefetch(r->chunk, method->fields[CLASS].type);
    jfrf_pool_prefetch(r->chunk, method);
    const size_t more = JFRF_MIN(stacks, methods);
    JFRF_TABLE_EXPECT(r->chunk->context, r->symbols->names.entries, more);
    JFRF_TABLE_EXPECT(r->chunk->context, r->symbols->methods, more);
}

/* In the pool's order, only the index is reached at random, and that fits the cache. */
void jfrf_resolve_method_names(struct jfrf_resolver *r)
{
    if (!r->standard_method)
        return;
    const struct jfrf_field *field = &r->standard_method->fields[NAME];
    struct jfrf_resolved *pool = pool_of(r, field);
    size_t count = jfrf_contents_of(r->chunk, field->type)->pool.count;
    JFRF_TABLE_EXPECT(r->chunk->context, r->symbols->names.entries, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct jfrf_bytes text = jfrf_constant_ascii(r->chunk, field->type, i);
        if (text.bytes && !pool[i].role)
            pool[i] = (struct jfrf_resolved){
                jfrf_intern(r->chunk->context, &r->symbols->names, text.bytes, text.size),
                .role = JFRF_AS_NAME};
    }
}

bool jfrf_resolver_start(struct jfrf_resolver *r, struct jfrf_chunk *chunk,
                         struct jfrf_symbols *symbols, bool keeps_raw_names)
{
    r->chunk = chunk;
    r->symbols = symbols;
    r->keeps_raw_names = keeps_raw_names;
    r->has_all_methods = false;
    r->text.context = chunk->context;
    r->resolved.count = r->long_name_bytes = 0;
    r->foreign_descriptors[0] = jfrf_add_name(symbols, jfrf_bytes_of("()L;"));
    r->foreign_descriptors[1] = jfrf_add_name(symbols, jfrf_bytes_of("(Lk;)L;"));
    memset(r->absent, 0, sizeof r->absent);
    jfrf_stack_decoder_start(&r->stacks, chunk);
    const struct jfrf_type *method = r->stacks.method ? r->stacks.method->type : NULL;
    r->standard_method =
        jfrf_takes_short_ways(chunk->context) && is_standard_method(method) ? method : NULL;
    return JFRF_EXTEND(chunk->context, r->resolved, (size_t)chunk->handle_count + 1);
}

void jfrf_resolver_release(struct jfrf_context *context, struct jfrf_resolver *r)
{
    jfrf_stack_decoder_release(context, &r->stacks);
    JFRF_RELEASE(context, r->resolved);
    jfrf_buffer_release(&r->text);
}
