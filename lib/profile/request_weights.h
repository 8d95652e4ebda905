#ifndef JFRF_PROFILE_REQUEST_WEIGHTS_H
#define JFRF_PROFILE_REQUEST_WEIGHTS_H

#include "jvm/stats.h"

/* Only a profiler's first chunk tells its periods, so its samples inside requests are weighed when
 * the input ends. */
void jfrf_weigh_request_samples(jfrf_stats *stats);

#endif
