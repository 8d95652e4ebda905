#include "analysis/wait_sites.h"

#include "aggregate/top.h"
#include "frames/class_names.h"

uint64_t jfrf_weight_by_name(const jfrf_stats *stats, const struct jfrf_symbols *symbols,
                             const char *stat, uint32_t name)
{
    return jfrf_counts_get(symbols->context, jfrf_stat_counts(stats, stat),
                           jfrf_count_key(0, name, 0, 0))
        .weight;
}

struct detail {
    uint32_t name;
    uint64_t ns;
};

static struct detail heaviest(const jfrf_stats *stats, const struct jfrf_symbols *symbols,
                              const char *stat, uint32_t site)
{
    struct detail best = {0};
    const jfrf_counts *counts = jfrf_stat_counts(stats, stat);
    JFRF_EACH(count, *counts) {
        const struct detail next = {(uint32_t)count->key.symbol, count->amount.weight};
        if (count->key.number != site || count->key.type == JFRF_REST || next.ns < best.ns)
            continue;
        if (next.ns > best.ns ||
            strcmp(jfrf_name_at(symbols, next.name), jfrf_name_at(symbols, best.name)) < 0)
            best = next;
    }
    return best;
}

static const char *main_detail(const jfrf_stats *stats, const struct jfrf_symbols *symbols,
                               const char *stat, const struct jfrf_count *site)
{
    const struct detail best = heaviest(stats, symbols, stat, (uint32_t)site->key.symbol);
    return best.ns >= site->amount.weight / 2 ? jfrf_name_at(symbols, best.name) : "";
}

struct jfrf_wait_site jfrf_describe_site(const jfrf_stats *stats,
                                         const struct jfrf_symbols *symbols,
                                         const struct jfrf_count *site)
{
    if (site->key.type == JFRF_REST)
        return (struct jfrf_wait_site){JFRF_NO_WAIT, "", "", "", .holder = ""};
    const uint32_t id = (uint32_t)site->key.symbol;
    const char *name = jfrf_name_at(symbols, id), *space = strchr(name, ' ');
    const struct detail holder = heaviest(stats, symbols, "waits.holders", id);
    return (struct jfrf_wait_site){
        .kind = space ? jfrf_wait_kind_named((struct jfrf_bytes){name, (size_t)(space - name)})
                      : JFRF_NO_WAIT,
        .line = space ? space + 1 : "",
        .caller = main_detail(stats, symbols, "waits.callers", site),
        .target = main_detail(stats, symbols, "waits.targets", site),
        .is_own = !jfrf_weight_by_name(stats, symbols, "waits.library_sites", id),
        .is_local =
            jfrf_weight_by_name(stats, symbols, "waits.local_sites", id) > site->amount.weight / 2,
        .pool = heaviest(stats, symbols, "waits.pools", id).name,
        .amount = site->amount,
        .longest_ns = jfrf_weight_by_name(stats, symbols, "waits.longest", id),
        .holder = jfrf_name_at(symbols, holder.name),
        .holder_ns = holder.ns,
    };
}

/* A thread parks on a class inside the one that the user knows, such as ReentrantLock$FairSync. */
void jfrf_put_target(struct jfrf_buffer *out, const struct jfrf_wait_site *site)
{
    if (site->kind == JFRF_PINNED_WAIT || jfrf_is_io_call(site->kind)) {
        jfrf_put_text(out, site->target);
        return;
    }
    const char *name = jfrf_simple_class_name(site->target);
    if (strstr(name, "$ConditionObject"))
        jfrf_put_text(out, "Condition");
    else
        jfrf_put(out, name,
                 jfrf_starts_with(site->target, "java.util.concurrent.") ? strcspn(name, "$")
                                                                         : strlen(name));
}
