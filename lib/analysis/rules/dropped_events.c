#include "analysis/rule.h"

static bool apply(struct jfrf_rule_input *c)
{
    int64_t buffers = jfrf_stat_or(c->stats, "gaps.dropped_buffers", -1);
    if (buffers <= 0)
        return buffers == 0;
    uint64_t bytes = (uint64_t)jfrf_stat_or(c->stats, "gaps.dropped_bytes", 0);
    const struct jfrf_rule_finding finding = {
        .cost = jfrf_share(bytes, bytes + c->input->recording.bytes),
        .figures = JFRF_FIGURES({"least_buffers", (double)buffers},
                                {"least_dropped_bytes", (double)bytes}),
        .message =
            jfrf_phrase(c,
                        "The JVM dropped events that it could not write in time: at least %s in %s "
                        "buffer%s (jdk.DataLoss). Any count or total may be too low.",
                        jfrf_byte_size(bytes).text, jfrf_grouped((uint64_t)buffers).text,
                        jfrf_plural((uint64_t)buffers)),
        .advice = "Record fewer events (`info` lists the bulkiest), or give the recorder more than "
                  "its usual 10 MiB, as in -XX:FlightRecorderOptions=memorysize=50m.",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_dropped_events_rule = {
    .code = "dropped-events",
    .apply = apply,
};
