#include "jvm/stats.h"

#define INFO(name, rule) {#name, JFRF_##rule},
const struct jfrf_fact_info jfrf_fact_infos[JFRF_FACTS] = {JFRF_FACT_LIST(INFO)};

static int64_t bounded(int64_t value)
{
    const int64_t bound = INT64_MAX / 2;
    return value > bound ? bound : JFRF_MAX(value, -bound);
}

void jfrf_fact_add(struct jfrf_facts *facts, enum jfrf_fact fact, int64_t value)
{
    value = bounded(value);
    int64_t old = jfrf_fact_or(facts, fact, value);
    enum jfrf_fact_rule rule = jfrf_fact_infos[fact].rule;
    facts->values[fact] = rule == JFRF_SUM
                              ? bounded(JFRF_MAX(value, 0) + jfrf_fact_or(facts, fact, 0))
                          : rule == JFRF_LEAST ? JFRF_MIN(old, value)
                          : rule == JFRF_MOST  ? JFRF_MAX(old, value)
                                               : value;
    facts->known |= UINT64_C(1) << fact;
}

void jfrf_facts_merge(struct jfrf_facts *to, const struct jfrf_facts *from,
                      struct jfrf_translation *translation)
{
    for (enum jfrf_fact fact = 0; fact < JFRF_FACTS; fact++) {
        if (!jfrf_fact_known(from, fact))
            continue;
        int64_t value = from->values[fact];
        if (jfrf_fact_infos[fact].rule == JFRF_NAME)
            value = jfrf_translate_name(translation, (uint32_t)value);
        jfrf_fact_add(to, fact, value);
    }
}
