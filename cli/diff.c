#include "commands.h"
#include "common.h"
#include "destination.h"
#include "messages.h"

enum exit_status run_diff(struct arguments *a)
{
    open_destinations(a->destinations);
    jfrf_profile *before = read_recordings(a, &a->operands[0], 1);
    a->options.redact_like = a->options.redact ? before : NULL;
    jfrf_profile *after = read_recordings(a, &a->operands[1], 1);
    jfrf_diff *diff;
    jfrf_error error;
    if (jfrf_diff_new(before, after, &diff, &error))
        exit_with_error(&error);
    for (struct destination *d = a->destinations; d; d = d->next)
        close_destination(d, jfrf_diff_write(diff, &d->output, &error), &error);
    jfrf_diff_free(diff);
    return conclude(a, after, before);
}
