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

static bool is_nested(const struct jfrf_field *field)
{
    return !field->is_array && !field->is_constant && field->type->primitive == JFRF_STRUCT;
}

/* The types nested in this one are planned already, but for those that contain it in turn. So every
 * step takes at least a byte or fails, and skipping takes time in proportion to the input. */
static void plan(struct jfrf_context *context, struct jfrf_arena *arena, const uint8_t *progress,
                 struct jfrf_type *type)
{
    type->steps = jfrf_arena_take(context, arena, (type->field_count + 1) * sizeof *type->steps);
    if (!type->steps)
        return;
    if (type->primitive != JFRF_STRUCT)
        add_step(type, primitive_step(type->primitive));

    for (uint32_t i = 0; i < type->field_count; i++) {
        const struct jfrf_field *field = &type->fields[i];
        const struct jfrf_type *inner = field->type;
        struct jfrf_step step = {JFRF_SKIP_FIELD, 0, field};
        if (jfrf_field_is_varint(field)) {
            step = primitive_step(JFRF_LONG);
        } else if (!field->is_array && inner->primitive != JFRF_STRUCT) {
            step = primitive_step(inner->primitive);
        } else if (is_nested(field) && progress[inner->index] == PLANNED) {
            if (inner->step_count == 0)
                continue;
            if (inner->step_count == 1)
                step = inner->steps[0];
        }
        add_step(type, step);
    }
}

/* Depth first, and without recursion, since a chain of types is as long as the file likes. */
static void plan_inside_out(struct jfrf_context *context, struct jfrf_types *types,
                            uint8_t *progress)
{
    struct visit {
        uint32_t type, next_field;
    };
    JFRF_ARRAY(struct visit) path = {0};
    for (uint32_t root = 0; root < types->table.count; root++) {
        if (progress[root] == UNPLANNED)
            (void)JFRF_PUSH(context, path, (struct visit){root, 0});
        while (path.count && !jfrf_stopped(context)) {
            struct visit *visit = &path.items[path.count - 1];
            struct jfrf_type *type = &types->table.items[visit->type];
            progress[type->index] = PLANNING;
            if (visit->next_field == type->field_count) {
                plan(context, &types->arena, progress, type);
                progress[type->index] = PLANNED;
                path.count--;
                continue;
            }
            const struct jfrf_field *field = &type->fields[visit->next_field++];
            if (is_nested(field) && progress[field->type->index] == UNPLANNED)
                (void)JFRF_PUSH(context, path, (struct visit){field->type->index, 0});
        }
    }
    JFRF_RELEASE(context, path);
}

/* Of its start only, since any number of types can share one long name. */
static uint32_t hash_name(const char *name)
{
    return jfrf_hash(0, name, strnlen(name, 64));
}

void jfrf_types_plan(struct jfrf_context *context, struct jfrf_types *types)
{
    uint8_t *progress = jfrf_allocate(context, types->table.count, 1);
    if (progress)
        plan_inside_out(context, types, progress);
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
