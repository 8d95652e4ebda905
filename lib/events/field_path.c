#include "events/field_path.h"

const struct jfrf_field *jfrf_path_step(const struct jfrf_type *type, const char *name, size_t size)
{
    for (uint32_t i = 0; i < type->field_count; i++)
        if (strncmp(type->fields[i].name, name, size) == 0 && !type->fields[i].name[size])
            return &type->fields[i];
    return NULL;
}

struct jfrf_field_path jfrf_path_compile(const struct jfrf_type *type, const char *text)
{
    struct jfrf_field_path path = {0};
    while (text && *text && path.count < JFRF_LONGEST_PATH) {
        size_t size = strcspn(text, ".");
        const struct jfrf_field *field = jfrf_path_step(type, text, size);
        if (!field)
            break;
        path.steps[path.count++] = field;
        type = field->type;
        text += size + (text[size] == '.');
    }
    return path;
}

struct jfrf_value jfrf_path_follow(struct jfrf_chunk *chunk, const struct jfrf_field_path *path,
                                   struct jfrf_value first)
{
    struct jfrf_value value = first;
    for (size_t i = 1; i < path->count && value.field; i++)
        value = jfrf_member_at(chunk, jfrf_resolve(chunk, value), path->steps[i]);
    return value;
}
