#include "analysis/rule.h"

#include "request/own_code.h"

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

const char *jfrf_line_phrase(struct jfrf_rule_input *c, uint32_t method, int32_t line)
{
    struct jfrf_buffer text = {.context = c->context};
    jfrf_put_short_method(&text, &c->profile->symbols, method, line);
    return keep(c, &text);
}

const char *jfrf_site_phrase(const struct jfrf_rule_input *c, const char *stat, uint32_t site,
                             int64_t number, uint64_t weight)
{
    const char *line = jfrf_name_of(c, site);
    JFRF_EACH(call, *jfrf_stat_counts(c->stats, stat)) {
        const char *name = jfrf_name_of(c, (uint32_t)call->key.symbol);
        if (call->key.number == number && call->amount.weight > weight / 2 &&
            jfrf_starts_with(name, line) && jfrf_starts_with(name + strlen(line), JFRF_CALLED_FROM))
            return name;
    }
    return line;
}

const char *jfrf_main_site(const struct jfrf_rule_input *c, const char *stat, uint64_t fewest)
{
    const jfrf_counts *sites = jfrf_stat_counts(c->stats, stat);
    const struct jfrf_count *top = sites->items;
    return sites->count && top->key.symbol && top->amount.count >= fewest &&
                   top->amount.count > jfrf_counts_sum(sites).count / 2
               ? jfrf_name_of(c, (uint32_t)top->key.symbol)
               : NULL;
}

static const jfrf_figure *keep_known(struct jfrf_rule_input *c, const jfrf_figure *figures)
{
    size_t count = 0;
    while (figures && figures[count].name)
        count++;
    jfrf_figure *kept = jfrf_arena_take(c->context, c->arena, (count + 1) * sizeof *kept),
                *next = kept;
    if (!kept)
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (figures[i].value >= 0)
            *next++ = figures[i];
    *next = (jfrf_figure){0};
    return kept;
}

static jfrf_view view_of(const struct jfrf_rule_input *c, const struct jfrf_rule_finding *raised)
{
    jfrf_view view = raised->is_about_method && !raised->view.profile
                         ? (jfrf_view){JFRF_PROFILE_CPU, .site = raised->subject}
                         : raised->view;
    if (!jfrf_has_profile(c, view.profile))
        view = (jfrf_view){0};
    view.pool = view.pool ? view.pool : "";
    view.site = view.site ? view.site : "";
    view.endpoint = view.endpoint ? view.endpoint : "";
    return view;
}

bool jfrf_raise(struct jfrf_rule_input *c, struct jfrf_rule_finding raised)
{
    raised.rule = c->rule;
    raised.figures = keep_known(c, raised.figures);
    raised.subject = raised.subject ? raised.subject : "";
    raised.advice = raised.advice ? raised.advice : "";
    raised.view = view_of(c, &raised);
    (void)JFRF_PUSH(c->context, c->raised, raised);
    return true;
}

double jfrf_sampled_threads(const struct jfrf_rule_input *c)
{
    const struct jfrf_measure_summary *measure = &c->cpu->measure;
    double seconds = jfrf_sampled_seconds(c);
    return measure->sampler && measure->sampler->unit == JFRF_UNIT_NANOSECONDS && seconds > 0
               ? (double)measure->samples.weight / 1e9 / seconds
               : -1;
}

bool jfrf_has_profile(const struct jfrf_rule_input *c, jfrf_profile_kind kind)
{
    JFRF_EACH(sampler, c->input->samplers)
        if (sampler->info.type->kind == kind)
            return true;
    return false;
}

const struct jfrf_top_sites *jfrf_top_sites_of(const struct jfrf_rule_input *c,
                                               jfrf_profile_kind kind)
{
    static const struct jfrf_top_sites none;
    JFRF_EACH(sites, c->input->top_sites)
        if (sites->kind == kind)
            return sites;
    return &none;
}

jfrf_view jfrf_view_of_top_site(const struct jfrf_rule_input *c, jfrf_profile_kind kind)
{
    const struct jfrf_top_sites *top = jfrf_top_sites_of(c, kind);
    return (jfrf_view){kind, .site = top->method ? jfrf_name_of(c, top->site) : ""};
}
