/* A rule looks at one input and may raise findings. Each is a file under rules/ that defines
 * `jfrf_NAME_rule`, with the reasons for its thresholds, and a line in rules/local.mk. */
#ifndef JFRF_ANALYSIS_RULE_H
#define JFRF_ANALYSIS_RULE_H

#include "analysis/account.h"
#include "base/quantity.h"
#include "base/word_lists.h"
#include "profile/profile.h"

#include <jfrframes/analysis.h>

/* With 200 samples, a share of 10% is known to about two points. */
enum { JFRF_ENOUGH_SAMPLES = 200 };

struct jfrf_rule_finding {
    const struct jfrf_rule *rule;
    const char *subject; /* the method, or whatever tells two findings of one rule apart; or "" */
    bool is_about_method;
    double cost; /* roughly the share of time at stake: it orders warnings, and inputs */
    const char *message, *advice;
    jfrf_view view;             /* its texts may be NULL; by default, the method it is about */
    const jfrf_figure *figures; /* see JFRF_FIGURES; may be NULL */
    const char *explains;       /* a symptom in this case, beside those of the rule; may be NULL */
    const char *cause;          /* explains it in this case, if that is raised; may be NULL */
    bool stands_alone;          /* in this case it causes none of the rule's symptoms */
};

/* A list of {name, value}. A negative value is unknown, and is left out. */
#define JFRF_FIGURES(...) ((const jfrf_figure[]){__VA_ARGS__, {0}})

struct jfrf_rule_input {
    struct jfrf_context *context;
    struct jfrf_arena *arena;
    const struct jfrf_profile *profile;
    const struct jfrf_input_summary *input;
    const jfrf_stats *stats;
    const struct jfrf_cpu_summary *cpu;
    uint64_t samples; /* CPU samples with a stack */

    const struct jfrf_rule *rule; /* that is being applied */
    JFRF_ARRAY(struct jfrf_rule_finding) raised;
};

/* A rule is not judged on an input that lacks any of what it needs. */
enum jfrf_need {
    JFRF_NEEDS_UNFILTERED = 1 << 0,  /* no filter but on time left samples out */
    JFRF_NEEDS_CPU_COUNTED = 1 << 1, /* CPU samples, if any were recorded, were also kept */
    JFRF_NEEDS_CPU_SAMPLES = 1 << 2, /* JFRF_ENOUGH_SAMPLES of them */
    JFRF_NEEDS_TIERS = 1 << 3,       /* as many, which tell interpreted frames from compiled ones */
};

/* Findings come in this order, and warnings of one urgency by their cost. */
enum jfrf_urgency {
    JFRF_FAILED = -2,  /* the JVM, or a part of it, has stopped for good */
    JFRF_FAILING = -1, /* something runs out, and it will */
    JFRF_COSTLY = 0,   /* it loses time */
    JFRF_DOUBT = 1,    /* about the recording, and not the JVM */
};

struct jfrf_rule {
    const char *code;
    bool is_warning;
    bool is_about_waits;     /* a report then shows where threads wait */
    bool is_moot_as_symptom; /* its cause says it all, and so does not list it */
    enum jfrf_urgency urgency;
    unsigned needs;
    /* Returns false if the recording holds no evidence either way. */
    bool (*apply)(struct jfrf_rule_input *c);
    const char *const *explains; /* findings that are its symptoms; may be NULL */
    /* It does not pass if one of these is switched off; see jvm/settings.h. May be NULL. */
    const char *const *events;
    const char *evidence; /* how to record what it lacks if those are on; may be NULL */
    bool (*evidence_applies)(const jfrf_stats *stats); /* NULL if it always does */
};

/* How to record what the rule lacks in these stats; or NULL. */
static inline const char *jfrf_evidence_for(const struct jfrf_rule *rule, const jfrf_stats *stats)
{
    return !rule->evidence_applies || rule->evidence_applies(stats) ? rule->evidence : NULL;
}

/* `make` writes these. */
extern const struct jfrf_rule *const jfrf_rules[];
extern const size_t jfrf_rule_count;

/* Text that lives as long as the findings. */
const char *jfrf_phrase(struct jfrf_rule_input *c, const char *format, ...) JFRF_PRINTF(2);
const char *jfrf_method_phrase(struct jfrf_rule_input *c, uint32_t method);
const char *jfrf_line_phrase(struct jfrf_rule_input *c, uint32_t method, int32_t line);

/* A site, with its main caller if it has one. `stat` is by jfrf_line_and_caller(), and by `number`
 * as the stat in which the site has `weight`. */
const char *jfrf_site_phrase(const struct jfrf_rule_input *c, const char *stat, uint32_t site,
                             int64_t number, uint64_t weight);

/* The site that has most of a stat's samples, and at least `fewest`; or NULL. */
const char *jfrf_main_site(const struct jfrf_rule_input *c, const char *stat, uint64_t fewest);

/* Raises the rule's finding, and returns true. */
bool jfrf_raise(struct jfrf_rule_input *c, struct jfrf_rule_finding raised);

static inline double jfrf_seconds(const struct jfrf_rule_input *c)
{
    return (double)c->input->recording.duration_ms / 1000;
}

/* The time that the CPU sampler's writer recorded. A profiler may be attached for only a part. */
static inline double jfrf_sampled_seconds(const struct jfrf_rule_input *c)
{
    return c->cpu->measure.is_profiler
               ? (double)jfrf_stat_or(c->stats, "recording.profiler_span_ns", 0) / 1e9
               : jfrf_seconds(c);
}

/* How many threads the CPU samples found running, on average; -1 if they are not worth a time. */
double jfrf_sampled_threads(const struct jfrf_rule_input *c);

/* Whether `--profile` has anything to show of this kind. */
bool jfrf_has_profile(const struct jfrf_rule_input *c, jfrf_profile_kind kind);

/* Never NULL: without samples of the kind, it is all zeros. */
const struct jfrf_top_sites *jfrf_top_sites_of(const struct jfrf_rule_input *c,
                                               jfrf_profile_kind kind);

/* The heaviest line of a kind of profile. */
jfrf_view jfrf_view_of_top_site(const struct jfrf_rule_input *c, jfrf_profile_kind kind);

/* The sum of the counts of a stat by key. */
static inline jfrf_amount jfrf_stat_sum(const struct jfrf_rule_input *c, const char *stat)
{
    return jfrf_counts_sum(jfrf_stat_counts(c->stats, stat));
}

static inline const char *jfrf_name_of(const struct jfrf_rule_input *c, int64_t name)
{
    return jfrf_name_at(&c->profile->symbols, (uint32_t)name);
}

static inline const char *jfrf_text_in(const struct jfrf_rule_input *c, const char *stat)
{
    return jfrf_stat_text(c->stats, stat, &c->profile->symbols);
}

/* The JVM dumps for "Out of Memory" at any exit that finds the recorder still running, as after
 * Runtime.halt(). */
static inline bool jfrf_was_shut_down(const struct jfrf_rule_input *c)
{
    return jfrf_equal(jfrf_text_in(c, "shutdown.reason"), "Shutdown requested from Java");
}

/* As `--from` counts, whatever the time filter is. */
static inline double jfrf_seconds_into(const struct jfrf_rule_input *c, double epoch_ns)
{
    const double ns = epoch_ns - (double)jfrf_stat_or(c->stats, "recording.start_ns", 0);
    return JFRF_MAX(ns, 0) / 1e9;
}

static inline uint64_t jfrf_rounded(double value)
{
    return value > 0 ? (uint64_t)jfrf_clamp(value + 0.5) : 0;
}

static inline struct jfrf_words jfrf_whole_seconds(double seconds)
{
    return jfrf_duration(jfrf_multiply_weight(jfrf_rounded(seconds), JFRF_SECOND));
}

#endif
