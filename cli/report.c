#include "commands.h"
#include "common.h"
#include "destination.h"

enum exit_status run_report(struct arguments *a)
{
    open_destinations(a->destinations);
    jfrf_profile *profile = read_recordings(a, a->operands, a->operand_count);
    for (struct destination *d = a->destinations; d; d = d->next)
        write_profile(d, profile);
    return conclude(a, profile, NULL);
}
