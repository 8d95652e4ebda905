/* Whether a share of the samples moved by more than sampling explains. */
#ifndef JFRF_ANALYSIS_DIFF_SHARES_H
#define JFRF_ANALYSIS_DIFF_SHARES_H

#include "base/context.h"

/* Fewer samples than this have no shares to speak of. */
enum { JFRF_HANDFUL = 20 };

/* Between runs of one program, the compiler's choices alone move shares by a few points. */
#define JFRF_LEAST_MOVE 0.05

static inline double jfrf_distance(double a, double b)
{
    return a > b ? a - b : b - a;
}

/* Of the difference between the share `p` of `n` samples and `q` of `m`. Pooling alone would trust
 * a small side as far as the large one. */
static inline double jfrf_variance_of_move(double p, double n, double q, double m)
{
    double pooled = (p * n + q * m) / (n + m);
    return JFRF_MAX(pooled * (1 - pooled) * (1 / n + 1 / m), p * (1 - p) / n + q * (1 - q) / m);
}

#endif
