/* Which of the events that rules rest on were switched off. */
#ifndef JFRF_JVM_SETTINGS_H
#define JFRF_JVM_SETTINGS_H

#include "jvm/stats.h"

/* The weights in "settings.events". */
enum { JFRF_EVENT_OFF = 1, JFRF_EVENT_ON };

/* Whether the settings say that it was off throughout. collectors/settings.c must list it. */
static inline bool jfrf_event_is_off(const jfrf_stats *stats, const struct jfrf_symbols *symbols,
                                     const char *event)
{
    JFRF_EACH(count, *jfrf_stat_counts(stats, "settings.events"))
        if (jfrf_equal(jfrf_name_at(symbols, (uint32_t)count->key.symbol), event))
            return count->amount.weight == JFRF_EVENT_OFF;
    return false;
}

#endif
