#include "commands.h"
#include "destination.h"
#include "messages.h"

enum exit_status run_info(struct arguments *a)
{
    if (a->output.format > JFRF_FORMAT_JSON)
        exit_with(EXIT_USAGE, "info has no %s output; try text or json",
                  jfrf_format_describe(a->output.format)->name);
    a->options.detail = JFRF_DETAIL_FACTS;
    open_destination(a);
    jfrf_profile *profile = read_recordings(a, a->operands, a->operand_count);
    jfrf_error error;
    close_destination(jfrf_profile_write_info(profile, &a->output, &error), &error);
    return conclude(a, profile, NULL);
}
