#include "protocol.h"

#include "hotspot.h"
#include "paths.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { STEP_MS = 20, STARTING_MS = 2000, OPENING_MS = 20000 };

static pid_t listener_of(int connection)
{
#ifdef __linux__
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0)
        return peer.pid;
#endif
    (void)connection;
    return 0;
}

/* -1, with `errno` set, on failure. Containers that share a /tmp may all have a process 1, so the
 * socket can be another's: that is EADDRINUSE. */
static int connect_to(const struct jvm *jvm)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, ".java_pid%d", (int)jvm->inner_pid);
    struct stat file; /* connect() would follow a link */
    errno = ENOTSOCK;
    if (lstat(address.sun_path, &file) != 0 || !S_ISSOCK(file.st_mode))
        return -1;
    int connection = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connection < 0)
        return -1;
    int failure = connect(connection, (const struct sockaddr *)&address, sizeof address) != 0
                      ? errno
                  : listener_of(connection) != jvm->process.pid ? EADDRINUSE
                                                                : 0;
    if (failure)
        close(connection);
    errno = failure;
    return failure ? -1 : connection;
}

static bool is_listening(const struct jvm *jvm)
{
    int connection = connect_to(jvm);
    return connection >= 0 && close(connection) == 0;
}

static bool enter_tmp(struct jvm *jvm, struct refusal *refusal)
{
    struct process_status status;
    if (!read_status(&jvm->process, &status))
        return refuse(refusal, "has ended");
    jvm->inner_pid = status.inner_pid;
    int tmp = open_path_of(&jvm->process, "/tmp");
    if (tmp < 0 || fchdir(tmp) != 0)
        return refuse(refusal, "has no /tmp that can be opened: %s", strerror(errno));
    close(tmp);
    return true;
}

static enum readiness examine(struct jvm *jvm, bool *needs_signal, struct refusal *refusal)
{
    enum readiness readiness = check_is_hotspot(&jvm->process, refusal);
    if (readiness != READY)
        return readiness;
    if (!enter_tmp(jvm, refusal))
        return NEVER;
    *needs_signal = !is_listening(jvm);
    if (*needs_signal && errno == EADDRINUSE) {
        refuse(refusal, "can't be attached: another process listens on its /tmp/.java_pid%d",
               (int)jvm->inner_pid);
        return NEVER;
    }
    return *needs_signal ? check_takes_signal(&jvm->process, refusal) : READY;
}

static bool wait_for_socket(const struct jvm *jvm, struct refusal *refusal)
{
    struct process_status status;
    for (int ms = 0; !is_listening(jvm); ms += STEP_MS) {
        if (!read_status(&jvm->process, &status))
            return refuse(refusal, "has ended");
        if (ms >= OPENING_MS)
            return refuse(refusal, "did not open its attach socket in %d s; it may be frozen",
                          OPENING_MS / 1000);
        poll(NULL, 0, STEP_MS);
    }
    return true;
}

/* Another tool's will do. It is not opened, for it may be a device. */
static bool make_request_file(const char *name)
{
    struct stat file;
    int fd = open(name, O_WRONLY | O_CREAT | O_EXCL, 0600);
    return fd >= 0 ? close(fd) == 0
                   : errno == EEXIST && lstat(name, &file) == 0 && S_ISREG(file.st_mode) &&
                         (file.st_uid == geteuid() || file.st_uid == 0);
}

/* Its id may be another's by now, and it may have started another program. */
static bool signal_jvm(const struct jvm *jvm, struct refusal *refusal)
{
    if (!handles_quit(&jvm->process))
        return refuse(refusal, "has ended");
    return kill(jvm->process.pid, SIGQUIT) == 0 ||
           refuse(refusal, "can't be signalled: %s", strerror(errno));
}

/* Without this file of its own user's, a JVM answers the signal with a thread dump. */
static bool ask_for_socket(const struct jvm *jvm, struct refusal *refusal)
{
    char request[32];
    snprintf(request, sizeof request, ".attach_pid%d", (int)jvm->inner_pid);
    if (!make_request_file(request))
        return refuse(refusal, "can't be attached: its /tmp/%s: %s", request, strerror(errno));
    bool is_open = signal_jvm(jvm, refusal) && wait_for_socket(jvm, refusal);
    unlink(request);
    return is_open;
}

bool attach_jvm(pid_t pid, struct jvm *jvm, struct refusal *refusal)
{
    if (!open_process(pid, &jvm->process, refusal))
        return false;
    bool needs_signal = false;
    enum readiness readiness;
    for (int ms = 0;
         (readiness = examine(jvm, &needs_signal, refusal)) == NOT_YET && ms < STARTING_MS;
         ms += STEP_MS)
        poll(NULL, 0, STEP_MS);
    if (readiness != READY)
        return false;
    /* The JVM's own user may not be allowed to see this. JDK 11 names its open chunk ".part". */
    jvm->records_to_disk =
        has_open_file(&jvm->process, ".jfr") || has_open_file(&jvm->process, ".part");
    return become_owner_of(&jvm->process, refusal) &&
           (!needs_signal || ask_for_socket(jvm, refusal));
}

bool ask_jvm(const struct jvm *jvm, const char *command, struct text *printed,
             struct refusal *refusal)
{
    static struct text answer;
    const int name_size = (int)strcspn(command, " ");
    int connection = connect_to(jvm);
    if (connection < 0)
        return refuse(refusal, "does not answer on its attach socket: %s", strerror(errno));
    /* The version, the operation and three arguments, each ending in a zero. */
    dprintf(connection, "1%cjcmd%c%s%c%c%c", 0, 0, command, 0, 0, 0);
    free_text(answer);
    answer = read_text(fdopen(connection, "r"));
    struct reply reply;
    if (!parse_reply(answer, &reply))
        return refuse(refusal, "%s %.*s",
                      answer.size ? "gave an answer that is not HotSpot's to"
                                  : "closed the connection without an answer to",
                      name_size, command);
    *printed = reply.text;
    return reply.status == 0 || refuse(refusal, "refused %.*s with status %d: %.*s", name_size,
                                       command, reply.status, (int)printed->size, printed->bytes);
}
