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
    const struct jfrf_count *setting =
        jfrf_count_named(jfrf_stat_counts(stats, "settings.events"), symbols, event);
    return setting && setting->amount.weight == JFRF_EVENT_OFF;
}

#endif
