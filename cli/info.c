#include "commands.h"
#include "common.h"
#include "destination.h"

enum exit_status run_info(struct arguments *a)
{
    a->options.detail = JFRF_DETAIL_FACTS;
    open_destination(a);
    jfrf_profile *profile = read_recordings(a, a->operands, a->operand_count);
    jfrf_error error;
    close_destination(jfrf_profile_write_info(profile, &a->output, &error), &error);
    return conclude(a, profile, NULL);
}
