#include "commands.h"
#include "common.h"
#include "destination.h"
#include "messages.h"

enum exit_status run_method(struct arguments *a)
{
    open_destinations(a->destinations);
    jfrf_profile *profile = read_recordings(a, a->operands + 1, a->operand_count - 1);
    jfrf_inspection *inspection;
    jfrf_error error;
    if (jfrf_inspection_new(profile, a->operands[0], a->abi, &inspection, &error))
        exit_with_error(&error);
    for (struct destination *d = a->destinations; d; d = d->next)
        close_destination(d, jfrf_inspection_write(inspection, &d->output, &error), &error);
    const char *warning;
    for (size_t i = 0; (warning = jfrf_inspection_warning(inspection, i)); i++)
        say("warning: %s", warning);
    bool is_partial = jfrf_inspection_is_partial(inspection);
    jfrf_inspection_free(inspection);
    enum exit_status status = conclude(a, profile, NULL);
    return status == EXIT_WHOLE && is_partial ? EXIT_PARTIAL : status;
}
