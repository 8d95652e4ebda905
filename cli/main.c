#include "destination.h"
#include "messages.h"

#include <string.h>
#include <unistd.h>

static jfrf_profile *read_recordings(struct arguments *a, char **paths, size_t count)
{
    jfrf_reader *reader;
    jfrf_profile *profile = NULL;
    jfrf_error error;
    a->options.on_progress = show_progress;
    jfrf_status status = jfrf_reader_new(&a->options, &reader, &error);
    for (size_t i = 0; i < count && !status; i++)
        status = strcmp(paths[i], "-") == 0
                     ? jfrf_reader_add_fd(reader, "standard input", STDIN_FILENO, &error)
                     : jfrf_reader_add_path(reader, paths[i], &error);
    if (!status)
        status = jfrf_reader_finish(reader, &profile, &error);
    jfrf_reader_free(reader);
    clear_progress();
    if (status)
        exit_with_error(&error);
    return profile;
}

int main(int argc, char **argv)
{
    struct arguments a = parse_arguments(argc, argv);
    open_destination(&a);
    jfrf_profile *profile = read_recordings(&a, a.operands, a.operand_count);
    jfrf_error error;
    close_destination(jfrf_profile_write(profile, &a.output, &error), &error);
    say_warnings(profile);
    bool is_partial = jfrf_profile_summary(profile)->is_partial;
    jfrf_profile_free(profile);
    return is_partial ? EXIT_PARTIAL : EXIT_WHOLE;
}
