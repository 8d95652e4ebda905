/* The shares that every format of the report gives. */
#ifndef JFRF_OUTPUT_SHARES_H
#define JFRF_OUTPUT_SHARES_H

#include "base/quantity.h"
#include "profile/measure.h"

/* By count or by weight, as the measure's rows are ranked. */
static inline double jfrf_ranked_share(const jfrf_measure *measure, jfrf_amount part,
                                       jfrf_amount whole)
{
    return measure->is_ranked_by_count ? jfrf_share(part.count, whole.count)
                                       : jfrf_share(part.weight, whole.weight);
}

static inline double jfrf_table_share(const jfrf_measure *measure, jfrf_table table,
                                      jfrf_amount part)
{
    return jfrf_ranked_share(measure, part, jfrf_measure_whole(measure, table));
}

#endif
