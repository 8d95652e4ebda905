#include "aggregate/top.h"
#include "analysis/rule.h"

enum { MOST_NAMED = 5 };

static bool apply(struct jfrf_rule_input *c)
{
    const char *names = "";
    size_t count = 0;
    JFRF_EACH(secret, *jfrf_stat_counts(c->stats, "secrets.names"))
        if (secret->key.type != JFRF_REST && ++count <= MOST_NAMED)
            names = jfrf_phrase(c, "%s%s%s", names, *names ? ", " : "",
                                jfrf_name_of(c, (uint32_t)secret->key.symbol));
    if (!count)
        return jfrf_stat(c->stats, "secrets.is_searched");
    const struct jfrf_rule_finding finding = {
        .figures = JFRF_FIGURES({"least_secrets", (double)count}),
        .message = jfrf_phrase(c,
                               "The recording seems to hold passwords or keys, in its arguments, "
                               "properties or environment: %s%s.",
                               names, count > MOST_NAMED ? " and more" : ""),
        .advice = "Share a saved profile (-o FILE.jfrp), which has none of their values, and not "
                  "the recording.",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_secrets_rule = {
    .code = "secrets",
    .apply = apply,
};
