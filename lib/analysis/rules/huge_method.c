#include "analysis/rule.h"

/* The cause is proved and the cure is simple, so a smaller share is worth a warning than for a
 * method whose cause is unknown. */
static const double least_share = 0.05;

static bool apply(struct jfrf_case *c)
{
    JFRF_EACH_SUSPECT(s, c) {
        if (jfrf_share(s->interpreted, c->samples) < least_share || !jfrf_stays_interpreted(c, s) ||
            !jfrf_is_huge(c, s))
            continue;
        const char *name = jfrf_method_phrase(c, s->method);
        jfrf_raise(c, (struct jfrf_raised){
                          .subject = name,
                          .is_about_method = true,
                          .cost = jfrf_share(s->interpreted, c->samples),
                          .message = jfrf_phrase(c,
                                                 "%s is never compiled, for it has over %s bytes "
                                                 "of bytecode and HotSpot's limit is 8,000. "
                                                 "It takes %s of the samples in the interpreter, "
                                                 "where code runs several times slower.",
                                                 name, jfrf_grouped((uint64_t)s->farthest_bci).text,
                                                 jfrf_of_samples(c, s->interpreted).text),
                          .advice = "Split the method, or try -XX:-DontCompileHugeMethods.",
                      });
    }
    return true;
}

const struct jfrf_rule jfrf_huge_method_rule = {"huge-method", true, JFRF_NEEDS_TIERS, apply, ""};
