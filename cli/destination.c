#include "destination.h"

#include "messages.h"
#include "output_file.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static struct {
    const char *name;
    int fd;
    int failure; /* an errno */
    bool is_file;
} destination;

static bool write_all(void *user, const void *bytes, size_t size)
{
    (void)user;
    for (size_t done = 0; done < size;) {
        ssize_t count = write(destination.fd, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR) {
            destination.failure = errno;
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static void suit_terminal(jfrf_output *output)
{
    const char *columns = getenv("COLUMNS"), *no_color = getenv("NO_COLOR"), *term = getenv("TERM");
    struct winsize window = {0};
    bool is_terminal = isatty(destination.fd);
    if (is_terminal)
        ioctl(destination.fd, TIOCGWINSZ, &window);
    output->width = columns && *columns ? (unsigned)strtoul(columns, NULL, 10) : window.ws_col;
    output->color = is_terminal && !(no_color && *no_color) && !(term && strcmp(term, "dumb") == 0);
    if (is_terminal && jfrf_format_describe(output->format)->is_binary)
        exit_with(EXIT_USAGE, "this format is binary; write it to a file with -o");
}

void open_destination(struct arguments *arguments)
{
    const char *path = arguments->output_path;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    destination.name = path ? path : "standard output";
    destination.is_file = path;
    destination.fd = path ? open_output_file(path) : STDOUT_FILENO;
    if (destination.fd < 0)
        exit_with(EXIT_UNREADABLE, "%s: %s", path, strerror(errno));
    arguments->output.write = write_all;
    suit_terminal(&arguments->output);
}

void clear_destination(void)
{
    const char escapes[] = "\033[H\033[2J";
    if (isatty(destination.fd))
        write_all(NULL, escapes, strlen(escapes));
}

bool close_destination(jfrf_status status, const jfrf_error *error)
{
    if (destination.failure == EPIPE)
        return false;
    if (status && !destination.failure)
        exit_with_error(error);
    if (status || (destination.is_file && !keep_output_file(destination.fd)))
        exit_with(EXIT_UNREADABLE, "%s: %s", destination.name,
                  strerror(status ? destination.failure : errno));
    return true;
}
