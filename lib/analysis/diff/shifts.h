/* Tells a change in a program from a shift. Each run compiles the same code another way, which
 * shifts samples among the library methods under a line of the user's, and between a method and
 * those that are inlined in it. So a move counts only as far as the user's code moved with it. */
#ifndef JFRF_ANALYSIS_DIFF_SHIFTS_H
#define JFRF_ANALYSIS_DIFF_SHIFTS_H

#include "analysis/diff/stacks.h"

/* Set `pair`, both of whose sides have samples, and leave the rest zero. */
struct jfrf_shifts {
    struct jfrf_stack_pair *pair;
    JFRF_TABLE(struct jfrf_own_place) places;
    JFRF_ARRAY(struct jfrf_placed_stack) stacks; /* empty until the first question */
    struct jfrf_buffer site;
};

/* The samples that end in a row or in a type of frame, or that have the row anywhere. */
struct jfrf_shift_subject {
    const jfrf_row *row; /* or NULL */
    jfrf_grouping by;    /* of the row */
    bool is_total;
    const jfrf_frame_type *type;
};

struct jfrf_true_move {
    struct jfrf_move move; /* without the shifts */
    bool is_own;           /* some of its samples are in the user's own code */
    /* The user's line that moved most with it, unless that is part of it; or "". It is valid until
     * the next question. */
    const char *site;
};

/* `move` is that of the subject's share. */
struct jfrf_true_move jfrf_discount_shifts(struct jfrf_shifts *shifts,
                                           struct jfrf_shift_subject subject,
                                           struct jfrf_move move);

/* A method of the user's, with the samples of the library code that it calls. */
struct jfrf_grown_caller {
    uint32_t method;
    const jfrf_amount *amounts; /* by side */
    struct jfrf_move move;      /* without the shifts; 0 if none grew by more than noise */
};

struct jfrf_grown_caller jfrf_most_grown_caller(struct jfrf_shifts *shifts);

void jfrf_shifts_release(struct jfrf_shifts *shifts);

#endif
