/* Prints in what mode a JVM spent its time, and its hottest methods.
 *
 *     cc 01-summary.c $(pkg-config --cflags --libs jfrframes) -o summary
 *     ./summary orders.jfr */
#include <jfrframes.h>

#include <stdio.h>

static double percent(jfrf_amount part, jfrf_amount whole)
{
    return whole.weight ? 100.0 * (double)part.weight / (double)whole.weight : 0;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s RECORDING\n", argv[0]);
        return 2;
    }

    jfrf_profile *profile;
    jfrf_error error;
    if (jfrf_read_path(argv[1], NULL, &profile, &error) != JFRF_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    const jfrf_amount whole = jfrf_profile_summary(profile)->recording->samples;
    const jfrf_type_share *share;
    for (size_t i = 0; (share = jfrf_profile_frame_type(profile, i)); i++)
        if (share->self.count)
            printf("%5.1f%% %s\n", percent(share->self, whole), jfrf_frame_type_name(share->type));

    /* Names are as the recording has them: escape those of a file that you do not trust. */
    const jfrf_row *row;
    for (size_t i = 0; i < 5 && (row = jfrf_profile_row(profile, JFRF_TABLE_METHODS, i)); i++)
        printf("%5.1f%% %s.%s\n", percent(row->self, whole), row->class_name, row->name);

    const char *warning;
    for (size_t i = 0; (warning = jfrf_profile_warning(profile, i)); i++)
        fprintf(stderr, "warning: %s\n", warning);

    jfrf_profile_free(profile);
    return 0;
}
