#include "analysis/rule.h"

static const char *keep(struct jfrf_rule_input *c, struct jfrf_buffer *text)
{
    const char *kept = jfrf_arena_copy(c->context, c->arena, text->items, text->count);
    jfrf_buffer_release(text);
    return kept;
}

const char *jfrf_phrase(struct jfrf_rule_input *c, const char *format, ...)
{
    struct jfrf_buffer text = {.context = c->context};
    va_list arguments;
    va_start(arguments, format);
    jfrf_vputf(&text, format, arguments);
    va_end(arguments);
    return keep(c, &text);
}

const char *jfrf_method_phrase(struct jfrf_rule_input *c, uint32_t method)
{
    struct jfrf_buffer text = {.context = c->context};
    jfrf_put_method(&text, &c->profile->symbols, method);
    return keep(c, &text);
}

bool jfrf_raise(struct jfrf_rule_input *c, struct jfrf_rule_finding raised)
{
    raised.rule = c->rule;
    raised.subject = raised.subject ? raised.subject : "";
    raised.advice = raised.advice ? raised.advice : "";
    (void)JFRF_PUSH(c->context, c->raised, raised);
    return true;
}

double jfrf_interpreted_between(const struct jfrf_cpu_summary *evidence, size_t first, size_t end)
{
    uint64_t interpreted = 0, samples = 0;
    for (size_t i = first; i < end; i++) {
        interpreted += evidence->slices[i].interpreted;
        samples += evidence->slices[i].samples;
    }
    return jfrf_share(interpreted, samples);
}

bool jfrf_stays_interpreted(const struct jfrf_rule_input *c, const struct jfrf_hot_method *suspect)
{
    if (!suspect->slices || jfrf_share(suspect->interpreted, suspect->self) < 0.9)
        return false;
    /* HotSpot compiles a hot method within a second. Slices can be far shorter, by --interval. */
    const int64_t long_ms = 2000;
    const struct jfrf_slice *first = &c->evidence->slices[__builtin_ctz(suspect->slices)],
                            *last = &c->evidence->slices[31 - __builtin_clz(suspect->slices)];
    size_t slices = (size_t)__builtin_popcount(suspect->slices);
    return (slices >= 3 && last->start_ms - first->start_ms >= long_ms) ||
           slices == c->evidence->slice_count;
}

bool jfrf_is_huge(const struct jfrf_rule_input *c, const struct jfrf_hot_method *suspect)
{
    return (suspect->farthest_bci >= JFRF_HUGE_METHOD || suspect->code_size > JFRF_HUGE_METHOD) &&
           jfrf_skips_huge_methods(c->input);
}

bool jfrf_knows_flags(const struct jfrf_rule_input *c)
{
    return jfrf_fact_known(c->facts, JFRF_FACT_USE_COMPILER) ||
           jfrf_fact_known(c->facts, JFRF_FACT_JVM_NAME);
}
