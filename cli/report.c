#include "commands.h"
#include "common.h"
#include "destination.h"

enum exit_status run_report(struct arguments *a)
{
    open_destination(a);
    jfrf_profile *profile = read_recordings(a, a->operands, a->operand_count);
    jfrf_error error;
    close_destination(jfrf_profile_write(profile, &a->output, &error), &error);
    return conclude(a, profile, NULL);
}
