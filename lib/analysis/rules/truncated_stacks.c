#include "analysis/rule.h"

/* Frameworks pass 64 frames now and then. From one stack in five, callers' totals are visibly low.
 */
static const double least_share = 0.2;

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_cpu_summary *e = c->evidence;
    if (jfrf_share(e->at_depth_limit, c->samples) < least_share)
        return true;
    return jfrf_raise(c,
                      (struct jfrf_rule_finding){
                          .cost = jfrf_share(e->at_depth_limit, c->samples),
                          .message = jfrf_phrase(c,
                                                 "%s of the stacks are cut off at the limit of %s "
                                                 "frames, so the totals of methods near the root "
                                                 "are too low. Self is not affected.",
                                                 jfrf_of_samples(c, e->at_depth_limit).text,
                                                 jfrf_grouped((uint64_t)e->depth_limit).text),
                          .advice = c->input->is_profiler
                                        ? "Raise the profiler's stack depth (jstackdepth)."
                                        : "Record with -XX:FlightRecorderOptions:stackdepth=1024.",
                      });
}

const struct jfrf_rule jfrf_truncated_stacks_rule = {"truncated-stacks", true, JFRF_NEEDS_SAMPLES,
                                                     apply, ""};
