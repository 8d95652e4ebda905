#include "bytecode/descriptor.h"

#include <jfrframes/bytecode.h>

static unsigned slots_of_kind(char kind)
{
    return kind == 'J' || kind == 'D' ? 2 : 1;
}

/* Steps over one type, and tells whether it is one of `kinds` or a reference. */
static bool take_type(const char **pos, const char *kinds, struct jfrf_java_type *type)
{
    const char *first = *pos, *last = first + strspn(first, "[");
    bool is_reference = last > first || *last == 'L';
    if (*last == 'L')
        last = last[1] == ';' ? NULL : strchr(last, ';');
    else if (!*last || !strchr(kinds, *last) || (*last == 'V' && is_reference))
        last = NULL;
    if (!last)
        return false;
    *pos = last + 1;
    *type = (struct jfrf_java_type){(char)(is_reference ? 'L' : *first),
                                    {first, (size_t)(*pos - first)}};
    return true;
}

static bool parse(const char *pos, struct jfrf_descriptor *descriptor)
{
    descriptor->argument_count = 0;
    if (*pos++ != '(')
        return false;
    for (unsigned slots = 0; *pos != ')';) {
        struct jfrf_java_type type;
        if (!take_type(&pos, "BCDFIJSZ", &type) ||
            (slots += slots_of_kind(type.kind)) > JFRF_MOST_ARGUMENT_SLOTS)
            return false;
        descriptor->arguments[descriptor->argument_count++] = type;
    }
    pos++;
    return take_type(&pos, "BCDFIJSZV", &descriptor->result) && !*pos;
}

jfrf_status jfrf_descriptor_parse(const char *text, struct jfrf_descriptor *descriptor,
                                  jfrf_error *error)
{
    if (parse(text, descriptor))
        return JFRF_OK;
    return jfrf_fail(error, JFRF_INVALID_ARGUMENT, "not a method's descriptor: \"%s\"", text);
}

jfrf_status jfrf_argument_references(const char *descriptor, bool is_static, jfrf_slots *slots,
                                     jfrf_error *error)
{
    if (!descriptor || !slots)
        return JFRF_MISUSE(error, "`descriptor` or `slots` is NULL");
    *slots = (jfrf_slots){0};
    struct jfrf_descriptor parsed;
    jfrf_status status = jfrf_descriptor_parse(descriptor, &parsed, error);
    if (status)
        return status;
    slots->words[0] = slots->count = !is_static;
    for (size_t i = 0; i < parsed.argument_count; i++) {
        char kind = parsed.arguments[i].kind;
        slots->words[slots->count / 64] |= (uint64_t)(kind == 'L') << slots->count % 64;
        slots->count += slots_of_kind(kind);
    }
    return JFRF_OK;
}
