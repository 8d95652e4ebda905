#include "analysis/rule.h"

static const char *where(struct jfrf_rule_input *c)
{
    const char *thread = jfrf_text_in(c, "shutdown.thread"),
               *site = jfrf_text_in(c, "shutdown.site");
    return jfrf_phrase(c, "%s%s", *thread ? jfrf_phrase(c, " in the thread \"%s\"", thread) : "",
                       *site ? jfrf_phrase(c, ", at %s", site) : "");
}

static const char *advise(struct jfrf_rule_input *c, bool is_out_of_memory)
{
    const int64_t pid = jfrf_stat_or(c->stats, "process.pid", 0);
    return is_out_of_memory
               ? "Its output says which memory ran out. For the heap, "
                 "-XX:+HeapDumpOnOutOfMemoryError shows next time what filled it."
               : jfrf_phrase(c,
                             "Read hs_err_pid%s.log, in its working folder, for the error and the "
                             "failing frame. The usual causes are native libraries, Unsafe, and a "
                             "full heap under -XX:+CrashOnOutOfMemoryError.",
                             pid > 0 ? jfrf_phrase(c, "%lld", (long long)pid) : "*");
}

static bool apply(struct jfrf_rule_input *c)
{
    const char *dump = jfrf_text_in(c, "shutdown.dump_reason"),
               *end = jfrf_text_in(c, "shutdown.reason");
    const bool is_error = jfrf_equal(end, "VM Error");
    const bool is_out_of_memory = (jfrf_equal(dump, "Out of Memory") && !jfrf_was_shut_down(c)) ||
                                  strstr(dump, "OutOfMemory");
    if (!is_error && !is_out_of_memory && !jfrf_equal(dump, "Crash"))
        return jfrf_has_jvm_chunks(c->stats);
    const struct jfrf_rule_finding finding = {
        .cost = 1,
        .message =
            is_out_of_memory
                ? jfrf_phrase(c, "The JVM died, and dumped this recording with the reason \"%s\".",
                              dump)
                : jfrf_phrase(
                      c, "The JVM crashed%s, and dumped this recording with the reason \"%s\".",
                      is_error ? where(c) : "", *dump ? dump : end),
        .advice = advise(c, is_out_of_memory),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_crash_rule = {
    .code = "crash",
    .is_warning = true,
    .urgency = JFRF_FAILED,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
};
