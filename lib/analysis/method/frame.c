/* The inside of a frame: its code, the slots that hold references, and a native's arguments. */
#include "analysis/method/inspection.h"
#include "bytecode/instructions.h"

/* Another version of the class explains an index inside an instruction, and so is only a warning.
 * One past the code is damage. */
static bool has_instructions_at_sites(struct jfrf_class_lookup *classes,
                                      const jfrf_java_method *code, const jfrf_places *sites)
{
    jfrf_error why = {0};
    uint32_t last = sites->count ? (uint32_t)sites->items[sites->count - 1].bci : 0;
    bool is_past = last >= code->code_size && jfrf_check_index(code, last, &why);
    struct jfrf_instruction at = {0};
    JFRF_EACH(site, *sites) {
        uint32_t bci = (uint32_t)site->bci;
        while (at.bci + at.size <= bci && jfrf_next_instruction(code, &at))
            continue;
        if (!why.status && at.bci != bci)
            jfrf_check_index(code, bci, &why);
    }
    if (why.status)
        jfrf_class_lookup_warn(classes, is_past ? JFRF_CORRUPT : JFRF_OK,
                               "%s does not fit the recording: %s",
                               jfrf_code_of(code)->owner->origin, why.message);
    return !why.status;
}

/* Several lines may start at one index, and writers differ in which of them they take. */
static bool is_on_line(const jfrf_java_method *code, const jfrf_place *site)
{
    int32_t start = -1;
    bool is_found = false;
    JFRF_EACH(entry, jfrf_code_of(code)->lines) {
        if (entry->bci > site->bci)
            break;
        is_found = entry->line == site->line || (is_found && entry->bci == start);
        start = entry->bci;
    }
    return is_found;
}

/* Most indexes are an instruction in any version of a method, so lines are the sharper test. Lines
 * that all moved alike tell only of an edit further up the file. */
static bool has_lines_of_sites(struct jfrf_inspection *in, struct jfrf_inspected *m,
                               const jfrf_java_method *code)
{
    const jfrf_place *moved = NULL;
    int32_t shift = 0;
    size_t compared = 0, shifted = 0;
    JFRF_EACH(site, m->places[JFRF_PLACE_SITE]) {
        int32_t line = jfrf_line_of_index(code, (uint32_t)site->bci);
        compared += line && site->line;
        if (!line || !site->line || line == site->line || is_on_line(code, site))
            continue;
        if (!moved) {
            moved = site;
            shift = line - site->line;
        }
        shifted += line - site->line == shift;
    }
    if (!moved)
        return true;
    bool has_only_moved = shifted == compared && compared > 1;
    jfrf_class_lookup_warn(&in->classes, JFRF_OK, "%s %s: %s.%s: index %d is on line %d, not %d",
                           jfrf_code_of(code)->owner->origin,
                           has_only_moved ? "has moved in its source since the recording"
                                          : "does not fit the recording",
                           code->class_name, code->name, moved->bci, moved->line + shift,
                           moved->line);
    return has_only_moved;
}

static bool fits(struct jfrf_inspection *in, struct jfrf_inspected *m, const jfrf_java_method *code)
{
    const uint32_t shape = JFRF_METHOD_STATIC | JFRF_METHOD_NATIVE;
    if (m->method.flags >= 0 && ((uint32_t)m->method.flags ^ code->flags) & shape) {
        jfrf_class_lookup_warn(
            &in->classes, JFRF_OK,
            "%s does not fit the recording: %s.%s is static or native in only one",
            jfrf_code_of(code)->owner->origin, code->class_name, code->name);
        return false;
    }
    return !code->code_size ||
           (has_instructions_at_sites(&in->classes, code, &m->places[JFRF_PLACE_SITE]) &&
            has_lines_of_sites(in, m, code));
}

static void find_code(struct jfrf_inspection *in, struct jfrf_inspected *m)
{
    if (!in->profile->request.classpath.count)
        return;
    jfrf_error why;
    const jfrf_java_method *code = jfrf_class_lookup_find(&in->classes, m->id, &why);
    if (code && fits(in, m, code)) {
        m->code = code;
        m->method.flags = (int32_t)code->flags;
        m->method.code_size = code->code_size ? (int32_t)code->code_size : -1;
    } else {
        jfrf_method_remark(in, m, "This is from the recording alone: %s.",
                           code ? "the class file does not fit it" : why.message);
    }
}

static jfrf_slot_list list_slots(struct jfrf_inspection *in, const jfrf_slots *set,
                                 const jfrf_java_method *code, uint32_t bci)
{
    size_t count = 0;
    for (uint32_t slot = 0; slot < set->count; slot++)
        count += jfrf_slots_has(set, slot);
    if (!count)
        return (jfrf_slot_list){.is_known = true};
    uint16_t *slots = jfrf_arena_take(&in->context, &in->arena, count * sizeof *slots);
    const char **names = jfrf_arena_take(&in->context, &in->arena, count * sizeof *names);
    if (!slots || !names)
        return (jfrf_slot_list){0};
    for (uint32_t slot = 0, next = 0; next < count; slot++) {
        if (!jfrf_slots_has(set, slot))
            continue;
        const char *name = code ? jfrf_slot_name(code, bci, slot) : NULL;
        names[next] = name ? name : "";
        slots[next++] = (uint16_t)slot;
    }
    return (jfrf_slot_list){true, count, slots, names};
}

static void find_live_references(struct jfrf_inspection *in, struct jfrf_inspected *m)
{
    jfrf_slot_map *map = NULL;
    jfrf_slots set;
    jfrf_error error;
    jfrf_status status = jfrf_slot_map_new(m->code, &map, &error);
    JFRF_EACH(site, m->places[JFRF_PLACE_SITE])
        if (!status && !(status = jfrf_live_references(map, (uint32_t)site->bci, &set, &error)))
            site->live_references = list_slots(in, &set, m->code, (uint32_t)site->bci);
    if (status)
        jfrf_class_lookup_warn(&in->classes, status, "%s: %s", jfrf_code_of(m->code)->owner->origin,
                               error.message);
    jfrf_slot_map_free(map);
}

static void name_instructions(struct jfrf_inspection *in, struct jfrf_inspected *m)
{
    struct jfrf_buffer text = {.context = &in->context};
    struct jfrf_instruction at = {0};
    JFRF_EACH(site, m->places[JFRF_PLACE_SITE]) {
        while (at.bci + at.size <= (uint32_t)site->bci && jfrf_next_instruction(m->code, &at))
            continue;
        jfrf_put_instruction(jfrf_buffer_reset(&text), m->code, &at);
        site->instruction = jfrf_arena_copy(&in->context, &in->arena, text.items, text.count);
    }
    jfrf_buffer_release(&text);
}

static void place_arguments(struct jfrf_inspection *in, struct jfrf_inspected *m)
{
    if (!in->abi) {
        jfrf_method_remark(in, m,
                           "The machine's calling convention is not known; --abi names one.");
        return;
    }
    jfrf_native_call *call = jfrf_arena_take(&in->context, &in->arena, sizeof *call);
    jfrf_error error;
    if (call && jfrf_native_call_arrange(m->method.descriptor, in->abi, call, &error))
        jfrf_method_remark(in, m, "Its arguments can't be placed: %s.", error.message);
    else
        m->method.native_call = call;
}

void jfrf_inspect_frame(struct jfrf_inspection *in, struct jfrf_inspected *m)
{
    jfrf_method *method = &m->method;
    if (!*method->descriptor || jfrf_stopped(&in->context))
        return;
    find_code(in, m);
    if (method->code_size > 0) {
        find_live_references(in, m);
        name_instructions(in, m);
    }
    jfrf_slots set;
    jfrf_error error;
    if (method->flags < 0) {
        jfrf_method_remark(in, m,
                           "The writer did not record whether it is static or native, so its "
                           "arguments need its class.");
    } else if (jfrf_argument_references(method->descriptor, method->flags & JFRF_METHOD_STATIC,
                                        &set, &error)) {
        jfrf_method_remark(in, m, "Its arguments are not known: %s.", error.message);
    } else {
        method->argument_references = list_slots(in, &set, m->code, 0);
        if (method->flags & JFRF_METHOD_NATIVE)
            place_arguments(in, m);
    }
}
