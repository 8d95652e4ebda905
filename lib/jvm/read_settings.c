/* Who wrote a chunk, on what, and with which settings and flags. */
#include "base/quantity.h"
#include "base/unicode.h"
#include "jvm/collector.h"

static void read_recording(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    const char *name = jfrf_text_of(job, event, "name");
    if (jfrf_starts_with(name, "async-profiler") || jfrf_starts_with(name, "java-profiler")) {
        job->is_profiler = true;
        jfrf_note_name(job, JFRF_FACT_PROFILER_NAME, jfrf_span_of(name));
    }
}

static void read_jvm_setting(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    uint64_t id = (uint64_t)jfrf_integer_of(job, event, "id");
    uint32_t index = JFRF_FIND(job->chunk.context, job->chunk.types.table, &id);
    const char *type = index == JFRF_NONE ? "" : job->chunk.types.table.items[index].name;
    bool is_cpu = jfrf_equal(type, "jdk.ExecutionSample");
    if ((is_cpu || jfrf_equal(type, "jdk.GarbageCollection")) &&
        jfrf_equal(jfrf_text_of(job, event, "name"), "enabled"))
        jfrf_note(job, is_cpu ? JFRF_FACT_RECORDS_CPU : JFRF_FACT_RECORDS_GC,
                  jfrf_equal(jfrf_text_of(job, event, "value"), "true"));
    int64_t period;
    if ((is_cpu || jfrf_equal(type, "jdk.NativeMethodSample")) &&
        jfrf_equal(jfrf_text_of(job, event, "name"), "period") &&
        jfrf_parse_duration(jfrf_text_of(job, event, "value"), 1, &period) && period)
        jfrf_note(job, is_cpu ? JFRF_FACT_JVM_CPU_PERIOD : JFRF_FACT_JVM_NATIVE_PERIOD, period);
}

static bool is_one_of(const char *text, const char *const *words)
{
    while (*words && !jfrf_equal(text, *words))
        words++;
    return *words;
}

/* A profiler's settings come in any order, and only make sense together. */
struct profiler_settings {
    bool are_present, hides_kernel, sees_tiers;
    enum jfrf_profiler_event event;
    int64_t interval, wall, depth;
};

static void read_profiler_setting(struct jfrf_chunk_job *job, struct jfrf_value event,
                                  struct profiler_settings *s)
{
    static const char *const cpu_events[] = {"cpu",        "itimer", "ctimer", "cpu-clock",
                                             "task-clock", "",       NULL};
    static const char *const timers[] = {"itimer", "ctimer", "wall", NULL};
    const char *name = jfrf_name_at(job->symbols, jfrf_symbol_of(job, event, "name", JFRF_AS_NAME));
    const char *value = jfrf_text_of(job, event, "value");
    int64_t number = -1;
    jfrf_parse_duration(value, 1, &number);
    if (jfrf_equal(name, "event")) {
        s->are_present = true;
        s->event = jfrf_equal(value, "wall")      ? JFRF_SAMPLES_WALL
                   : is_one_of(value, cpu_events) ? JFRF_SAMPLES_CPU
                                                  : JFRF_SAMPLES_COUNTER;
    } else if (jfrf_equal(name, "interval") || jfrf_equal(name, "wall")) {
        s->are_present = true;
        *(*name == 'w' ? &s->wall : &s->interval) = number;
    } else if (jfrf_equal(name, "jstackdepth")) {
        s->depth = number;
    } else if (jfrf_equal(name, "cstack")) {
        s->sees_tiers = jfrf_starts_with(value, "vm");
    }
    /* Only perf_events, with the kernel's symbols, walks the kernel's stack. */
    s->hides_kernel |=
        ((jfrf_equal(name, "event") || jfrf_equal(name, "engine")) && is_one_of(value, timers)) ||
        (jfrf_equal(name, "kernelSymbols") && jfrf_equal(value, "false")) ||
        (jfrf_equal(name, "alluser") && jfrf_equal(value, "true")) ||
        (jfrf_equal(name, "ring") && jfrf_equal(value, "user"));
}

/* They are in a run's first chunk only, and replace all those of an earlier run. */
static void read_profiler_settings(struct jfrf_chunk_job *job)
{
    struct profiler_settings s = {.wall = -1};
    const struct jfrf_type *type = jfrf_type_named(&job->chunk.types, "jdk.ActiveSetting");
    JFRF_EACH(offset, jfrf_contents_of(&job->chunk, type)->events)
        read_profiler_setting(job, jfrf_event_value(&job->chunk, type, *offset), &s);
    if (!s.are_present)
        return;
    if (s.event == JFRF_SAMPLES_CPU && s.wall >= 0)
        s.event = JFRF_SAMPLES_CPU_AND_WALL;
    jfrf_note(job, JFRF_FACT_PROFILER_EVENT, s.event);
    jfrf_note(job, JFRF_FACT_PROFILER_INTERVAL, s.interval);
    jfrf_note(job, JFRF_FACT_PROFILER_WALL_INTERVAL,
              s.event == JFRF_SAMPLES_WALL && s.wall <= 0 ? s.interval : s.wall);
    jfrf_note(job, JFRF_FACT_PROFILER_DEPTH, s.depth);
    jfrf_note(job, JFRF_FACT_PROFILER_SEES_TIERS, s.sees_tiers);
    jfrf_note(job, JFRF_FACT_PROFILER_SEES_KERNEL, !s.hides_kernel);
}

static void read_datadog_settings(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    jfrf_note(job, JFRF_FACT_DATADOG_CPU_PERIOD, jfrf_ns_of(job, event, "cpuInterval"));
    jfrf_note(job, JFRF_FACT_DATADOG_WALL_PERIOD, jfrf_ns_of(job, event, "wallInterval"));
}

static const struct {
    const char *name;
    enum jfrf_fact fact;
} flags[] = {
    {"UseCompiler", JFRF_FACT_USE_COMPILER},
    {"TieredCompilation", JFRF_FACT_TIERED_COMPILATION},
    {"TieredStopAtLevel", JFRF_FACT_TOP_TIER},
    {"DontCompileHugeMethods", JFRF_FACT_SKIPS_HUGE_METHODS},
    {"ReservedCodeCacheSize", JFRF_FACT_CODE_CACHE_SIZE},
};

static void read_flag(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    const char *name = jfrf_text_of(job, event, "name");
    for (size_t i = 0; i < JFRF_COUNT(flags); i++)
        if (*name == *flags[i].name && jfrf_equal(name, flags[i].name))
            jfrf_note(job, flags[i].fact, jfrf_integer_of(job, event, "value"));
}

/* Profilers write no flag events. Only the flags above are kept, for arguments can hold secrets. */
static void read_argument(struct jfrf_chunk_job *job, const char *argument, size_t size)
{
    if (size == strlen("-Xint") && jfrf_starts_with(argument, "-Xint"))
        jfrf_note(job, JFRF_FACT_USE_COMPILER, false);
    if (jfrf_starts_with(argument, "-Xmixed") || jfrf_starts_with(argument, "-Xcomp"))
        jfrf_note(job, JFRF_FACT_USE_COMPILER, true);
    if (!jfrf_starts_with(argument, "-XX:"))
        return;
    const char *name = argument + strlen("-XX:"), *end = argument + size;
    char sign = *name;
    name += sign == '+' || sign == '-';
    for (size_t i = 0; i < JFRF_COUNT(flags); i++) {
        if (!jfrf_starts_with(name, flags[i].name))
            continue;
        const char *rest = name + strlen(flags[i].name), *units = "KMG";
        double value;
        if (rest == end) {
            jfrf_note(job, flags[i].fact, sign == '+');
        } else if (*rest++ == '=' && jfrf_parse_number(&rest, &value)) {
            const char *unit = rest < end ? strchr(units, jfrf_ascii_upper(*rest)) : NULL;
            jfrf_note(job, flags[i].fact,
                      jfrf_clamp(value * (unit ? 1 << 10 * (unit - units + 1) : 1)));
        }
    }
}

static struct jfrf_span first_word(const char *text)
{
    return (struct jfrf_span){text, strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_")};
}

/* "OpenJDK 64-Bit Server VM (25.0.1+8) for linux-amd64 JRE (25.0.1+8), built on..." */
static void read_platform(struct jfrf_chunk_job *job, const char *version)
{
    const char *os = strstr(version, ") for "), *dash = os ? strchr(os, '-') : NULL;
    if (!dash)
        return;
    jfrf_note_name(job, JFRF_FACT_OS_NAME, first_word(os + strlen(") for ")));
    jfrf_note_name(job, JFRF_FACT_ARCHITECTURE, first_word(dash + 1));
}

static void read_jvm_information(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    const char *name =
        jfrf_name_at(job->symbols, jfrf_symbol_of(job, event, "jvmName", JFRF_AS_NAME));
    const char *version = jfrf_text_of(job, event, "jvmVersion");
    read_platform(job, version);
    const char *release = strstr(version, "JRE (");
    release = release ? release + strlen("JRE (") : version;
    struct jfrf_buffer words = {.context = job->chunk.context};
    jfrf_putf(&words, "%s%s", name, *name && *release ? " " : "");
    jfrf_put(&words, release, strcspn(release, ")-\n"));
    if (words.count)
        jfrf_note_name(job, JFRF_FACT_JVM_NAME, jfrf_buffer_span(&words));
    jfrf_buffer_release(&words);

    int64_t start_ms = jfrf_integer_of(job, event, "jvmStartTime"),
            pid = jfrf_integer_of(job, event, "pid");
    if (start_ms > 0)
        jfrf_note(job, JFRF_FACT_JVM_START_MS, start_ms);
    if (pid > 0)
        jfrf_note(job, JFRF_FACT_PID, pid);
    for (const char *argument = jfrf_text_of(job, event, "jvmArguments"); *argument;) {
        size_t size = strcspn(argument, " ");
        read_argument(job, argument, size);
        argument += size + (argument[size] == ' ');
    }
}

/* A profiler's jvmVersion is only a number, but it describes the system as uname does. */
static void read_os(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    static const char *const systems[][2] = {
        {"Linux", "linux"}, {"Darwin", "bsd"}, {"Windows", "windows"}};
    static const char *const machines[][2] = {
        {"x86_64", "amd64"}, {"aarch64", "aarch64"}, {"arm64", "aarch64"}};
    const char *text = jfrf_text_of(job, event, "osVersion");
    for (size_t i = 0; i < JFRF_COUNT(systems); i++) {
        if (strstr(text, systems[i][0]))
            jfrf_note_name(job, JFRF_FACT_OS_NAME, jfrf_span_of(systems[i][1]));
        if (strstr(text, machines[i][0]))
            jfrf_note_name(job, JFRF_FACT_ARCHITECTURE, jfrf_span_of(machines[i][1]));
    }
}

static void read_processors(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    int64_t threads = jfrf_integer_of(job, event, "hwThreads");
    if (threads > 0)
        jfrf_note(job, JFRF_WRITERS_FACT(job, PROCESSORS), threads);
}

static void read_container(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    double quota = (double)jfrf_ns_of(job, event, "cpuQuota"),
           period = (double)jfrf_ns_of(job, event, "cpuSlicePeriod");
    double cores = quota > 0 && period > 0
                       ? quota / period
                       : (double)jfrf_integer_of(job, event, "effectiveCpuCount");
    if (cores > 0)
        jfrf_note(job, JFRF_FACT_ALLOWED_MILLICORES, jfrf_clamp(cores * 1000 + 0.5));
}

void jfrf_read_settings(struct jfrf_chunk_job *job)
{
    /* In this order: flags are what the arguments came to. */
    static const struct jfrf_fact_reader readers[] = {
        {"jdk.ActiveRecording", read_recording, false},
        {"datadog.DatadogProfilerConfig", read_datadog_settings, false},
        {"jdk.OSInformation", read_os, false},
        {"jdk.JVMInformation", read_jvm_information, false},
        {"jdk.BooleanFlag", read_flag, false},
        {"jdk.IntFlag", read_flag, false},
        {"jdk.UnsignedIntFlag", read_flag, false},
        {"jdk.LongFlag", read_flag, false},
        {"jdk.UnsignedLongFlag", read_flag, false},
        {"jdk.CPUInformation", read_processors, false},
        {"jdk.ContainerConfiguration", read_container, false},
    };
    /* Older profilers name themselves only in their first chunk, but always declare this type. */
    job->is_profiler = jfrf_type_named(&job->chunk.types, "profiler.types.LogLevel");
    for (size_t i = 0; i < JFRF_COUNT(readers); i++)
        jfrf_read_events(job, &readers[i]);
    if (job->is_profiler)
        read_profiler_settings(job);
    else
        jfrf_read_events(job,
                         &(struct jfrf_fact_reader){"jdk.ActiveSetting", read_jvm_setting, false});
}
