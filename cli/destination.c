#include "destination.h"

#include "messages.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool write_all(void *user, const void *bytes, size_t size)
{
    struct destination *d = user;
    for (size_t done = 0; done < size;) {
        ssize_t count = write(d->fd, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR) {
            d->failure = errno;
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static void suit_terminal(struct destination *d)
{
    jfrf_output *output = &d->output;
    const char *columns = getenv("COLUMNS"), *no_color = getenv("NO_COLOR"), *term = getenv("TERM");
    struct winsize window = {0};
    bool is_terminal = isatty(d->fd);
    if (is_terminal)
        ioctl(d->fd, TIOCGWINSZ, &window);
    output->width = columns && *columns ? (unsigned)strtoul(columns, NULL, 10) : window.ws_col;
    output->color = is_terminal && !(no_color && *no_color) && !(term && strcmp(term, "dumb") == 0);
    if (is_terminal && jfrf_format_describe(output->format)->is_binary)
        exit_with(EXIT_USAGE, "this format is binary; write it to a file with -o");
}

void open_destinations(struct destination *first)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    for (struct destination *d = first; d; d = d->next) {
        d->fd = d->path ? open_output_file(&d->file, d->path) : STDOUT_FILENO;
        if (d->fd < 0)
            exit_with(EXIT_UNREADABLE, "%s: %s", d->path, strerror(errno));
        d->output.write = write_all;
        d->output.user = d;
        suit_terminal(d);
        jfrf_error error;
        if (d->read_with && jfrf_sample_writer_new(d->read_with, &d->output, &d->rows, &error))
            exit_with_error(&error);
    }
}

void clear_destination(struct destination *d)
{
    const char escapes[] = "\033[H\033[2J";
    if (isatty(d->fd))
        write_all(d, escapes, strlen(escapes));
}

void flush_samples(struct destination *d)
{
    jfrf_error error;
    const jfrf_status status = jfrf_sample_writer_flush(d->rows, &error);
    if (status && !close_destination(d, status, &error))
        _Exit(EXIT_WHOLE);
}

bool write_sample(void *destination, const jfrf_sample *sample)
{
    struct destination *d = destination;
    if (!jfrf_sample_writer_add(d->rows, sample))
        flush_samples(d);
    return true;
}

bool write_profile(struct destination *d, const jfrf_profile *profile)
{
    jfrf_error error;
    const jfrf_status status = d->rows ? jfrf_sample_writer_flush(d->rows, &error)
                                       : jfrf_profile_write(profile, &d->output, &error);
    jfrf_sample_writer_free(d->rows);
    d->rows = NULL;
    return close_destination(d, status, &error);
}

bool close_destination(struct destination *d, jfrf_status status, const jfrf_error *error)
{
    if (d->failure == EPIPE)
        return false;
    if (status && !d->failure)
        exit_with_error(error);
    if (status || (d->path && !keep_output_file(&d->file, d->fd)))
        exit_with(EXIT_UNREADABLE, "%s: %s", d->path ? d->path : "standard output",
                  strerror(status ? d->failure : errno));
    return true;
}
