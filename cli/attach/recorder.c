#include "recorder.h"

#include "recording.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Room for one descriptor to go with a message. */
union enclosure {
    struct cmsghdr header;
    char bytes[64];
};

static void send_news(int socket, struct recorder_news *news)
{
    union enclosure enclosure = {.bytes = {0}};
    struct msghdr message = {.msg_iov = &(struct iovec){news, sizeof *news}, .msg_iovlen = 1};
    if (news->kind == RECORDED) {
        enclosure.header.cmsg_len = CMSG_LEN(sizeof news->fd);
        enclosure.header.cmsg_level = SOL_SOCKET;
        enclosure.header.cmsg_type = SCM_RIGHTS;
        memcpy(enclosure.bytes + CMSG_LEN(0), &news->fd, sizeof news->fd);
        message.msg_control = &enclosure;
        message.msg_controllen = CMSG_SPACE(sizeof news->fd);
    }
    sendmsg(socket, &message, 0);
}

static bool receive_news(int socket, struct recorder_news *news)
{
    union enclosure enclosure = {.bytes = {0}};
    struct msghdr message = {.msg_iov = &(struct iovec){news, sizeof *news},
                             .msg_iovlen = 1,
                             .msg_control = &enclosure,
                             .msg_controllen = sizeof enclosure};
    if (recvmsg(socket, &message, 0) != (ssize_t)sizeof *news)
        return false;
    memcpy(&news->fd, enclosure.bytes + CMSG_LEN(0), sizeof news->fd);
    return news->kind != RECORDED || enclosure.header.cmsg_type == SCM_RIGHTS;
}

/* Also true once the other side has hung up. */
static bool is_readable(int socket, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, timeout_ms) > 0;
}

/* What ends the parent must not end the recorder, and no pipeline should wait for it. */
static void detach(int socket)
{
    static const int ignored[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < sizeof ignored / sizeof *ignored; i++)
        signal(ignored[i], SIG_IGN);
    setsid();
    umask(0077);
    int nothing = open("/dev/null", O_RDWR);
    for (int fd = STDIN_FILENO; nothing >= 0 && fd <= STDERR_FILENO; fd++)
        if (fd != socket)
            dup2(nothing, fd);
}

static void record(pid_t pid, int64_t duration_ms, int socket)
{
    enum { STEP_MS = 100 };
    struct recorder_news news = {.kind = REFUSED};
    struct jvm jvm;
    struct recording recording;
    struct process_status status;
    if (attach_jvm(pid, &jvm, &news.refusal) && !is_readable(socket, 0) &&
        start_recording(&jvm, duration_ms, &recording, &news.refusal)) {
        send_news(socket, &(struct recorder_news){.kind = STARTED});
        while (!news.has_jvm_ended && !is_readable(socket, STEP_MS))
            news.has_jvm_ended = !read_status(&jvm.process, &status);
        news.kind = stop_recording(&jvm, &recording, &news.refusal) ? RECORDED : REFUSED;
        news.fd = recording.fd;
        news.has_private_events = recording.others.have_private_events;
    }
    send_news(socket, &news);
}

bool start_recorder(pid_t jvm, int64_t duration_ms, struct recorder *recorder)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, sockets) != 0)
        return false;
    *recorder = (struct recorder){fork(), sockets[0]};
    if (recorder->pid == 0) {
        close(sockets[0]);
        detach(sockets[1]);
        record(jvm, duration_ms, sockets[1]);
        _exit(0);
    }
    return recorder->pid > 0 && close(sockets[1]) == 0;
}

struct recorder_news await_recorder(const struct recorder *recorder, int timeout_ms)
{
    struct recorder_news news = {.kind = NO_NEWS};
    if (is_readable(recorder->socket, timeout_ms) && !receive_news(recorder->socket, &news)) {
        news.kind = REFUSED;
        refuse(&news.refusal, "was not recorded: our own process %d was killed",
               (int)recorder->pid);
    }
    if (news.kind == RECORDED || news.kind == REFUSED) {
        close(recorder->socket);
        waitpid(recorder->pid, NULL, 0);
    }
    return news;
}

void hang_up_on_recorder(const struct recorder *recorder)
{
    shutdown(recorder->socket, SHUT_WR);
}
