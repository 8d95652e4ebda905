/* A rule looks at one input and may raise findings. Each lives in a file under rules/, with the
 * reasons for its thresholds, and has a row in rules.c. */
#ifndef JFRF_ANALYSIS_RULE_H
#define JFRF_ANALYSIS_RULE_H

#include "base/quantity.h"
#include "profile/profile.h"

/* With 200 samples, a share of 10% is known to about two points. */
enum { JFRF_ENOUGH_SAMPLES = 200 };

struct jfrf_rule_finding {
    const struct jfrf_rule *rule;
    const char *subject; /* the method, or whatever tells two findings of one rule apart; or "" */
    bool is_about_method;
    double cost; /* roughly the share of time at stake, to pick the worst of several inputs */
    const char *message, *advice;
};

struct jfrf_rule_input {
    struct jfrf_context *context;
    struct jfrf_arena *arena;
    const struct jfrf_profile *profile;
    const struct jfrf_input_summary *input;
    const struct jfrf_facts *facts;
    const struct jfrf_cpu_summary *evidence;
    uint64_t samples; /* CPU samples with a stack; 0 if the input was read for another profile */

    const struct jfrf_rule *rule; /* that is being applied */
    JFRF_ARRAY(struct jfrf_rule_finding) raised;
};

struct jfrf_rule {
    const char *code;
    bool is_warning;
    enum { JFRF_NEEDS_NOTHING, JFRF_NEEDS_SAMPLES, JFRF_NEEDS_TIERS } needs;
    /* Returns false if the recording holds no evidence either way. */
    bool (*apply)(struct jfrf_rule_input *c);
    const char *explains; /* the codes, with spaces between, of findings that are its symptoms */
};

extern const struct jfrf_rule *const jfrf_rules[];
extern const size_t jfrf_rule_count;

/* Text that lives as long as the findings. */
const char *jfrf_phrase(struct jfrf_rule_input *c, const char *format, ...) JFRF_PRINTF(2);
const char *jfrf_method_phrase(struct jfrf_rule_input *c, uint32_t method);

/* Raises the rule's finding, and returns true. */
bool jfrf_raise(struct jfrf_rule_input *c, struct jfrf_rule_finding raised);

/* A count as a percentage of the case's samples. */
static inline struct jfrf_words jfrf_of_samples(const struct jfrf_rule_input *c, uint64_t count)
{
    return jfrf_percent(jfrf_share(count, c->samples));
}

static inline double jfrf_interpreted_share(const struct jfrf_rule_input *c)
{
    return jfrf_share(c->samples ? c->evidence->leaves[JFRF_INTERPRETED].count : 0, c->samples);
}

static inline double jfrf_seconds(const struct jfrf_rule_input *c)
{
    return (double)c->input->recording.duration_ms / 1000;
}

/* The interpreted share of the slices from `first` up to `end`. */
double jfrf_interpreted_between(const struct jfrf_cpu_summary *evidence, size_t first, size_t end);

/* Whether nearly all of a method's own samples are interpreted, and not just for a moment. */
bool jfrf_stays_interpreted(const struct jfrf_rule_input *c, const struct jfrf_hot_method *suspect);

/* Whether a method is known to be too large for HotSpot to compile. */
bool jfrf_is_huge(const struct jfrf_rule_input *c, const struct jfrf_hot_method *suspect);

/* Whether the JVM's flags or arguments were recorded. */
bool jfrf_knows_flags(const struct jfrf_rule_input *c);

#define JFRF_EACH_SUSPECT(suspect, c)                                                              \
    for (const struct jfrf_hot_method *(suspect) = (c)->evidence->suspects;                        \
         (suspect) < (c)->evidence->suspects + JFRF_SUSPECTS && (suspect)->interpreted;            \
         (suspect)++)

#endif
