#include "analysis/rule.h"

/* The cause is proved, by the code's size or a bytecode index past the limit, so a smaller share is
 * worth a warning than for a method whose cause is unknown. */
static const double least_share = 0.05;

static void consider(struct jfrf_rule_input *c, const struct jfrf_hot_method *s)
{
    double share = jfrf_share(s->interpreted, c->samples);
    if (share < least_share || !jfrf_is_huge(c, s))
        return;
    const char *name = jfrf_method_phrase(c, s->method);
    uint64_t size = s->code_size ? s->code_size : (uint64_t)s->farthest_bci;
    jfrf_raise(c, (struct jfrf_rule_finding){
                      .subject = name,
                      .is_about_method = true,
                      .cost = share,
                      .message = jfrf_phrase(c,
                                             "%s is never compiled, for it has %s%s bytes "
                                             "of bytecode and HotSpot's limit is 8,000. "
                                             "It takes %s of the samples in the interpreter, "
                                             "where code runs several times slower.",
                                             name, s->code_size ? "" : "over ",
                                             jfrf_grouped(size).text, jfrf_percent(share).text),
                      .advice = "Split the method, or try -XX:-DontCompileHugeMethods.",
                  });
}

/* Where the writer saw no tiers, the size alone tells that HotSpot interpreted a method. */
static bool judge_by_size(struct jfrf_rule_input *c)
{
    bool knows_a_size = false;
    for (size_t i = 0; i < JFRF_SUSPECTS; i++) {
        knows_a_size |= c->evidence->tierless[i].code_size > 0;
        consider(c, &c->evidence->tierless[i]);
    }
    return knows_a_size;
}

static bool apply(struct jfrf_rule_input *c)
{
    if (!jfrf_records(&c->input->recording, JFRF_INTERPRETED))
        return judge_by_size(c);
    JFRF_EACH_SUSPECT(s, c)
        if (jfrf_stays_interpreted(c, s))
            consider(c, s);
    return true;
}

const struct jfrf_rule jfrf_huge_method_rule = {"huge-method", true, JFRF_NEEDS_SAMPLES, apply, ""};
