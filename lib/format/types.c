#include "format/types.h"

static const struct jfrf_step failing_step = {.op = JFRF_SKIP_FAIL};

const struct jfrf_type jfrf_undeclared_type = {
    .name = "",
    .primitive = JFRF_UNDECLARED,
    .index = JFRF_NONE,
    .step_count = 1,
    .steps = (struct jfrf_step *)&failing_step,
};

static struct jfrf_step primitive_step(enum jfrf_primitive primitive)
{
    if (jfrf_is_varint(primitive))
        return (struct jfrf_step){JFRF_SKIP_VARINTS, 1, NULL};
    if (jfrf_fixed_width(primitive))
        return (struct jfrf_step){JFRF_SKIP_BYTES, (uint32_t)jfrf_fixed_width(primitive), NULL};
    return (struct jfrf_step){.op = primitive == JFRF_STRING ? JFRF_SKIP_STRING : JFRF_SKIP_FAIL};
}

static void add_step(struct jfrf_type *type, struct jfrf_step step)
{
    struct jfrf_step *last = type->step_count ? &type->steps[type->step_count - 1] : NULL;
    if (last && last->op == step.op && step.op <= JFRF_SKIP_BYTES && last->count < 1 << 20 &&
        step.count < 1 << 20)
        last->count += step.count;
    else
        type->steps[type->step_count++] = step;
}

enum progress { UNPLANNED, PLANNING, PLANNED };

/* Every step that is left takes at least a byte or fails, and so skipping takes time in proportion
 * to the input, whatever the types. */
static void plan(struct jfrf_context *context, struct jfrf_types *types, uint8_t *progress,
                 uint32_t index, uint64_t depth)
{
    struct jfrf_type *type = &types->table.items[index];
    if (progress[index] != UNPLANNED || depth > context->limits[JFRF_LIMIT_NESTING])
        return;
    progress[index] = PLANNING;
    type->steps =
        jfrf_arena_take(context, &types->arena, (type->field_count + 1) * sizeof *type->steps);
    if (!type->steps)
        return;
    if (type->primitive != JFRF_STRUCT)
        add_step(type, primitive_step(type->primitive));

    for (uint32_t i = 0; type->primitive == JFRF_STRUCT && i < type->field_count; i++) {
        const struct jfrf_field *field = &type->fields[i];
        const struct jfrf_type *inner = field->type;
        struct jfrf_step step = {JFRF_SKIP_FIELD, 0, field};
        if (jfrf_field_is_varint(field)) {
            step = primitive_step(JFRF_LONG);
        } else if (!field->is_array && inner->primitive != JFRF_STRUCT) {
            step = primitive_step(inner->primitive);
        } else if (!field->is_array) {
            plan(context, types, progress, inner->index, depth + 1);
            if (progress[inner->index] == PLANNED && inner->step_count == 0)
                continue;
            if (progress[inner->index] == PLANNED && inner->step_count == 1)
                step = inner->steps[0];
        }
        add_step(type, step);
    }
    progress[index] = PLANNED;
}

static uint32_t hash_name(const char *name)
{
    return jfrf_hash(0, name, strlen(name));
}

void jfrf_types_plan(struct jfrf_context *context, struct jfrf_types *types)
{
    uint8_t *progress = jfrf_allocate(context, types->table.count, 1);
    for (uint32_t i = 0; progress && i < types->table.count; i++)
        plan(context, types, progress, i, 0);
    jfrf_free(context, progress);
    JFRF_EACH(type, types->table)
        (void)JFRF_PUSH(context, types->name_hashes, hash_name(type->name));
}

void jfrf_types_release(struct jfrf_context *context, struct jfrf_types *types)
{
    JFRF_TABLE_RELEASE(context, types->table);
    JFRF_RELEASE(context, types->name_hashes);
    jfrf_arena_release(context, &types->arena);
    *types = (struct jfrf_types){0};
}

const struct jfrf_type *jfrf_type_named(const struct jfrf_types *types, const char *name)
{
    uint32_t hash = hash_name(name);
    for (size_t i = 0; i < types->name_hashes.count; i++)
        if (types->name_hashes.items[i] == hash && jfrf_equal(types->table.items[i].name, name))
            return &types->table.items[i];
    return NULL;
}

const struct jfrf_field *jfrf_field_named(const struct jfrf_type *type, const char *name)
{
    for (uint32_t i = 0; type && name && i < type->field_count; i++)
        if (*type->fields[i].name == *name && jfrf_equal(type->fields[i].name, name))
            return &type->fields[i];
    return NULL;
}
