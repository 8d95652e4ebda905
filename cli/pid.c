#include "attach/recorder.h"
#include "commands.h"
#include "common.h"
#include "destination.h"
#include "messages.h"
#include "output_file.h"
#include "waiting.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { STEP_MS = 100, USUAL_DURATION_MS = 30000, PATIENCE_MS = 120000 };

#ifdef __linux__
static const bool is_supported = true;
#else
static const bool is_supported = false;
#endif

static struct recorder_news hear(const struct arguments *a, const struct recorder *recorder)
{
    struct recorder_news news = await_recorder(recorder, STEP_MS);
    if (news.kind == REFUSED)
        exit_with(EXIT_UNREADABLE, "process %u %s", a->pid, news.refusal.text);
    return news;
}

/* If we give up, the recorder stays to clear up after the JVM's answer. */
static struct recorder_news await_jvm(const struct arguments *a, const struct recorder *recorder,
                                      const char *task)
{
    for (int64_t start_ms = monotonic_ms(); monotonic_ms() - start_ms < PATIENCE_MS;) {
        show_activity("Waiting for the JVM to %s", task);
        struct recorder_news news = hear(a, recorder);
        if (news.kind != NO_NEWS)
            return news;
    }
    exit_with(
        EXIT_UNREADABLE,
        "process %u did not %s in %d s; it may be stuck in a pause, or busy with another tool",
        a->pid, task, PATIENCE_MS / 1000);
}

/* The first Ctrl-C only ends this wait. */
static struct recorder_news pass_time(const struct arguments *a, const struct recorder *recorder)
{
    catch_interrupts();
    struct recorder_news news = {.kind = NO_NEWS};
    for (int64_t start_ms = monotonic_ms(), ms = 0;
         ms < a->duration_ms && news.kind == NO_NEWS && !is_interrupted;
         ms = monotonic_ms() - start_ms) {
        show_activity("Recording: %" PRId64 " of %.0f s; Ctrl-C ends it early", ms / 1000,
                      (double)a->duration_ms / 1000);
        news = hear(a, recorder);
    }
    release_interrupts();
    return news;
}

/* Returns a descriptor of the recording. */
static int record(const struct arguments *a)
{
    struct recorder recorder;
    if (!start_recorder((pid_t)a->pid, a->duration_ms, &recorder))
        exit_with(EXIT_UNREADABLE, "can't start a process to record with: %s", strerror(errno));
    await_jvm(a, &recorder, "start recording");
    struct recorder_news news = pass_time(a, &recorder);
    if (news.kind == NO_NEWS) {
        hang_up_on_recorder(&recorder);
        news = await_jvm(a, &recorder, "write the recording");
    }
    if (news.has_jvm_ended)
        say("warning: process %u exited while it was recorded", a->pid);
    if (a->options.redact && a->kept_path)
        say("warning: --redact does not apply to %s, which is the recording itself", a->kept_path);
    if (news.has_private_events && a->kept_path)
        say("warning: %s holds the environment or the process list, for another recording of this "
            "JVM asks for them",
            a->kept_path);
    return news.fd;
}

static bool copy(int from, int to)
{
    char bytes[1 << 16];
    ssize_t size;
    for (off_t done = 0; (size = pread(from, bytes, sizeof bytes, done)) > 0; done += size)
        if ((size = write(to, bytes, (size_t)size)) < 0)
            break;
    return size == 0;
}

static void protect_kept_file(const struct arguments *a)
{
    for (const struct destination *d = a->destinations; d && a->kept_path; d = d->next)
        if (d->path && (strcmp(a->kept_path, d->path) == 0 || is_same_file(a->kept_path, d->path)))
            exit_with(EXIT_USAGE, "the output would replace %s, which --keep names", a->kept_path);
}

/* So that no time is spent on a recording that could not be reported on. */
static void check_options(const struct arguments *a)
{
    jfrf_reader *reader;
    jfrf_error error;
    if (!is_supported)
        exit_with(EXIT_USAGE, "--pid works only on Linux; here, record with `jcmd PID JFR.start`");
    if (a->kept_path && strcmp(a->kept_path, "-") == 0)
        exit_with(EXIT_USAGE, "--keep takes the name of a file, not -");
    protect_kept_file(a);
    if (jfrf_reader_new(&a->options, &reader, &error))
        exit_with_error(&error);
    jfrf_reader_free(reader);
}

enum exit_status run_pid(struct arguments *a)
{
    a->duration_ms = a->duration_ms ? a->duration_ms : USUAL_DURATION_MS;
    check_options(a);
    open_destinations(a->destinations);
    static struct output_file kept_file;
    int kept = a->kept_path ? open_output_file(&kept_file, a->kept_path) : -1;
    if (a->kept_path && kept < 0)
        exit_with(EXIT_UNREADABLE, "%s: %s", a->kept_path, strerror(errno));

    int recording = record(a);
    if (a->kept_path && !(copy(recording, kept) && keep_output_file(&kept_file, kept)))
        exit_with(EXIT_UNREADABLE, "%s: %s", a->kept_path, strerror(errno));
    protect_kept_file(a); /* two names of a new file are seen to be one only now */
    char name[32];
    snprintf(name, sizeof name, "process %u", a->pid);
    jfrf_profile *profile = read_open_recording(a, a->kept_path ? a->kept_path : name, recording);
    for (struct destination *d = a->destinations; d; d = d->next)
        write_profile(d, profile);
    return conclude(a, profile, NULL);
}
