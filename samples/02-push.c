/* Pushes a stream, packed or not, in whatever pieces it arrives, and prints the report.
 *
 *     cc 02-push.c $(pkg-config --cflags --libs jfrframes) -o push
 *     ./push < orders-jdk21.jfr.zst */
#include <jfrframes.h>

#include <stdio.h>

static jfrf_status push_all(jfrf_reader *reader, FILE *stream, jfrf_error *error)
{
    jfrf_status status = jfrf_reader_begin(reader, "standard input", error);
    char piece[1500];
    size_t size;
    while (status == JFRF_OK && (size = fread(piece, 1, sizeof piece, stream)) > 0)
        status = jfrf_reader_push(reader, piece, size, error);
    return status == JFRF_OK ? jfrf_reader_end(reader, error) : status;
}

int main(void)
{
    /* As a good guest in another program: no threads, and bounded memory. */
    const jfrf_options options = {.size = sizeof options, .jobs = 1, .memory_limit = 256 << 20};
    const jfrf_output output = {
        .size = sizeof output, .write = jfrf_write_to_stream, .user = stdout, .top = 5};

    jfrf_reader *reader = NULL;
    jfrf_profile *profile = NULL;
    jfrf_error error;
    bool has_failed = jfrf_reader_new(&options, &reader, &error) ||
                      push_all(reader, stdin, &error) ||
                      jfrf_reader_finish(reader, &profile, &error) ||
                      jfrf_profile_write(profile, &output, &error);
    if (has_failed)
        fprintf(stderr, "%s\n", error.message);

    const char *warning;
    for (size_t i = 0; (warning = jfrf_profile_warning(profile, i)); i++)
        fprintf(stderr, "warning: %s\n", warning);

    jfrf_profile_free(profile);
    jfrf_reader_free(reader);
    return has_failed;
}
