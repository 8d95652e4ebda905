#include "profile/sample_sites.h"

#include "samples/outlines.h"

static uint32_t site_of(uint32_t id, struct jfrf_site_rule *rule, struct jfrf_symbols *symbols)
{
    struct jfrf_outline outline;
    jfrf_get_outline(symbols, id, &outline);
    const struct jfrf_site_frames chosen =
        jfrf_choose_site(rule, outline.frames, outline.depth, JFRF_OUTERMOST_CALLEE);
    struct jfrf_frame_key site[JFRF_SITE_FRAMES] = {0};
    if (chosen.caller)
        site[JFRF_SITE_CALLER] = *chosen.caller;
    if (chosen.line)
        site[JFRF_SITE_LINE] = *chosen.line;
    if (chosen.callee)
        site[JFRF_SITE_CALLEE].method = chosen.callee->method;
    return jfrf_add_outline(symbols, site, JFRF_SITE_FRAMES);
}

void jfrf_choose_sites(struct jfrf_sample_counts *samples, struct jfrf_site_rule *rule,
                       struct jfrf_symbols *symbols)
{
    for (size_t i = 0, end = samples->counts.count; i < end; i++) {
        const struct jfrf_count count = samples->counts.items[i];
        if (count.key.table == JFRF_OUTLINES)
            jfrf_counts_add(symbols->context, &samples->counts,
                            jfrf_count_key(JFRF_SITES, site_of(count.key.symbol, rule, symbols), 0,
                                           count.key.type),
                            count.amount);
    }
}

static uint32_t name_of(struct jfrf_frame_key frame, struct jfrf_symbols *symbols)
{
    if (!frame.method)
        return 0;
    struct jfrf_buffer *text = jfrf_buffer_reset(&symbols->scratch);
    jfrf_put_short_method(text, symbols, frame.method, frame.line);
    return jfrf_add_name(symbols, jfrf_buffer_bytes(text));
}

struct jfrf_site_key jfrf_site_key_of(const struct jfrf_count *count, struct jfrf_symbols *symbols)
{
    struct jfrf_outline site;
    jfrf_get_outline(symbols, count->key.symbol, &site);
    return (struct jfrf_site_key){site.frames[JFRF_SITE_LINE].method,
                                  site.frames[JFRF_SITE_LINE].line,
                                  name_of(site.frames[JFRF_SITE_CALLEE], symbols)};
}

/* What a site got from one caller. */
struct call {
    struct call_key {
        uint32_t site, method;
        int64_t line;
    } key;
    jfrf_amount amount;
};

jfrf_sample_sites jfrf_sum_sites(const struct jfrf_sample_counts *samples, bool by_count,
                                 struct jfrf_symbols *symbols)
{
    struct jfrf_context *context = symbols->context;
    jfrf_sample_sites sites = {0};
    JFRF_TABLE(struct call) calls = {0};
    JFRF_EACH(count, samples->counts) {
        if (count->key.table != JFRF_SITES)
            continue;
        struct jfrf_outline site;
        jfrf_get_outline(symbols, count->key.symbol, &site);
        const struct jfrf_site_key key = jfrf_site_key_of(count, symbols);
        const struct call_key call = {JFRF_FIND_OR_ADD(context, sites, &key),
                                      site.frames[JFRF_SITE_CALLER].method,
                                      site.frames[JFRF_SITE_CALLER].line};
        const uint32_t id = JFRF_FIND_OR_ADD(context, calls, &call);
        if (call.site == JFRF_NONE || id == JFRF_NONE)
            break;
        const jfrf_amount amount = {count->amount.count,
                                    by_count ? count->amount.count : count->amount.weight};
        jfrf_amount_add(&sites.items[call.site].amount, amount);
        jfrf_amount_add(&calls.items[id].amount, amount);
    }
    JFRF_EACH(call, calls) {
        struct jfrf_sample_site *site =
            call->key.site == JFRF_NONE ? NULL : &sites.items[call->key.site];
        if (site && call->amount.weight > site->amount.weight / 2)
            site->caller =
                name_of((struct jfrf_frame_key){call->key.method, .line = (int32_t)call->key.line},
                        symbols);
    }
    JFRF_TABLE_RELEASE(context, calls);
    return sites;
}
