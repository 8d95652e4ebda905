/* --pid against a mock JVM, which is the test's own process. tests/consumers has real ones. */
#include "support/command.h"
#include "support/files.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(attach, .timeout = 120);

static void expect_refusal(struct outcome outcome, int status, const char *cause)
{
    cr_expect_eq(outcome.status, status, "exit status %d: %s", outcome.status, outcome.err);
    cr_expect(strstr(outcome.err, cause), "'%s' is not in: %s", cause, outcome.err);
    cr_expect_str_empty(outcome.out);
    outcome_free(&outcome);
}

#define NO_PROCESS "99999999" /* above any system's limit */

#ifndef __linux__

Test(attach, other_systems_refuse)
{
    expect_refusal(run_command("--pid", NO_PROCESS), 2, "only on Linux");
}

#else

#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    /* Whole replies. By default, those of a JVM that records. */
    const char *to_check, *to_start, *to_stop;
    bool writes_nothing;

    char pid[16], socket_path[64], request_path[64];
    int listener;
    atomic_int signals, starts, stops;
    char start[1024], stop[1024], file[64], settings_path[64], settings[4096];
} jvm;

static void leave_tmp(void)
{
    unlink(jvm.socket_path);
}

static void copy_argument(char *out, size_t size, const char *command, const char *start)
{
    const char *value = strstr(command, start);
    require(value, "no %s in %s", start, command);
    value = strchr(value, '=') + 1;
    snprintf(out, size, "%.*s", (int)strcspn(value, " "), value);
}

static const char *start_recording(const char *command)
{
    snprintf(jvm.start, sizeof jvm.start, "%s", command);
    copy_argument(jvm.file, sizeof jvm.file, command, "filename=");
    copy_argument(jvm.settings_path, sizeof jvm.settings_path, command, "settings=/");
    struct bytes settings = read_file(jvm.settings_path);
    snprintf(jvm.settings, sizeof jvm.settings, "%s", (char *)settings.data);
    free(settings.data);
    jvm.starts++;
    return jvm.to_start ? jvm.to_start : "0\nStarted recording 1. The result will be written to:\n";
}

static const char *stop_recording(const char *command)
{
    snprintf(jvm.stop, sizeof jvm.stop, "%s", command);
    struct bytes recording = read_file(SAMPLE_PATH("orders.jfr"));
    FILE *file = fopen(jvm.file, "a");
    require(file, "cannot write %s", jvm.file);
    fwrite(recording.data, 1, jvm.writes_nothing ? 0 : recording.size, file);
    fclose(file);
    free(recording.data);
    jvm.stops++;
    return jvm.to_stop ? jvm.to_stop : "0\nStopped recording \"it\".\n";
}

/* A request is the version, the operation and three arguments. False if there is none. */
static bool read_request(int connection, char *request, size_t most)
{
    static const char start[] = "1\0jcmd";
    size_t size = 0;
    for (int zeros = 0; zeros < 5; zeros += !request[size++])
        if (size == most || read(connection, request + size, 1) != 1)
            return false;
    require(memcmp(request, start, sizeof start) == 0, "not a request for jcmd");
    memmove(request, request + sizeof start, size - sizeof start);
    return true;
}

static void *serve(void *unused)
{
    for (int connection; (connection = accept(jvm.listener, NULL, NULL)) >= 0; close(connection)) {
        char command[1024];
        if (!read_request(connection, command, sizeof command))
            continue;
        const char *reply = strncmp(command, "JFR.start ", 10) == 0 ? start_recording(command)
                            : strncmp(command, "JFR.stop ", 9) == 0 ? stop_recording(command)
                            : jvm.to_check                          ? jvm.to_check
                                           : "0\nNo available recordings.\n";
        for (; *reply; reply++) /* in the smallest pieces */
            send(connection, reply, 1, MSG_NOSIGNAL);
    }
    return unused;
}

static void start_thread(const char *name, void *(*run)(void *))
{
    pthread_t thread;
    require(pthread_create(&thread, NULL, run, NULL) == 0, "no thread");
    pthread_setname_np(thread, name);
    pthread_detach(thread);
}

static void bind_socket(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", jvm.socket_path);
    unlink(jvm.socket_path);
    jvm.listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require(bind(jvm.listener, (struct sockaddr *)&address, sizeof address) == 0, "cannot bind");
}

static void open_socket(void)
{
    bind_socket();
    listen(jvm.listener, 5);
    start_thread("Attach Listener", serve);
}

static void count_signal(int number)
{
    (void)number;
    jvm.signals++;
}

static void *rest(void *unused)
{
    while (pause())
        ;
    return unused;
}

static void *dispatch(void *unused)
{
    while (!jvm.signals)
        poll(NULL, 0, 5);
    if (access(jvm.request_path, F_OK) == 0)
        open_socket();
    return rest(unused);
}

static void load_library(const char *name)
{
    int fd = open(scratch_file(name, (struct bytes){0}), O_RDONLY);
    require(mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, 0) != MAP_FAILED, "cannot map %s", name);
    close(fd);
}

enum { LIBRARY = 1, SERVICE_THREAD = 2, DISPATCHER = 4, HANDLER = 8, WHOLE = 15 };

static void become_jvm(unsigned parts)
{
    snprintf(jvm.pid, sizeof jvm.pid, "%d", (int)getpid());
    snprintf(jvm.socket_path, sizeof jvm.socket_path, "/tmp/.java_pid%s", jvm.pid);
    snprintf(jvm.request_path, sizeof jvm.request_path, "/tmp/.attach_pid%s", jvm.pid);
    atexit(leave_tmp);
    if (parts & LIBRARY)
        load_library("libjvm.so");
    if (parts & SERVICE_THREAD)
        start_thread("Service Thread", rest);
    if (parts & DISPATCHER)
        start_thread("Signal Dispatch", dispatch);
    sigaction(SIGQUIT,
              &(struct sigaction){.sa_handler = parts & HANDLER ? count_signal : SIG_DFL,
                                  .sa_flags = SA_RESTART},
              NULL);
}

#define record(...) run_command("--pid", jvm.pid, "--duration", "10ms", __VA_ARGS__)

static void expect_report(void)
{
    struct outcome outcome = record("--json");
    cr_expect_eq(outcome.status, 0, "%s", outcome.err);
    cr_expect_str_empty(outcome.err);
    outcome_free(&outcome);
}

static void expect_no_files(void)
{
    const char *paths[] = {jvm.file, jvm.settings_path, jvm.request_path};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        cr_expect(access(paths[i], F_OK) != 0, "%s is left", paths[i]);
}

static void expect_setting(const char *event, const char *name, const char *value)
{
    char element[256];
    snprintf(element, sizeof element, "\"jdk.%s\"><setting name=\"%s\">%s<", event, name, value);
    cr_expect(strstr(jvm.settings, element), "no %s in %s", element, jvm.settings);
}

Test(attach, signals_once_records_and_keeps_the_bytes)
{
    become_jvm(WHOLE);
    const char *kept = scratch_path("kept.jfr");
    struct outcome live = record("--keep", kept, "--json"), later = run_command("--json", kept);
    cr_assert_eq(live.status, 0, "%s", live.err);
    cr_expect_str_eq(live.out, later.out);
    struct bytes written = read_file(SAMPLE_PATH("orders.jfr")), copy = read_file(kept);
    cr_expect(copy.size == written.size && memcmp(copy.data, written.data, copy.size) == 0);
    expect_no_files();

    char started[64], stopped[64];
    copy_argument(started, sizeof started, jvm.start, " name=");
    copy_argument(stopped, sizeof stopped, jvm.stop, " name=");
    cr_expect_str_eq(stopped, started);
    cr_expect(strstr(jvm.start, " duration=10s"), "no end of its own: %s", jvm.start);
    expect_setting("ThreadDump", "period", "everyChunk");
    expect_setting("OldObjectSample", "stackTrace", "true");
    expect_setting("InitialEnvironmentVariable", "enabled", "false");
    expect_setting("SystemProcess", "enabled", "false");

    expect_report();
    cr_expect_eq(jvm.signals, 1);
    free(written.data);
    free(copy.data);
    outcome_free(&live);
    outcome_free(&later);
}

Test(attach, one_recording_serves_every_output_and_condition)
{
    become_jvm(WHOLE);
    const char *markdown = scratch_path("a.md"), *page = scratch_path("a.html");
    expect_refusal(record("-o", markdown, "-o", page, "--fail-on", "total:.>1", "--redact",
                          "--keep", scratch_path("kept.jfr")),
                   4, "--redact does not apply to");
    cr_expect(access(markdown, F_OK) == 0 && access(page, F_OK) == 0);
    cr_expect_eq(jvm.starts, 1);
}

Test(attach, a_socket_that_a_dead_jvm_left_is_no_obstacle)
{
    become_jvm(WHOLE);
    bind_socket();
    close(jvm.listener);
    expect_report();
}

static void expect_no_signal(const char *cause)
{
    expect_refusal(record("--json"), 1, cause);
    cr_expect_eq(jvm.signals, 0);
    expect_no_files();
}

Test(attach, no_signal_without_the_library)
{
    become_jvm(WHOLE & ~LIBRARY);
    expect_no_signal("is not a HotSpot JVM");
}

Test(attach, no_signal_before_the_threads_run)
{
    become_jvm(WHOLE & ~SERVICE_THREAD);
    expect_no_signal("still starting");
}

Test(attach, no_signal_if_the_handler_is_not_the_jvms)
{
    become_jvm(WHOLE & ~DISPATCHER);
    expect_no_signal("-Xrs");
}

Test(attach, no_signal_without_a_handler)
{
    become_jvm(WHOLE & ~HANDLER);
    expect_no_signal("does not handle SIGQUIT");
}

Test(attach, no_signal_to_openj9)
{
    become_jvm(WHOLE);
    load_library("libj9vm29.so");
    expect_no_signal("OpenJ9");
}

Test(attach, no_signal_to_a_thread)
{
    become_jvm(WHOLE);
    glob_t threads;
    cr_assert_eq(glob("/proc/self/task/*", 0, NULL, &threads), 0);
    const char *first = strrchr(threads.gl_pathv[0], '/') + 1;
    snprintf(jvm.pid, sizeof jvm.pid, "%s",
             strcmp(first, jvm.pid) != 0 ? first : strrchr(threads.gl_pathv[1], '/') + 1);
    globfree(&threads);
    expect_no_signal("is a thread");
}

/* /proc shows the memory that held the first environment, and not what setenv() adds. */
Test(attach, no_signal_if_the_options_forbid_attaching)
{
    static const char option[] = "_JAVA_OPTIONS=-XX:+DisableAttachMechanism";
    char *first = environ[0];
    size_t room = 0;
    for (char **variable = environ; *variable == first + room; variable++) {
        room += strlen(*variable) + 1;
        *variable = strdup(*variable);
    }
    if (room < sizeof option)
        cr_skip_test("the environment is too small");
    memcpy(first, option, sizeof option);
    become_jvm(WHOLE);
    expect_no_signal("runs with -XX:+DisableAttachMechanism");
}

Test(attach, a_file_that_was_abandoned_goes_and_one_that_is_awaited_stays)
{
    char awaited[] = "/tmp/.jfrframes-XXXXXX", abandoned[] = "/tmp/.jfrframes-XXXXXX";
    cr_assert_eq(close(mkstemp(awaited)), 0);
    const int fd = mkstemp(abandoned);
    cr_assert(write(fd, "FLR", 3) == 3 && close(fd) == 0);
    become_jvm(WHOLE);
    expect_report();
    cr_expect_eq(unlink(awaited), 0);
    cr_expect_neq(unlink(abandoned), 0);
}

Test(attach, another_process_on_the_socket_is_told_nothing)
{
    become_jvm(WHOLE);
    bind_socket();
    pid_t other = fork();
    if (other == 0)
        _exit(listen(jvm.listener, 5));
    waitpid(other, NULL, 0);
    start_thread("Other", serve);
    expect_no_signal("another process listens");
    cr_expect_eq(jvm.starts, 0);
}

Test(attach, a_link_in_place_of_the_socket_is_not_followed)
{
    become_jvm(WHOLE & ~HANDLER);
    char elsewhere[80];
    snprintf(elsewhere, sizeof elsewhere, "%s.moved", jvm.socket_path);
    open_socket();
    cr_assert(rename(jvm.socket_path, elsewhere) == 0 && symlink(elsewhere, jvm.socket_path) == 0);
    expect_no_signal("has no attach socket");
    unlink(elsewhere);
}

Test(attach, only_a_plain_file_serves_as_the_request)
{
    become_jvm(WHOLE);
    const char *victim = scratch_path("victim");
    cr_assert_eq(symlink(victim, jvm.request_path), 0);
    expect_refusal(record("--json"), 1, "File exists");
    cr_expect(access(victim, F_OK) != 0);
    cr_assert(unlink(jvm.request_path) == 0 && mkfifo(jvm.request_path, 0600) == 0);
    expect_refusal(record("--json"), 1, "File exists");
    cr_expect_eq(jvm.signals, 0);
    cr_assert(unlink(jvm.request_path) == 0 && close(creat(jvm.request_path, 0600)) == 0);
    expect_report();
    expect_no_files();
}

Test(attach, a_failed_start_names_its_cause_as_plain_text)
{
    static const char *const cases[][2] = {
        {"", "closed the connection without an answer to JFR.start"},
        {"0", "not HotSpot's"},
        {"\n", "not HotSpot's"},
        {"HTTP/1.1 400 Bad Request\n", "not HotSpot's"},
        {"99999999999\nStarted recording", "not HotSpot's"},
        {"101\n", "refused JFR.start with status 101"},
        {"-1\nUnknown diagnostic command\n", "status -1: Unknown diagnostic command\n"},
        {"0\nModule jdk.jfr not found.\nIt can not be enabled.\n", "not found. It can not be"},
        {"0\n\033[2J\x9b%s\r.", "did not start a recording: ?[2J?%s?.\n"},
    };
    become_jvm(WHOLE);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        jvm.to_start = cases[i][0];
        expect_refusal(record("--keep", scratch_path("kept.jfr")), 1, cases[i][1]);
        expect_no_files();
    }
    cr_expect(access(scratch_path("kept.jfr"), F_OK) != 0);
}

Test(attach, an_empty_file_is_no_recording)
{
    become_jvm(WHOLE);
    jvm.writes_nothing = true;
    expect_refusal(record("--json"), 1, "wrote nothing");
    expect_no_files();
}

Test(attach, a_recording_that_ended_by_itself_is_read)
{
    become_jvm(WHOLE);
    jvm.to_stop = "0\nCould not find it.\n";
    expect_report();
    expect_no_files();
}

Test(attach, a_recording_that_goes_on_keeps_its_file)
{
    become_jvm(WHOLE);
    jvm.to_stop = "-1\njava.lang.OutOfMemoryError\n";
    jvm.writes_nothing = true;
    expect_refusal(record("--json"), 1, "refused JFR.stop with status -1: java.lang.OutOfMemory");
    cr_expect_eq(unlink(jvm.file), 0);
}

#define LISTING(state, enabled, period)                                                            \
    "0\nRecording 1: name=app maxsize=250.0MB (" state ")\n\n"                                     \
    " System Process (jdk.SystemProcess)\n   [enabled=" enabled ",period=endChunk]\n"              \
    " Thread Dump (jdk.ThreadDump)\n   [period=" period ",enabled=true]\n"

Test(attach, allows_for_the_settings_of_other_recordings)
{
    static const struct {
        const char *listing, *dump_period;
        bool warns;
    } cases[] = {
        {LISTING("running", "true", "60 s"), "1000 ms", true},
        {LISTING("running", "false", "endChunk"), "everyChunk", false},
        {LISTING("stopped", "true", "60 s"), "everyChunk", false},
    };
    become_jvm(WHOLE);
    int chunk = open(scratch_file("chunk.jfr", (struct bytes){0}), O_WRONLY);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        jvm.to_check = cases[i].listing;
        struct outcome outcome = record("--keep", scratch_path("kept.jfr"));
        cr_expect_eq(outcome.status, 0, "%s", outcome.err);
        cr_expect_eq(strstr(outcome.err, "holds the environment") != NULL, cases[i].warns);
        expect_setting("ThreadDump", "period", cases[i].dump_period);
        outcome_free(&outcome);
    }
    close(chunk);
    jvm.to_check = cases[0].listing;
    expect_refusal(record("--json"), 1, "recording in memory");
    cr_expect_eq(jvm.starts, 3);
}

Test(attach, mistakes_are_refused_before_the_jvm_is_touched)
{
    become_jvm(WHOLE);
    const char *nowhere = scratch_path("no/file.txt"), *file = scratch_path("file.txt");
    expect_refusal(record("--keep", nowhere), 1, "No such file");
    expect_refusal(record("-o", nowhere), 1, "No such file");
    expect_refusal(record("-o", file, "--keep", file), 2, "would replace");
    expect_refusal(record("--keep", "-"), 2, "name of a file");
    expect_refusal(record("--thread", "("), 2, "(");
    expect_refusal(record("app.jfr"), 2, "usage");
    expect_refusal(run_command("--pid", "0"), 2, "id of a process");
    expect_refusal(run_command("--pid", NO_PROCESS), 1, "does not exist");
    cr_expect_eq(jvm.signals, 0);
}

#endif
