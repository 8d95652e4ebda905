/* The few of the JVM's flags that rules need. No others are kept, for they can hold secrets. */
#include "base/unicode.h"
#include "jvm/collector.h"

/* Each but the last has its flag's name after the dot. */
static const struct jfrf_stat stats[] = {
    {"flags.UseCompiler", .type = &jfrf_latest},
    {"flags.TieredCompilation", .type = &jfrf_latest},
    {"flags.TieredStopAtLevel", .type = &jfrf_latest},
    {"flags.DontCompileHugeMethods", .type = &jfrf_latest},
    {"flags.ReservedCodeCacheSize", .type = &jfrf_latest},
    {"flags.NeverActAsServerClassMachine", .type = &jfrf_latest},
    {"flags.ProfileInterpreter", .type = &jfrf_latest},
    {"flags.CrashOnOutOfMemoryError", .type = &jfrf_latest},
    {"flags.quick_only", .type = &jfrf_latest}, /* whether that is the CompilationMode */
    {0},
};

static const char *flag_of(const struct jfrf_stat *stat)
{
    return stat->name + strlen("flags.");
}

static void read_argument(const struct jfrf_collecting *c, const char *argument, size_t size)
{
    if (size == strlen("-Xint") && jfrf_starts_with(argument, "-Xint"))
        jfrf_collect(c, "flags.UseCompiler", false);
    if (jfrf_starts_with(argument, "-Xmixed") || jfrf_starts_with(argument, "-Xcomp"))
        jfrf_collect(c, "flags.UseCompiler", true);
    if (jfrf_starts_with(argument, "-XX:CompilationMode="))
        jfrf_collect(c, "flags.quick_only",
                     jfrf_starts_with(argument, "-XX:CompilationMode=quick-only"));
    if (!jfrf_starts_with(argument, "-XX:"))
        return;
    const char *name = argument + strlen("-XX:"), *end = argument + size;
    char sign = *name;
    name += sign == '+' || sign == '-';
    for (const struct jfrf_stat *stat = stats; stat->name; stat++) {
        if (!jfrf_starts_with(name, flag_of(stat)))
            continue;
        const char *rest = name + strlen(flag_of(stat));
        double value;
        if (rest == end)
            jfrf_collect(c, stat->name, sign == '+');
        else if (*rest++ == '=' && jfrf_parse_size(&rest, &value))
            jfrf_collect(c, stat->name, jfrf_clamp(value));
    }
}

static void read_flag(const struct jfrf_collecting *c, struct jfrf_value event)
{
    const char *name = jfrf_text_of(c->open, event, "name");
    for (const struct jfrf_stat *stat = stats; stat->name; stat++)
        if (*name == *flag_of(stat) && jfrf_equal(name, flag_of(stat)))
            jfrf_collect(c, stat->name, jfrf_integer_of(c->open, event, "value"));
}

/* Profilers write only the arguments. Flag events come second, for they are what those came to. */
static void read_all(const struct jfrf_collecting *c)
{
    static const char *const types[] = {"jdk.BooleanFlag", "jdk.IntFlag", "jdk.UnsignedIntFlag",
                                        "jdk.LongFlag", "jdk.UnsignedLongFlag"};
    JFRF_EACH_UNFILTERED(each, c->open, "jdk.JVMInformation")
    {
        for (const char *argument = jfrf_text_of(c->open, each.event, "jvmArguments"); *argument;) {
            size_t size = strcspn(argument, " ");
            read_argument(c, argument, size);
            argument += size + (argument[size] == ' ');
        }
    }
    for (size_t i = 0; i < JFRF_COUNT(types); i++)
        JFRF_EACH_UNFILTERED(each, c->open, types[i])
    read_flag(c, each.event);
    JFRF_EACH_UNFILTERED(each, c->open, "jdk.StringFlag")
    if (jfrf_equal(jfrf_text_of(c->open, each.event, "name"), "CompilationMode"))
        jfrf_collect(c, "flags.quick_only",
                     jfrf_equal(jfrf_text_of(c->open, each.event, "value"), "quick-only"));
}

const struct jfrf_collector jfrf_flags_collector = {stats, read_all};
