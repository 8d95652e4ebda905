#include "analysis/rule.h"

/* An idle JVM's timers, with a recorder running, use up to about a tenth of a core. */
static const double most_cores = 0.15;

/* The first reading, a second in, says little. */
enum { FEWEST_SECONDS = 2 };

static bool apply(struct jfrf_rule_input *c)
{
    const jfrf_recording *r = &c->input->recording;
    if (r->cores_user < 0 || jfrf_seconds(c) < FEWEST_SECONDS)
        return false;
    double cores = r->cores_user + r->cores_system;
    return cores >= most_cores ||
           jfrf_raise(c,
                      (struct jfrf_rule_finding){
                          .figures = JFRF_FIGURES({"used_cores", cores}),
                          .message = jfrf_phrase(c,
                                                 "The process is idle, at %s cores, so even its "
                                                 "hottest method costs next to nothing.",
                                                 jfrf_fixed(cores, 2).text),
                          .advice = "If it is slow, it is waiting: see --profile wall, lock or io.",
                      });
}

const struct jfrf_rule jfrf_idle_rule = {
    .code = "idle",
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
};
