/* An endpoint's requests are split at the start of each band in turn. The split that counts is the
 * one at which a single place best explains the time that the slow ones take beyond the others. */
#include "analysis/endpoints.h"
#include "analysis/rule.h"

/* Fewer slow requests may be an accident, and fewer samples may be noise. */
enum { FEWEST_SLOW = 5, FEWEST_TYPICAL = 20, FEWEST_SAMPLES = 10, MOST_NOTES = 3 };

/* A request that merely loses its turn on a core is late by less than this. */
static const double least_factor = 3, least_extra_ns = 30e6;

/* Of the endpoint's time, which the slow ones must add. */
static const double least_cost = 0.05;

/* Of that extra time, which the place must explain. Samplers miss some of it. */
static const double least_explained = 1.0 / 3;

/* An outer call has all the time of the places that it leads to, and says less. */
static const double least_part_of_best = 0.7;

/* Slow requests that only do more of the same are news if they are far out of the ordinary. */
static const double least_share_factor = 4, least_factor_if_same = 10;

/* The recorder's usual threshold, under which a typical request's wait leaves no event. */
static const double unrecorded_wait_ns = 20e6;

/* An endpoint's first requests load its classes and fill its caches. */
static const uint64_t warm_up_ns = 2 * JFRF_SECOND;

/* Where several explain the time, the lowest rank is the cause: a pause lengthens any wait, and
 * native and wall-clock samples also fall in what the others tell more exactly. */
static const struct {
    unsigned rank;
    const char *option;
    jfrf_profile_kind profile; /* that has these samples, if any does */
} tables[JFRF_ENDPOINT_TABLES] = {
    [JFRF_PAUSED_AT] = {0, "", JFRF_PROFILE_AUTO},
    [JFRF_RUNNING_AT] = {1, "", JFRF_PROFILE_CPU},
    [JFRF_LOCK_AT] = {1, " --profile lock", JFRF_PROFILE_LOCK},
    [JFRF_PARK_AT] = {1, " --event jdk.ThreadPark", JFRF_PROFILE_AUTO},
    [JFRF_OBJECT_WAIT_AT] = {1, " --event jdk.JavaMonitorWait", JFRF_PROFILE_AUTO},
    [JFRF_SLEEP_AT] = {1, " --event jdk.ThreadSleep", JFRF_PROFILE_AUTO},
    [JFRF_IO_AT] = {1, " --profile io", JFRF_PROFILE_IO},
    [JFRF_AWAKE_AT] = {2, " --profile wall", JFRF_PROFILE_WALL},
    [JFRF_ASLEEP_AT] = {2, " --profile wall", JFRF_PROFILE_WALL},
    [JFRF_NATIVE_AT] = {2, " --profile native", JFRF_PROFILE_NATIVE},
};

struct split {
    const struct jfrf_endpoint_counts *endpoint;
    unsigned band; /* the first of the slow ones */
    jfrf_amount slow, typical;
};

struct place {
    const char *words; /* NULL for none */
    enum jfrf_endpoint_table table;
    unsigned height;
    double slow_ns, typical_ns; /* in a mean request */
    uint64_t slow_count;
};

static double mean_ns(jfrf_amount amount)
{
    return jfrf_share(amount.weight, amount.count);
}

static double extra_ns(const struct split *s)
{
    return mean_ns(s->slow) - mean_ns(s->typical);
}

static double extra_ns_at(const struct place *place)
{
    return place->slow_ns - place->typical_ns;
}

static bool has_slow_ones(const struct split *s)
{
    const struct jfrf_endpoint_counts *e = s->endpoint;
    const uint64_t first_ns = JFRF_MOST_WEIGHT - jfrf_endpoint_most(e, JFRF_FIRST_START, 0);
    return s->slow.count >= FEWEST_SLOW && s->typical.count >= FEWEST_TYPICAL &&
           s->slow.count <= s->typical.count / 2 && extra_ns(s) >= least_extra_ns &&
           mean_ns(s->slow) >= least_factor * mean_ns(s->typical) &&
           extra_ns(s) * (double)s->slow.count >= least_cost * (double)e->figures.total_ns &&
           jfrf_endpoint_most(e, JFRF_LAST_START, s->band) > first_ns + warm_up_ns;
}

static bool sets_apart(const struct split *s, const struct place *place)
{
    const bool may_be_unrecorded =
        !jfrf_is_sampled_place(place->table) && place->table != JFRF_PAUSED_AT;
    const double unseen_ns = mean_ns(s->typical) - place->typical_ns,
                 typical_ns = place->typical_ns +
                              (may_be_unrecorded ? JFRF_MIN(unrecorded_wait_ns, unseen_ns) : 0);
    return place->slow_ns / mean_ns(s->slow) * mean_ns(s->typical) >=
           least_share_factor * typical_ns;
}

/* Where each duration is half as common as one a median shorter, as in a healthy queue, the slowest
 * are many times the mean too. These are several times as many as that would give. */
static bool is_out_of_the_ordinary(const struct split *s)
{
    const double medians = (double)jfrf_band_starts_ms[s->band] * 1e6 /
                           (double)JFRF_MAX(s->endpoint->figures.p50_ns, 1U);
    const uint64_t ordinary = s->endpoint->figures.count >> (unsigned)JFRF_MIN(medians, 63);
    return s->slow.count / FEWEST_SLOW > ordinary;
}

static bool explains(const struct split *s, const struct place *place, bool may_be_same)
{
    if (place->slow_count < (jfrf_is_sampled_place(place->table) ? FEWEST_SAMPLES : FEWEST_SLOW))
        return false;
    if (sets_apart(s, place))
        return true;
    /* A wait that no typical request was seen in may still be one that they all have. */
    return may_be_same && is_out_of_the_ordinary(s) &&
           (place->typical_ns == 0 ||
            mean_ns(s->slow) >= least_factor_if_same * mean_ns(s->typical));
}

/* Adds up the counts of the next place, and moves past them. */
static struct place next_place(const struct jfrf_rule_input *c, const struct split *s, size_t *next)
{
    const struct jfrf_count *counts = s->endpoint->items, *first = &counts[*next];
    struct place place = {.table = first->key.table, .height = jfrf_height_in(first->key)};
    jfrf_amount slow = {0}, typical = {0};
    for (; *next < s->endpoint->count && counts[*next].key.table == first->key.table &&
           counts[*next].key.number == first->key.number;
         ++*next)
        jfrf_amount_add(jfrf_band_in(counts[*next].key) >= s->band ? &slow : &typical,
                        counts[*next].amount);
    place.words = place.table >= JFRF_RUNNING_AT ? jfrf_name_of(c, first->key.number) : NULL;
    const uint64_t slow_ns = JFRF_MIN(slow.weight, s->slow.weight);
    place.slow_ns = jfrf_share(slow_ns, s->slow.count);
    place.typical_ns = jfrf_share(JFRF_MIN(typical.weight, s->typical.weight), s->typical.count);
    place.slow_count = slow.count;
    return place;
}

static bool is_better(const struct place *a, const struct place *b, bool by_height)
{
    if (!b->words)
        return true;
    if (tables[a->table].rank != tables[b->table].rank)
        return tables[a->table].rank < tables[b->table].rank;
    if (by_height && a->height != b->height)
        return a->height < b->height;
    return extra_ns_at(a) != extra_ns_at(b) ? extra_ns_at(a) > extra_ns_at(b)
                                            : strcmp(a->words, b->words) < 0;
}

/* The heaviest place; or, given that, the innermost one that is nearly as heavy. */
static struct place find_place(const struct jfrf_rule_input *c, const struct split *s,
                               bool may_be_same, const struct place *heaviest)
{
    const double least_ns =
        heaviest ? least_part_of_best * extra_ns_at(heaviest) : least_explained * extra_ns(s);
    struct place best = {0};
    for (size_t next = 0; next < s->endpoint->count;) {
        const struct place place = next_place(c, s, &next);
        if (place.words && (!heaviest || place.table == heaviest->table) &&
            extra_ns_at(&place) >= least_ns && explains(s, &place, may_be_same) &&
            is_better(&place, &best, heaviest))
            best = place;
    }
    return best;
}

/* A place that only the slow ones reach says more than one at which they merely stay longer. */
static struct place find_cause(const struct jfrf_rule_input *c, const struct split *s)
{
    const struct place heaviest = find_place(c, s, true, NULL);
    if (!heaviest.words)
        return heaviest;
    const struct place apart = find_place(c, s, false, &heaviest);
    return apart.words ? apart : find_place(c, s, true, &heaviest);
}

/* As a shell's word that matches only this endpoint, or else its start. */
static const char *pattern_of(struct jfrf_rule_input *c, const char *endpoint)
{
    enum { LONGEST = 100 };
    struct jfrf_buffer text = {.context = c->context};
    for (; *endpoint && (text.count < LONGEST || (*endpoint & 0xC0) == 0x80); endpoint++) {
        if (strchr("\\^$.[|()*+?{", *endpoint))
            jfrf_put_char(&text, '\\');
        jfrf_put_char(&text,
                      (char)(*endpoint == '\'' || (uint8_t)*endpoint <= ' ' ? '.' : *endpoint));
    }
    const char *pattern =
        jfrf_phrase(c, "'endpoint=^%s%s'", jfrf_buffer_text(&text), *endpoint ? "" : "$");
    jfrf_buffer_release(&text);
    return pattern;
}

/* Time inside an inner request has that one's endpoint, so no filter on the outer one finds it.
 * Nor does a placeholder. */
static const char *advise(struct jfrf_rule_input *c, const struct split *s,
                          const struct place *cause)
{
    if (cause->table == JFRF_PAUSED_AT)
        return "Their own code is not at fault: allocate less, or use a collector with shorter "
               "pauses. See --event jdk.GCPhasePause, and --profile alloc.";
    const char *spans = "";
    JFRF_EACH(list, c->profile->request.span)
        spans = jfrf_phrase(c, "%s --span '%s'", spans, *list);
    const char *filter =
        c->profile->request.redacts ||
                jfrf_endpoint_sum(s->endpoint, JFRF_INNER_REQUESTS, 0, JFRF_BANDS).count
            ? ""
            : jfrf_phrase(c, " --where %s", pattern_of(c, s->endpoint->figures.name));
    return jfrf_phrase(c, "See%s%s%s --slower-than %lldms.", tables[cause->table].option, spans,
                       filter, (long long)jfrf_band_starts_ms[s->band]);
}

static jfrf_view view_of(const struct split *s, const struct place *cause)
{
    if (jfrf_endpoint_sum(s->endpoint, JFRF_INNER_REQUESTS, 0, JFRF_BANDS).count)
        return (jfrf_view){0};
    return (jfrf_view){tables[cause->table].profile, .endpoint = s->endpoint->figures.name};
}

static struct jfrf_words time_words(double ns)
{
    return jfrf_duration((uint64_t)jfrf_clamp(ns));
}

static void raise_note(struct jfrf_rule_input *c, const struct split *s, const struct place *cause)
{
    const jfrf_endpoint *e = &s->endpoint->figures;
    const bool is_sampled = jfrf_is_sampled_place(cause->table);
    const char *about = is_sampled ? "about " : "",
               *others = cause->typical_ns > 0 ? jfrf_phrase(c, "the others spend %s%s", about,
                                                             time_words(cause->typical_ns).text)
                         : is_sampled          ? "no sample finds the others there"
                         : cause->table == JFRF_PAUSED_AT
                             ? "the others meet no pause"
                             : "the others have no recorded wait there";
    const double threshold_ns = (double)jfrf_band_starts_ms[s->band] * 1e6;
    const struct jfrf_rule_finding finding = {
        .subject = e->name,
        .cost = extra_ns(s) * (double)s->slow.count / 1e9 / JFRF_MAX(jfrf_seconds(c), 1),
        .message =
            jfrf_phrase(c,
                        "%s of the %s requests of %s take %s or more: %s on average, against %s "
                        "for the others. On average they spend %s%s %s; %s.",
                        jfrf_grouped(s->slow.count).text, jfrf_grouped(e->count).text, e->name,
                        time_words(threshold_ns).text, time_words(mean_ns(s->slow)).text,
                        time_words(mean_ns(s->typical)).text, about,
                        time_words(cause->slow_ns).text, cause->words, others),
        .advice = advise(c, s, cause),
        .view = view_of(s, cause),
        .cause = cause->table == JFRF_PAUSED_AT ? "gc-pauses" : NULL,
        .figures = JFRF_FIGURES(
            {"requests", (double)e->count}, {"slow_requests", (double)s->slow.count},
            {"threshold_ns", threshold_ns}, {"slow_mean_ns", mean_ns(s->slow)},
            {"typical_mean_ns", mean_ns(s->typical)}, {"slow_cause_ns", cause->slow_ns},
            {"typical_cause_ns", cause->typical_ns}),
    };
    jfrf_raise(c, finding);
}

/* The score grows with the square of the difference, so that ordinary requests which join the slow
 * ones lower it. Of equal splits, the last has the highest threshold. */
static struct place judge(const struct jfrf_rule_input *c, const struct jfrf_endpoint_counts *e,
                          struct split *chosen)
{
    struct place best = {0};
    double best_score = 0;
    for (unsigned band = 1; band < JFRF_BANDS; band++) {
        const struct split s = {e, band, jfrf_endpoint_sum(e, JFRF_DURATIONS, band, JFRF_BANDS),
                                jfrf_endpoint_sum(e, JFRF_DURATIONS, 0, band)};
        const struct place cause = has_slow_ones(&s) ? find_cause(c, &s) : (struct place){0};
        const double score = extra_ns_at(&cause) * extra_ns_at(&cause) * (double)s.slow.count;
        if (cause.words && score >= best_score) {
            best = cause;
            best_score = score;
            *chosen = s;
        }
    }
    return best;
}

/* One cause often slows many endpoints, and is told once. */
static bool apply(struct jfrf_rule_input *c)
{
    struct jfrf_endpoints endpoints = jfrf_endpoints_of(c->context, c->stats, &c->profile->symbols);
    const char *told[MOST_NOTES];
    size_t notes = 0;
    bool is_judged = false;
    JFRF_EACH(endpoint, endpoints.all) {
        is_judged |= endpoint->figures.count >= FEWEST_SLOW + FEWEST_TYPICAL;
        struct split split = {0};
        const struct place cause =
            notes < MOST_NOTES ? judge(c, endpoint, &split) : (struct place){0};
        size_t same = 0;
        while (cause.words && same < notes && !jfrf_equal(told[same], cause.words))
            same++;
        if (cause.words && same == notes) {
            told[notes++] = cause.words;
            raise_note(c, &split, &cause);
        }
    }
    jfrf_endpoints_release(c->context, &endpoints);
    return is_judged;
}

const struct jfrf_rule jfrf_slow_requests_rule = {
    .code = "slow-requests",
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
};
