#include "commands.h"
#include "common.h"
#include "destination.h"

enum exit_status run_info(struct arguments *a)
{
    a->options.detail = JFRF_DETAIL_FACTS;
    open_destinations(a->destinations);
    jfrf_profile *profile = read_recordings(a, a->operands, a->operand_count);
    jfrf_error error;
    for (struct destination *d = a->destinations; d; d = d->next)
        close_destination(d, jfrf_profile_write_info(profile, &d->output, &error), &error);
    return conclude(a, profile, NULL);
}
