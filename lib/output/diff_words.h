/* What a diff says, for the text, the JSON and the page alike. */
#ifndef JFRF_OUTPUT_DIFF_WORDS_H
#define JFRF_OUTPUT_DIFF_WORDS_H

#include "analysis/diff/diff.h"
#include "output/text/overloads.h"

enum jfrf_tone { JFRF_NEUTRAL, JFRF_WORSE, JFRF_BETTER };

/* It reads "label: text". The texts may hold control characters. */
struct jfrf_headline {
    const char *kind; /* docs/json.md lists them */
    enum jfrf_tone tone;
    const char *label; /* "Rose", or "" */
    const char *name;  /* of what it is about, or "" */
    const char *text;
    const jfrf_finding *new_warning; /* or NULL */
};

/* The names that a diff's headlines and its table of rows have to tell apart. */
struct jfrf_overloads jfrf_overloads_in_diff(struct jfrf_writer *w, const jfrf_diff *diff);

/* Passes on each headline, causes first; there is at least one. It is valid during the call. */
typedef void jfrf_headline_writer(struct jfrf_writer *w, const jfrf_diff *diff,
                                  const struct jfrf_headline *headline);
void jfrf_write_headlines(struct jfrf_overloads *overloads, const jfrf_diff *diff,
                          jfrf_headline_writer *write);

/* An amount in a second, or "n/a" if it is negative. */
struct jfrf_words jfrf_rate_words(double rate, jfrf_unit unit);

/* One side of a vital sign, likewise. */
struct jfrf_words jfrf_vital_words(const jfrf_diff *diff, size_t vital, bool is_after);

/* The time that a site waited in a second, on one side. */
struct jfrf_words jfrf_wait_words(const jfrf_wait_change *change, bool is_after);

/* What the marks in its tables mean. */
extern const char jfrf_noise_legend[], jfrf_incomparable_legend[];

#endif
