#include "request/filters.h"

#include "frames/named_fields.h"

enum verdict {
    THREAD_JUDGED = 1,
    THREAD_PASSES = 2,
    STATE_JUDGED = 4,
    STATE_PASSES = 8,
    STATE_WAITS = 16
};

void jfrf_filters_start(struct jfrf_filters *f, struct jfrf_symbols *symbols,
                        const struct jfrf_request *request)
{
    f->symbols = symbols;
    f->request = request;
    f->verdicts.count = 0;
}

void jfrf_filters_release(struct jfrf_context *context, struct jfrf_filters *f)
{
    JFRF_RELEASE(context, f->verdicts);
}

static bool any_matches(const jfrf_patterns *patterns, const char *text)
{
    JFRF_EACH(pattern, *patterns)
        if (regexec(pattern, text, 0, NULL, 0) == 0)
            return true;
    return false;
}

static bool state_passes(const struct jfrf_request *request, const char *state)
{
    const char *group = jfrf_state_is_waiting(state) ? "WAITING" : "RUNNING";
    JFRF_EACH(wanted, request->state)
        if (*state && (jfrf_equal(jfrf_bare_state(*wanted), jfrf_bare_state(state)) ||
                       jfrf_equal(*wanted, group)))
            return true;
    return false;
}

/* Each name is judged once, as a thread or as a state. */
static unsigned verdict_on(struct jfrf_filters *f, uint32_t name, enum verdict judged)
{
    if (!JFRF_EXTEND(f->symbols->context, f->verdicts, (size_t)name + 1))
        return 0;
    uint8_t *verdict = &f->verdicts.items[name];
    if (JFRF_LIKELY(*verdict & judged))
        return *verdict;
    const char *text = jfrf_name_at(f->symbols, name);
    *verdict |= (uint8_t)judged;
    if (judged == THREAD_JUDGED && any_matches(&f->request->thread, text))
        *verdict |= THREAD_PASSES;
    if (judged == STATE_JUDGED && state_passes(f->request, text))
        *verdict |= STATE_PASSES;
    if (judged == STATE_JUDGED && jfrf_state_is_waiting(text))
        *verdict |= STATE_WAITS;
    return *verdict;
}

static unsigned verdict_on_state(struct jfrf_filters *f, uint32_t fields)
{
    return verdict_on(f, jfrf_field_at(f->symbols, fields, JFRF_STATE_FIELD), STATE_JUDGED);
}

bool jfrf_filters_pass_thread(struct jfrf_filters *f, uint32_t thread)
{
    return !f->request->thread.count ||
           verdict_on(f, jfrf_thread_name(f->symbols, thread), THREAD_JUDGED) & THREAD_PASSES;
}

bool jfrf_filters_pass(struct jfrf_filters *f, uint32_t thread, uint32_t fields)
{
    return jfrf_filters_pass_thread(f, thread) &&
           (!jfrf_request_selects_by_fields(f->request) ||
            f->symbols->fields.items[fields].key.passes) &&
           (!f->request->state.count || verdict_on_state(f, fields) & STATE_PASSES);
}

bool jfrf_filters_is_waiting(struct jfrf_filters *f, uint32_t fields)
{
    return verdict_on_state(f, fields) & STATE_WAITS;
}

bool jfrf_value_passes(const struct jfrf_request *request, const char *field, const char *value)
{
    bool has_condition = false;
    JFRF_EACH(condition, request->where) {
        if (!jfrf_equal(condition->field, field))
            continue;
        if (regexec(&condition->pattern, value, 0, NULL, 0) == 0)
            return true;
        has_condition = true;
    }
    return !has_condition;
}

uint32_t jfrf_judge_fields(const struct jfrf_request *request, struct jfrf_symbols *symbols,
                           uint32_t fields)
{
    if (!jfrf_request_selects_by_fields(request))
        return fields;
    struct jfrf_field_values values = symbols->fields.items[fields].key;
    values.passes = !request->has_slower_than ||
                    values.longest_span >= jfrf_span_length(request->slower_than_ns);
    JFRF_EACH(condition, request->where)
        values.passes &= jfrf_value_passes(
            request, condition->field,
            jfrf_name_at(symbols, jfrf_value_of_field(symbols, fields, condition->field)));
    return jfrf_add_fields(symbols, values);
}

unsigned jfrf_filter_traits(const struct jfrf_request *request, const struct jfrf_symbols *symbols,
                            uint32_t method, struct jfrf_buffer *scratch)
{
    if (!request->include.count && !request->exclude.count)
        return 0;
    jfrf_put_method(jfrf_buffer_reset(scratch), symbols, method);
    const char *name = jfrf_buffer_text(scratch);
    return (any_matches(&request->include, name) ? JFRF_IS_INCLUDED : 0U) |
           (any_matches(&request->exclude, name) ? JFRF_IS_EXCLUDED : 0U);
}

static bool type_passes(const struct jfrf_request *request, const jfrf_frame_type *type)
{
    JFRF_EACH(wanted, request->type)
        if (jfrf_equal(*wanted, type->id) ||
            jfrf_equal(*wanted, jfrf_frame_type_of_kind(type->kind)->id))
            return true;
    return false;
}

bool jfrf_filters_pass_stack(const struct jfrf_request *request, const jfrf_frame_type *leaf,
                             unsigned traits)
{
    if (request->type.count && !(leaf && type_passes(request, leaf)))
        return false;
    return !(traits & JFRF_IS_EXCLUDED) && (!request->include.count || traits & JFRF_IS_INCLUDED);
}
