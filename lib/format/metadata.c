#include "format/metadata.h"

#include "base/unicode.h"
#include "format/text.h"

/* The names of elements and attributes that matter. */
enum word {
    CLASS,
    FIELD,
    ANNOTATION,
    REGION,
    ID,
    NAME,
    SUPER_TYPE,
    SIMPLE_TYPE,
    CONSTANT_POOL,
    DIMENSION,
    VALUE,
    GMT_OFFSET,
    DST,
    OTHER_WORD,
    UNSEEN_WORD
};

static const char *const words[OTHER_WORD] = {
    "class",      "field",        "annotation", "region", "id",        "name", "superType",
    "simpleType", "constantPool", "dimension",  "value",  "gmtOffset", "dst",
};

struct string {
    size_t offset;
    enum word word;
};

/* Types refer to later types, so fields and annotations wait for the end of the tree. */
struct pending_field {
    struct jfrf_field field;
    uint64_t type_id;
};

struct pending_annotation {
    size_t field;
    uint64_t type_id;
    const char *value;
};

struct parser {
    struct jfrf_context *context;
    struct jfrf_cursor c;
    struct jfrf_types *types;
    const char *text; /* all the strings, in the types' arena */
    JFRF_ARRAY(struct string) strings;
    JFRF_ARRAY(struct pending_field) fields;
    JFRF_ARRAY(struct pending_annotation) annotations;
    enum jfrf_limit exceeded; /* JFRF_LIMITS for none */
};

static void exceed(struct parser *p, enum jfrf_limit limit)
{
    p->exceeded = limit;
    jfrf_cursor_fail(&p->c, p->c.pos);
}

static void read_strings(struct parser *p)
{
    struct jfrf_buffer text = {.context = p->context};
    for (size_t left = jfrf_cursor_count(&p->c); left && !p->c.failed_at; left--) {
        if (!JFRF_PUSH(p->context, p->strings, (struct string){text.count, UNSEEN_WORD}))
            break;
        struct jfrf_string string = jfrf_string_begin(&p->c);
        if (string.encoding > JFRF_STRING_POOLED &&
            string.length > p->context->limits[JFRF_LIMIT_STRING_LENGTH])
            exceed(p, JFRF_LIMIT_STRING_LENGTH);
        else
            jfrf_string_decode(&p->c, string, &text);
        jfrf_put_char(&text, '\0');
    }
    p->text = jfrf_arena_copy(p->context, &p->types->arena, text.items, text.count);
    jfrf_buffer_release(&text);
}

static struct string *read_string(struct parser *p)
{
    const uint8_t *start = p->c.pos;
    uint64_t index = jfrf_cursor_varint(&p->c);
    if (index < p->strings.count)
        return &p->strings.items[index];
    jfrf_cursor_fail(&p->c, start);
    return NULL;
}

static enum word read_word(struct parser *p)
{
    struct string *string = read_string(p);
    if (!string)
        return OTHER_WORD;
    if (string->word == UNSEEN_WORD) {
        string->word = CLASS;
        while (string->word < OTHER_WORD &&
               !jfrf_equal(words[string->word], p->text + string->offset))
            string->word++;
    }
    return string->word;
}

static uint64_t number(const char *text)
{
    if (!text)
        return 0;
    bool is_negative = *text == '-';
    text += is_negative;
    uint64_t value = 0;
    for (size_t i = 0; i < 20 && jfrf_is_digit(text[i]); i++)
        value = value * 10 + (uint64_t)(text[i] - '0');
    return is_negative ? -value : value;
}

static bool is(const char *text, const char *wanted)
{
    return text && jfrf_equal(text, wanted);
}

static enum jfrf_primitive primitive_named(const char *name)
{
    static const char *const names[] = {
        [JFRF_BOOLEAN] = "boolean", [JFRF_BYTE] = "byte",     [JFRF_CHAR] = "char",
        [JFRF_SHORT] = "short",     [JFRF_INT] = "int",       [JFRF_LONG] = "long",
        [JFRF_FLOAT] = "float",     [JFRF_DOUBLE] = "double", [JFRF_STRING] = "java.lang.String",
    };
    for (enum jfrf_primitive primitive = JFRF_BOOLEAN; primitive <= JFRF_STRING; primitive++)
        if (jfrf_equal(name, names[primitive]))
            return primitive;
    return JFRF_STRUCT;
}

/* Format 1.0 has `com.oracle.jdk.X` and `com.oracle.jfr.types.X` for `jdk.X` and `jdk.types.X`. */
static const char *modern_name(struct parser *p, const char *name)
{
    enum { LONGEST = 128 };
    if (jfrf_starts_with(name, "com.oracle.jdk."))
        return name + strlen("com.oracle.");
    if (!jfrf_starts_with(name, "com.oracle.jfr.types.") || strnlen(name, LONGEST) == LONGEST)
        return name;
    char renamed[LONGEST] = "jdk";
    const char *rest = name + strlen("com.oracle.jfr");
    memcpy(renamed + strlen("jdk"), rest, strlen(rest) + 1);
    return jfrf_arena_copy(p->context, &p->types->arena, renamed, strlen(renamed));
}

/* `first_field` is where this class's fields begin among the pending ones. */
static void add_class(struct parser *p, const char *const *attributes, size_t first_field)
{
    uint64_t id = number(attributes[ID]);
    size_t known = p->types->table.count;
    if (known >= p->context->limits[JFRF_LIMIT_TYPES]) {
        exceed(p, JFRF_LIMIT_TYPES);
        return;
    }
    if (!attributes[NAME] || JFRF_FIND_OR_ADD(p->context, p->types->table, &id) != known) {
        jfrf_cursor_fail(&p->c, p->c.pos); /* nameless, or declared twice */
        return;
    }
    p->types->table.items[known] = (struct jfrf_type){
        .key = id,
        .name = modern_name(p, attributes[NAME]),
        .primitive = primitive_named(attributes[NAME]),
        .is_event = is(attributes[SUPER_TYPE], "jdk.jfr.Event"),
        .is_simple = is(attributes[SIMPLE_TYPE], "true"),
        .index = (uint32_t)known,
        .field_count = (uint32_t)(p->fields.count - first_field),
    };
}

static void add_field(struct parser *p, const char *const *attributes)
{
    struct pending_field pending = {
        .field.name = attributes[NAME] ? attributes[NAME] : "",
        .field.is_array = number(attributes[DIMENSION]) > 0,
        .field.is_constant = is(attributes[CONSTANT_POOL], "true"),
        .type_id = number(attributes[CLASS]),
    };
    if (!JFRF_PUSH(p->context, p->fields, pending))
        jfrf_cursor_fail(&p->c, p->c.pos);
}

static void read_element(struct parser *p, enum word parent, uint64_t depth)
{
    enum { CLASS_DEPTH = 2 }; /* root, metadata, class */
    if (depth > CLASS_DEPTH + 2 + p->context->limits[JFRF_LIMIT_NESTING])
        exceed(p, JFRF_LIMIT_NESTING);

    const char *attributes[OTHER_WORD + 1] = {0};
    enum word name = read_word(p);
    for (size_t left = jfrf_cursor_count(&p->c); left && !p->c.failed_at; left--) {
        enum word key = read_word(p);
        const struct string *value = read_string(p);
        attributes[key] = value ? p->text + value->offset : NULL;
    }
    if ((name == CLASS && depth != CLASS_DEPTH) || (name == FIELD && parent != CLASS))
        name = OTHER_WORD;

    size_t first_field = p->fields.count;
    if (name == FIELD) {
        add_field(p, attributes);
    } else if (name == ANNOTATION && parent == FIELD) {
        (void)JFRF_PUSH(p->context, p->annotations,
                        (struct pending_annotation){p->fields.count - 1, number(attributes[CLASS]),
                                                    attributes[VALUE]});
    } else if (name == REGION) {
        const int64_t day_ms = 86400000;
        p->types->zone_ms =
            (int64_t)(number(attributes[GMT_OFFSET]) + number(attributes[DST])) % day_ms;
    }
    for (size_t left = jfrf_cursor_count(&p->c); left && !p->c.failed_at; left--)
        read_element(p, name, depth + 1);
    if (name == CLASS && !p->c.failed_at)
        add_class(p, attributes, first_field);
}

static const struct jfrf_type *type_with_id(const struct parser *p, uint64_t id)
{
    uint32_t index = JFRF_FIND(p->context, p->types->table, &id);
    return index == JFRF_NONE ? &jfrf_undeclared_type : &p->types->table.items[index];
}

static void annotate(struct jfrf_field *field, const char *annotation, const char *value)
{
    if (jfrf_equal(annotation, "jdk.jfr.Timestamp"))
        field->time_unit = is(value, "TICKS") ? JFRF_AT_TICKS : JFRF_AT_EPOCH_MS;
    else if (jfrf_equal(annotation, "jdk.jfr.Timespan"))
        field->time_unit = is(value, "TICKS")          ? JFRF_FOR_TICKS
                           : is(value, "SECONDS")      ? JFRF_FOR_S
                           : is(value, "MILLISECONDS") ? JFRF_FOR_MS
                           : is(value, "MICROSECONDS") ? JFRF_FOR_US
                                                       : JFRF_FOR_NS;
    else if (jfrf_equal(annotation, "jdk.jfr.Unsigned"))
        field->is_unsigned = true;
    else if (jfrf_equal(annotation, "jdk.jfr.DataAmount"))
        field->is_in_bits = is(value, "BITS");
    else if (jfrf_equal(annotation, "jdk.jfr.Contextual"))
        field->is_contextual = true;
}

static void link_types(struct parser *p)
{
    struct jfrf_field *fields =
        jfrf_arena_take(p->context, &p->types->arena, p->fields.count * sizeof *fields);
    if (!fields)
        return;
    for (size_t i = 0; i < p->fields.count; i++) {
        fields[i] = p->fields.items[i].field;
        fields[i].type = type_with_id(p, p->fields.items[i].type_id);
    }
    JFRF_EACH(annotation, p->annotations)
        annotate(&fields[annotation->field], type_with_id(p, annotation->type_id)->name,
                 annotation->value);
    JFRF_EACH(type, p->types->table) {
        type->fields = fields;
        fields += type->field_count;
        if (type->primitive != JFRF_STRUCT)
            type->field_count = 0;
        while (type->leading_varints < type->field_count &&
               jfrf_field_is_varint(&type->fields[type->leading_varints]))
            type->leading_varints++;
        type->itself = (struct jfrf_field){.name = "", .type = type};
        p->types->most_fields = JFRF_MAX(p->types->most_fields, type->field_count);
    }
    jfrf_types_plan(p->context, p->types);
}

jfrf_status jfrf_metadata_read(struct jfrf_context *context, struct jfrf_cursor c,
                               struct jfrf_types *types, jfrf_error *error)
{
    struct parser p = {.context = context, .c = c, .types = types, .exceeded = JFRF_LIMITS};
    read_strings(&p);
    if (!p.c.failed_at && !jfrf_stopped(context))
        read_element(&p, OTHER_WORD, 0);
    if (!p.c.failed_at && !jfrf_stopped(context))
        link_types(&p);
    JFRF_RELEASE(context, p.strings);
    JFRF_RELEASE(context, p.fields);
    JFRF_RELEASE(context, p.annotations);

    if (jfrf_stopped(context))
        return jfrf_context_status(context, error);
    if (p.exceeded != JFRF_LIMITS)
        return jfrf_fail_limit(error, context->limits, p.exceeded);
    return p.c.failed_at ? jfrf_fail(error, JFRF_CORRUPT, "the metadata is damaged") : JFRF_OK;
}
