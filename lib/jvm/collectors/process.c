/* Which JVM it is, and on what system. */
#include "jvm/collector.h"

static const struct jfrf_stat stats[] = {
    {"process.jvm_name", .type = &jfrf_latest_name},
    {"process.os", .type = &jfrf_latest_name},
    {"process.architecture", .type = &jfrf_latest_name},
    {"process.main_package", .type = &jfrf_latest_name},
    {"process.start_ms", .type = &jfrf_latest},
    /* Of the JVM's own chunks. They differ if recordings of several JVMs were joined. */
    {"process.first_start_ms", .type = &jfrf_least},
    {"process.last_start_ms", .type = &jfrf_most},
    {"process.pid", .type = &jfrf_latest},
    {0},
};

/* A profiler's jvmVersion is only a number, but it describes the system as uname does. */
static void read_os(const struct jfrf_collecting *c, const char *text)
{
    static const char *const systems[][2] = {
        {"Linux", "linux"}, {"Darwin", "bsd"}, {"Windows", "windows"}};
    static const char *const machines[][2] = {
        {"x86_64", "amd64"}, {"aarch64", "aarch64"}, {"arm64", "aarch64"}};
    for (size_t i = 0; i < JFRF_COUNT(systems); i++) {
        if (strstr(text, systems[i][0]))
            jfrf_collect_text(c, "process.os", jfrf_bytes_of(systems[i][1]));
        if (strstr(text, machines[i][0]))
            jfrf_collect_text(c, "process.architecture", jfrf_bytes_of(machines[i][1]));
    }
}

static struct jfrf_bytes first_word(const char *text)
{
    return (struct jfrf_bytes){text, strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_")};
}

/* "OpenJDK 64-Bit Server VM (25.0.1+8) for linux-amd64 JRE (25.0.1+8), built on..." */
static void read_platform(const struct jfrf_collecting *c, const char *version)
{
    const char *os = strstr(version, ") for "), *dash = os ? strchr(os, '-') : NULL;
    if (!dash)
        return;
    jfrf_collect_text(c, "process.os", first_word(os + strlen(") for ")));
    jfrf_collect_text(c, "process.architecture", first_word(dash + 1));
}

/* Up to Java 8 HotSpot had versions of its own, and profilers record those: "25.472-b08" is
 * 1.8.0_472. Java 25 is "25+36" or "25.0.1+8". Tells whether it was such a version. */
static bool put_old_release(struct jfrf_buffer *out, const char *version)
{
    enum { FIRST_OF_JAVA_7 = 21, OF_JAVA_8 = 25 };
    char *end;
    unsigned long major = strtoul(version, &end, 10);
    if (major < FIRST_OF_JAVA_7 || major > OF_JAVA_8 || *end != '.')
        return false;
    unsigned long update = strtoul(end + 1, &end, 10);
    if (!jfrf_starts_with(end, "-b"))
        return false;
    jfrf_put_text(out, major == OF_JAVA_8 ? "1.8.0" : "1.7.0");
    if (major == OF_JAVA_8 && update) /* Java 7's updates were not numbered alike */
        jfrf_putf(out, "_%02lu", update);
    return true;
}

static void read_name(const struct jfrf_collecting *c, struct jfrf_value event)
{
    struct jfrf_open_chunk *open = c->open;
    const char *name =
        jfrf_name_at(open->symbols, jfrf_symbol_of(open, event, "jvmName", JFRF_AS_NAME));
    const char *version = jfrf_text_of(open, event, "jvmVersion");
    read_platform(c, version);
    const char *release = strstr(version, "JRE (");
    release = release ? release + strlen("JRE (") : version;
    struct jfrf_buffer words = {.context = open->chunk.context};
    jfrf_putf(&words, "%s%s", name, *name && *release ? " " : "");
    if (!put_old_release(&words, release))
        jfrf_put(&words, release, strcspn(release, ")-\n"));
    if (words.count)
        jfrf_collect_text(c, "process.jvm_name", jfrf_buffer_bytes(&words));
    jfrf_buffer_release(&words);
}

static void read_all(const struct jfrf_collecting *c)
{
    JFRF_EACH_UNFILTERED(each, c->open, "jdk.OSInformation")
    read_os(c, jfrf_text_of(c->open, each.event, "osVersion"));
    JFRF_EACH_UNFILTERED(each, c->open, "jdk.JVMInformation")
    {
        read_name(c, each.event);
        int64_t start_ms = jfrf_integer_of(c->open, each.event, "jvmStartTime"),
                pid = jfrf_integer_of(c->open, each.event, "pid");
        if (start_ms > 0)
            jfrf_collect(c, "process.start_ms", start_ms);
        if (pid > 0)
            jfrf_collect(c, "process.pid", pid);
    }
    const uint32_t main_package = jfrf_find_main_package(c->open);
    if (main_package)
        jfrf_collect(c, "process.main_package", main_package);
    const int64_t start_ms = jfrf_stat_or(c->stats, "process.start_ms", 0);
    if (start_ms && !c->open->is_profiler) {
        jfrf_collect(c, "process.first_start_ms", start_ms);
        jfrf_collect(c, "process.last_start_ms", start_ms);
    }
}

const struct jfrf_collector jfrf_process_collector = {stats, read_all};
