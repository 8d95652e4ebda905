#include "recording.h"

#include "paths.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define FILE_PREFIX ".jfrframes-"
#define FILE_TEMPLATE FILE_PREFIX "XXXXXX"

/* What differs from the JVM's `profile` settings. It ignores events that it does not have. */
static const struct {
    const char *event, *name, *value;
} settings[] = {
    {"InitialEnvironmentVariable", "enabled", "false"},
    {"SystemProcess", "enabled", "false"},
    {"OldObjectSample", "enabled", "true"},
    {"OldObjectSample", "stackTrace", "true"},
    {"OldObjectSample", "cutoff", "0 ns"}, /* looking for roots would pause the JVM */
    {"ThreadDump", "enabled", "true"},
    /* At their usual periods, a short recording has too few readings to show a change. */
    {"ContainerCPUThrottling", "period", "1 s"},
    {"DirectBufferStatistics", "period", "1 s"},
};

static const char *name_of(const struct recording *recording)
{
    return recording->file + 1;
}

static void put_setting(FILE *file, const char *event, const char *name, const char *value)
{
    fprintf(file, "<event name=\"jdk.%s\"><setting name=\"%s\">%s</setting></event>\n", event, name,
            value);
}

static bool write_settings(const char *path, struct other_recordings others, int64_t duration_ms)
{
    /* Another recording's interval would overrule everyChunk, but yields to a shorter one. */
    enum { DUMPS = 6, LEAST_MS = 1000 };
    char dump_period[32] = "everyChunk";
    if (others.dump_threads_at_intervals)
        snprintf(dump_period, sizeof dump_period, "%" PRId64 " ms",
                 duration_ms / DUMPS > LEAST_MS ? duration_ms / DUMPS : LEAST_MS);
    FILE *file = fopen(path, "wx");
    if (!file)
        return false;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<configuration version=\"2.0\">\n", file);
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        put_setting(file, settings[i].event, settings[i].name, settings[i].value);
    put_setting(file, "ThreadDump", "period", dump_period);
    fputs("</configuration>\n", file);
    return fclose(file) == 0;
}

/* If all our processes were killed, the JVM ended the recording and wrote a file that nobody took.
 * A file in use is locked, and one that is yet to be written is empty. */
static void remove_abandoned_files(void)
{
    DIR *tmp = opendir(".");
    for (const struct dirent *entry; tmp && (entry = readdir(tmp));) {
        if (strncmp(entry->d_name, FILE_PREFIX, strlen(FILE_PREFIX)) != 0 ||
            strlen(entry->d_name) != strlen(FILE_TEMPLATE))
            continue;
        struct stat status;
        FILE *file = open_unless_link(entry->d_name);
        if (!file)
            continue;
        if (fstat(fileno(file), &status) == 0 && status.st_uid == geteuid() && status.st_size &&
            flock(fileno(file), LOCK_EX | LOCK_NB) == 0)
            unlink(entry->d_name);
        fclose(file);
    }
    if (tmp)
        closedir(tmp);
}

/* HotSpot aborts if its recorder finds the disk full, and a recording is there twice as it ends. */
static bool choose_size_limit(uint64_t *limit, struct refusal *refusal)
{
    enum { LEAST_FREE_MIB = 32 };
    struct statvfs disk;
    if (statvfs(".", &disk) != 0)
        return refuse(refusal, "can't be recorded: its /tmp: %s", strerror(errno));
    uint64_t room = (uint64_t)disk.f_bavail * disk.f_frsize;
    bool is_unbounded = !disk.f_blocks;
    *limit = is_unbounded ? 0 : room / 4;
    return is_unbounded || room >> 20 >= LEAST_FREE_MIB ||
           refuse(refusal,
                  "has %" PRIu64 " MiB free in its /tmp, and a recording needs %d: a full disk "
                  "would crash it",
                  room >> 20, LEAST_FREE_MIB);
}

static bool ask_to_start(const struct jvm *jvm, const struct recording *recording,
                         int64_t duration_ms, uint64_t size_limit, struct refusal *refusal)
{
    enum { SPARE_SECONDS = 10 };
    char path[64], command[256];
    struct text printed;
    snprintf(path, sizeof path, "%s.jfc", recording->file);
    snprintf(command, sizeof command,
             "JFR.start name=%s settings=profile settings=/tmp/%s filename=/tmp/%s "
             "duration=%" PRId64 "s maxsize=%" PRIu64 " disk=true dumponexit=true",
             name_of(recording), path, recording->file, duration_ms / 1000 + SPARE_SECONDS,
             size_limit);
    bool has_started =
        write_settings(path, recording->others, duration_ms)
            ? ask_jvm(jvm, command, &printed, refusal) &&
                  (text_has(printed, "Started recording") ||
                   refuse(refusal, "did not start a recording: %.*s", (int)printed.size,
                          printed.bytes))
            : refuse(refusal, "can't be recorded: its /tmp/%s: %s", path, strerror(errno));
    unlink(path);
    return has_started;
}

bool start_recording(const struct jvm *jvm, int64_t duration_ms, struct recording *recording,
                     struct refusal *refusal)
{
    struct text printed;
    uint64_t size_limit = 0;
    remove_abandoned_files();
    if (!choose_size_limit(&size_limit, refusal) ||
        !ask_jvm(jvm, "JFR.check verbose=true", &printed, refusal))
        return false;
    *recording = (struct recording){FILE_TEMPLATE, .others = parse_recordings(printed)};
    if (recording->others.are_running && !jvm->records_to_disk)
        return refuse(refusal, "has a recording in memory (disk=false), whose events a second "
                               "recording would take from it. Read that one, through `jcmd PID "
                               "JFR.dump`, or start it with disk=true");
    recording->fd = mkstemp(recording->file);
    if (recording->fd < 0)
        return refuse(refusal, "can't be recorded: its /tmp: %s", strerror(errno));
    flock(recording->fd, LOCK_EX | LOCK_NB);
    if (ask_to_start(jvm, recording, duration_ms, size_limit, refusal))
        return true;
    unlink(recording->file);
    return false;
}

static bool ask_to_stop(const struct jvm *jvm, const struct recording *recording,
                        struct refusal *refusal)
{
    char command[64];
    struct text printed;
    snprintf(command, sizeof command, "JFR.stop name=%s", name_of(recording));
    return ask_jvm(jvm, command, &printed, refusal) &&
           (text_has(printed, "Stopped recording") ||
            refuse(refusal, "did not stop the recording: %.*s", (int)printed.size, printed.bytes));
}

/* A JVM that is exiting answers no more, but is yet to write the file. */
static bool ends_soon(const struct jvm *jvm)
{
    enum { STEP_MS = 20, MOST_MS = 3000 };
    struct process_status status;
    for (int ms = 0; ms < MOST_MS; ms += STEP_MS) {
        if (!read_status(&jvm->process, &status))
            return true;
        poll(NULL, 0, STEP_MS);
    }
    return false;
}

bool stop_recording(const struct jvm *jvm, const struct recording *recording,
                    struct refusal *refusal)
{
    bool is_over = true;
    if (ask_to_stop(jvm, recording, refusal))
        refuse(refusal, "wrote nothing to its /tmp, which may be full");
    else if (ends_soon(jvm))
        refuse(refusal, "was killed or crashed before it wrote the recording");
    else
        is_over = false;
    struct stat file;
    bool is_written = fstat(recording->fd, &file) == 0 && file.st_size > 0;
    /* Otherwise the JVM ends it in its own time, and needs the file to be rid of it. */
    if (is_over || is_written)
        unlink(recording->file);
    return is_written;
}
