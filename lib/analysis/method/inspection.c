/* Chooses the methods to inspect, and hands out what was found. */
#include "analysis/method/inspection.h"

#include "analysis/method/names.h"
#include "base/quantity.h"

void jfrf_method_remark(struct jfrf_inspection *in, struct jfrf_inspected *m, const char *format,
                        ...)
{
    jfrf_error note;
    va_list arguments;
    va_start(arguments, format);
    jfrf_vfail(&note, JFRF_OK, format, arguments);
    va_end(arguments);
    (void)JFRF_PUSH(&in->context, m->notes,
                    jfrf_arena_copy(&in->context, &in->arena, note.message, strlen(note.message)));
}

/* Datadog's profiler writes 0 for every method, which would read as "not static". */
static bool records_modifiers(const struct jfrf_profile *profile)
{
    JFRF_EACH(input, profile->inputs)
        if (strstr(input->recording.writer, "Datadog"))
            return false;
    JFRF_EACH(method, profile->symbols.methods)
        if (method->key.descriptor && method->modifiers)
            return true;
    return false;
}

/* Adds the methods that have the name, from one table of some counts. */
static void choose(struct jfrf_inspection *in, const jfrf_counts *counts, unsigned table,
                   uint32_t *positions)
{
    const struct jfrf_symbols *symbols = &in->profile->symbols;
    struct jfrf_buffer scratch = {.context = &in->context};
    bool has_modifiers = records_modifiers(in->profile);
    JFRF_EACH(entry, *counts) {
        uint32_t id = entry->key.symbol;
        if (entry->key.table != table || positions[id] ||
            !jfrf_method_is_named(symbols, id, in->name, &scratch))
            continue;
        const struct jfrf_method_record *record = &symbols->methods.items[id];
        bool is_known = record->key.descriptor && (record->modifiers || has_modifiers);
        jfrf_method method = {jfrf_name_at(symbols, record->key.class_name),
                              jfrf_name_at(symbols, record->key.name),
                              jfrf_name_at(symbols, record->key.descriptor),
                              is_known ? record->modifiers : -1, .code_size = -1};
        if (JFRF_PUSH(&in->context, in->methods, (struct jfrf_inspected){method, .id = id}))
            positions[id] = (uint32_t)in->methods.count;
    }
    jfrf_buffer_release(&scratch);
}

static void warn_of_miss(struct jfrf_inspection *in)
{
    struct jfrf_buffer near = {.context = &in->context};
    bool is_near = jfrf_put_near_names(&near, in->profile, in->name);
    jfrf_class_lookup_warn(&in->classes, JFRF_OK, "no sampled method is named '%s'%s%s", in->name,
                           is_near      ? "; near names: "
                           : near.count ? "; the hottest are "
                                        : "",
                           jfrf_buffer_text(&near));
    jfrf_buffer_release(&near);
}

static int by_kind_level_and_reason(const void *a, const void *b)
{
    const jfrf_jit_events *x = a, *y = b;
    int order = JFRF_ORDER(x->kind, y->kind);
    order = order ? order : JFRF_ORDER(x->level, y->level);
    return order ? order : strcmp(x->reason, y->reason);
}

static const struct {
    const char *stat;
    jfrf_jit_event_kind kind;
} jit_stats[] = {{"jit.compilations", JFRF_JIT_COMPILATION},
                 {"jit.failures", JFRF_JIT_FAILURE},
                 {"jit.deoptimizations", JFRF_JIT_DEOPTIMIZATION}};

static jfrf_jit_events describe_jit_events(const struct jfrf_inspection *in,
                                           jfrf_jit_event_kind kind, const struct jfrf_count *count)
{
    bool has_level = kind == JFRF_JIT_COMPILATION;
    return (jfrf_jit_events){
        kind, has_level ? count->key.number : 0,
        has_level ? "" : jfrf_name_at(&in->profile->symbols, (uint32_t)count->key.number),
        count->amount.count, count->amount.weight};
}

static void gather_jit_events(struct jfrf_inspection *in, const uint32_t *positions)
{
    for (size_t i = 0; i < JFRF_COUNT(jit_stats); i++) {
        const jfrf_counts *counts = jfrf_stat_counts(&in->profile->stats, jit_stats[i].stat);
        JFRF_EACH(count, *counts)
            if (positions[count->key.symbol])
                (void)JFRF_PUSH(&in->context,
                                in->methods.items[positions[count->key.symbol] - 1].jit_events,
                                describe_jit_events(in, jit_stats[i].kind, count));
    }
    JFRF_EACH(m, in->methods)
        JFRF_SORT(m->jit_events, by_kind_level_and_reason);
}

static int hottest_first(const void *a, const void *b)
{
    jfrf_row x = jfrf_row_of_method(a), y = jfrf_row_of_method(b);
    int order = JFRF_ORDER(y.self.weight, x.self.weight);
    order = order ? order : JFRF_ORDER(y.total.weight, x.total.weight);
    return order ? order : jfrf_row_order(&x, &y);
}

/* Since JDK 25 the JVM's own sampler takes the interpreter's position from its register. */
static bool sees_interpreter_position(const struct jfrf_profile *profile)
{
    JFRF_EACH(input, profile->inputs)
        if (input->shown.is_profiler || jfrf_java_release(input->recording.jvm) < 25)
            return false;
    return true;
}

static void remark_on_tiers(struct jfrf_inspection *in, struct jfrf_inspected *m)
{
    const jfrf_mix *self = &m->method.self;
    if (!*m->method.descriptor || !m->method.total.amount.count)
        return;
    if (!jfrf_records(&in->profile->recording, JFRF_INTERPRETED))
        jfrf_method_remark(
            in, m,
            "The writer did not record tiers, so interpreted frames pass for compiled ones.");
    else if (!jfrf_records(&in->profile->recording, JFRF_INLINED))
        jfrf_method_remark(
            in, m, "The writer did not mark inlined frames, so they pass for compiled ones.");
    for (size_t i = 0; i < self->type_count; i++)
        if (self->by_type[i].type->kind == JFRF_INTERPRETED &&
            jfrf_share(self->by_type[i].amount.count, self->amount.count) > 0.5 &&
            jfrf_kind_of(in->profile->summary.profile)->samples_running_code &&
            !sees_interpreter_position(in->profile))
            jfrf_method_remark(
                in, m,
                "This writer sees where the interpreter last made a call or stopped, so a sample "
                "may belong to code after the line that it names.");
}

static void inspect(struct jfrf_inspection *in)
{
    const struct jfrf_profile *profile = in->profile;
    uint32_t *positions =
        jfrf_allocate(&in->context, profile->symbols.methods.count, sizeof *positions);
    if (!positions)
        return;
    choose(in, &profile->main->samples.counts, JFRF_METHOD_TOTAL, positions);
    if (!in->methods.count) { /* the compiler may still know of it */
        warn_of_miss(in);
        for (size_t i = 0; i < JFRF_COUNT(jit_stats); i++)
            choose(in, jfrf_stat_counts(&profile->stats, jit_stats[i].stat), 0, positions);
    }
    jfrf_count_places(in, positions);
    gather_jit_events(in, positions);
    jfrf_free(&in->context, positions);
    JFRF_SORT(in->methods, hottest_first);
    JFRF_EACH(m, in->methods) {
        jfrf_inspect_frame(in, m);
        remark_on_tiers(in, m);
    }
}

static void list_warnings(struct jfrf_inspection *in)
{
    JFRF_EACH(warning, in->classes.warnings) {
        bool is_said = false;
        JFRF_EACH(said, in->profile->warnings.texts)
            is_said |= jfrf_equal(*said, warning->message);
        if (!is_said)
            (void)JFRF_PUSH(&in->context, in->warnings, warning->message);
        in->is_partial |= warning->status != JFRF_OK;
    }
}

jfrf_status jfrf_inspection_new(const jfrf_profile *profile, const char *name, jfrf_abi abi,
                                jfrf_inspection **inspection, jfrf_error *error)
{
    if (!profile || !name || !inspection)
        return JFRF_MISUSE(error, "`profile`, `name` or `inspection` is null");
    *inspection = NULL;
    if (abi && !jfrf_abi_name(abi))
        return JFRF_MISUSE(error, "there is no such `abi`");
    if (!jfrf_request_has_detail(&profile->request, JFRF_DETAIL_STACKS) ||
        profile->request.omits_lines)
        return JFRF_MISUSE(error, "the profile was read with too little `detail`, or `omit_lines`");
    struct jfrf_inspection *in = jfrf_owner_new(&profile->context, sizeof *in);
    if (!in)
        return jfrf_fail_memory(error);

    const jfrf_recording *recording = &profile->recording;
    struct jfrf_buffer valid = {.context = &in->context};
    jfrf_put_utf8(&valid, name, strlen(name));
    in->name = jfrf_arena_copy(&in->context, &in->arena, valid.items, valid.count);
    jfrf_buffer_release(&valid);
    in->profile = profile;
    in->abi = abi ? abi : jfrf_abi_of_machine(recording->os, recording->architecture);
    jfrf_class_lookup_open(&in->classes, &in->context, profile);
    inspect(in);
    list_warnings(in);
    jfrf_status status = jfrf_context_status(&in->context, error);
    if (status)
        jfrf_inspection_free(in);
    else
        *inspection = in;
    return status;
}

const jfrf_method *jfrf_inspection_method(const jfrf_inspection *inspection, size_t index)
{
    return inspection && index < inspection->methods.count
               ? &inspection->methods.items[index].method
               : NULL;
}

const jfrf_place *jfrf_method_place(const jfrf_method *method, jfrf_place_kind kind, size_t index)
{
    const struct jfrf_inspected *m = (const void *)method;
    return (unsigned)kind < JFRF_PLACE_KINDS ? JFRF_ITEM(m, places[kind], index) : NULL;
}

const jfrf_jit_events *jfrf_method_jit_events(const jfrf_method *method, size_t index)
{
    const struct jfrf_inspected *m = (const void *)method;
    return JFRF_ITEM(m, jit_events, index);
}

const char *jfrf_method_note(const jfrf_method *method, size_t index)
{
    const struct jfrf_inspected *m = (const void *)method;
    const char *const *note = JFRF_ITEM(m, notes, index);
    return note ? *note : NULL;
}

const char *jfrf_inspection_warning(const jfrf_inspection *inspection, size_t index)
{
    return inspection && index < inspection->warnings.count ? inspection->warnings.items[index]
                                                            : NULL;
}

bool jfrf_inspection_is_partial(const jfrf_inspection *inspection)
{
    return inspection && inspection->is_partial;
}

void jfrf_inspection_free(jfrf_inspection *in)
{
    if (!in)
        return;
    struct jfrf_context *context = &in->context;
    JFRF_EACH(m, in->methods) {
        for (size_t kind = 0; kind < JFRF_PLACE_KINDS; kind++)
            JFRF_RELEASE(context, m->places[kind]);
        JFRF_RELEASE(context, m->jit_events);
        JFRF_RELEASE(context, m->notes);
    }
    JFRF_RELEASE(context, in->methods);
    JFRF_RELEASE(context, in->warnings);
    jfrf_free(context, in->shares);
    jfrf_class_lookup_release(&in->classes);
    jfrf_arena_release(context, &in->arena);
    jfrf_owner_free(in);
}
