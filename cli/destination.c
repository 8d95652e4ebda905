#include "destination.h"

#include "messages.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Static, so that a signal or an exit can remove the unfinished file. */
static struct {
    const char *name;
    int fd;
    int failure; /* an errno */
    char target[PATH_MAX], unfinished[PATH_MAX + 16];
    volatile sig_atomic_t has_unfinished;
} destination;

static void remove_unfinished(void)
{
    if (destination.has_unfinished)
        unlink(destination.unfinished);
}

static void die_of_signal(int number)
{
    remove_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

static void clean_up_at_any_exit(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    static bool is_arranged;
    if (is_arranged)
        return;
    is_arranged = true;
    atexit(remove_unfinished);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction current;
        if (sigaction(numbers[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            signal(numbers[i], die_of_signal);
    }
}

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

static int open_file(const char *path)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) /* a device or a pipe cannot be replaced */
        return open(path, O_WRONLY | O_CLOEXEC);
    if (!exists || !realpath(path, destination.target)) /* a link stays a link */
        snprintf(destination.target, sizeof destination.target, "%s", path);
    snprintf(destination.unfinished, sizeof destination.unfinished, "%s.tmp-XXXXXX",
             destination.target);
    clean_up_at_any_exit();
    int fd = mkstemp(destination.unfinished);
    destination.has_unfinished = fd >= 0;
    mode_t mask = umask(0);
    umask(mask);
    if (fd >= 0)
        fchmod(fd, exists ? old.st_mode & 0777 : 0666 & ~mask);
    return fd;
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
    destination.fd = path ? open_file(path) : STDOUT_FILENO;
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
    bool is_kept =
        !status && (!destination.has_unfinished || fsync(destination.fd) == 0) &&
        (destination.fd == STDOUT_FILENO || close(destination.fd) == 0) &&
        (!destination.has_unfinished || rename(destination.unfinished, destination.target) == 0);
    if (!is_kept)
        exit_with(EXIT_UNREADABLE, "%s: %s", destination.name,
                  strerror(status ? destination.failure : errno));
    destination.has_unfinished = false;
    return true;
}
