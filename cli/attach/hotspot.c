#include "hotspot.h"

#include "jvm_options.h"
#include "paths.h"

#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VERDICT(readiness, ...) (refuse(refusal, __VA_ARGS__), (readiness))

struct mappings {
    bool has_jvm, has_openj9;
    char counters[PATH_MAX]; /* the file of hsperfdata; "" if there is none */
};

static bool read_mappings(const struct process *process, struct mappings *mappings)
{
    FILE *maps = open_regular_file(process->folder, "maps");
    if (!maps)
        return false;
    *mappings = (struct mappings){0};
    for (char line[PATH_MAX + 128]; fgets(line, sizeof line, maps);) {
        const char *counters = strstr(line, "/hsperfdata_");
        const char *name = strrchr(line, '/');
        struct process_status status;
        mappings->has_jvm |= strstr(line, "/libjvm.so") != NULL;
        mappings->has_openj9 |= strstr(line, "/libj9vm") != NULL;
        /* A JVM that monitors others maps their counters too. */
        if (counters && read_status(process, &status) &&
            strtol(name + 1, NULL, 10) == status.inner_pid)
            snprintf(mappings->counters, sizeof mappings->counters, "/tmp%.*s",
                     (int)strcspn(counters, "\n"), counters);
    }
    fclose(maps);
    return true;
}

enum readiness check_is_hotspot(const struct process *process, struct refusal *refusal)
{
    struct process_status status;
    struct mappings mappings;
    if (!read_status(process, &status))
        return VERDICT(NEVER, "has ended");
    if (status.leader != process->pid)
        return VERDICT(NEVER, "is a thread; name its process, %d", (int)status.leader);
    if (!read_mappings(process, &mappings))
        return VERDICT(NEVER, "can't be examined: %s. It runs as user %lu and group %lu; run as %s",
                       strerror(errno), (unsigned long)status.user, (unsigned long)status.group,
                       geteuid() ? "those, or as root" : "those, or with CAP_SYS_PTRACE");
    if (mappings.has_openj9)
        return VERDICT(NEVER, "is an OpenJ9 JVM, and only HotSpot can be attached");
    if (!mappings.has_jvm) /* the launcher may be about to load it */
        return VERDICT(strcmp(status.name, "java") == 0 ? NOT_YET : NEVER,
                       "(%s) is not a HotSpot JVM: it has not loaded libjvm.so", status.name);
    if (status.state == 'T' || status.state == 't') /* a tracer may let it go on at once */
        return VERDICT(status.state == 'T' ? NEVER : NOT_YET,
                       "is stopped, and can't answer until it is continued");
    return READY;
}

/* The JVM's own word, which it does not give under -XX:+PerfDisableSharedMem. */
struct counters {
    bool are_known, allows_attach, has_started;
};

static struct counters read_counters(const struct process *process)
{
    struct mappings mappings;
    if (!read_mappings(process, &mappings))
        return (struct counters){0};
    struct text file = read_text(open_file_of(process, mappings.counters));
    const int64_t never = 0;
    const char *abilities = find_counter(file, "sun.rt.jvmCapabilities", 1),
               *start = find_counter(file, "sun.rt.createVmEndTime", sizeof never);
    struct counters counters = {abilities && start, abilities && *abilities == '1',
                                start && memcmp(start, &never, sizeof never) != 0};
    free_text(file);
    return counters;
}

bool handles_quit(const struct process *process)
{
    struct process_status status;
    return has_thread(process, "Signal Dispatcher") && read_status(process, &status) &&
           status.catches_quit;
}

enum readiness check_takes_signal(const struct process *process, struct refusal *refusal)
{
    /* HotSpot starts this thread after it has set up signals and attaching. */
    bool has_service_thread = has_thread(process, "Service Thread");
    struct counters counters = read_counters(process);
    if (!has_service_thread || (counters.are_known && !counters.has_started))
        return VERDICT(NOT_YET, "is a JVM that is still starting; try again later");
    bool is_disabled = !counters.allows_attach;
    if (!counters.are_known && !options_disable_attach(process, &is_disabled, refusal))
        return NEVER;
    if (is_disabled)
        return VERDICT(NEVER, "runs with -XX:+DisableAttachMechanism");
    if (!handles_quit(process)) /* such a JVM opens its socket unasked, as it starts */
        return VERDICT(NOT_YET, "does not handle SIGQUIT, as under -Xrs, and has no attach socket "
                                "in its /tmp");
    return READY;
}
