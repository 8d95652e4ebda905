#include "commands.h"
#include "common.h"
#include "destination.h"

enum exit_status run_report(struct arguments *a)
{
    open_destinations(a->destinations);
    jfrf_profile *profile = read_recordings(a, a->operands, a->operand_count);
    jfrf_error error;
    for (struct destination *d = a->destinations; d; d = d->next)
        close_destination(d, jfrf_profile_write(profile, &d->output, &error), &error);
    return conclude(a, profile, NULL);
}
