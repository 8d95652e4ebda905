#include "profile/class_lookup.h"

#include "bytecode/class_file.h"
#include "profile/redact.h"

#include <inttypes.h>

unsigned jfrf_java_release(const char *jvm)
{
    const char *version = strrchr(jvm, ' ');
    if (!version)
        return 0;
    char *end;
    unsigned major = (uint8_t)strtoul(version, &end, 10);
    unsigned minor = *end == '.' ? (uint16_t)strtoul(end + 1, NULL, 10) : 0;
    /* Older saved profiles have HotSpot's own number for Java 8, as in "25.472". */
    return major == 1 ? minor : major == 25 && minor ? 8 : major;
}

static void open_entry(struct jfrf_class_lookup *classes, const char *entry, unsigned release)
{
    struct jfrf_context *context = classes->context;
    jfrf_class_options options = {sizeof options, release, context->memory_limit,
                                  context->allocator};
    jfrf_classpath *opened;
    jfrf_error error;
    jfrf_status status = jfrf_classpath_open(entry, &options, &opened, &error);
    if (status)
        jfrf_redact_class_file(classes->request, &error);
    if (status) /* Java passes over an entry that is not there, so real class paths have them */
        jfrf_class_lookup_warn(classes, status == JFRF_IO_ERROR ? JFRF_OK : status,
                               "class path: %s", error.message);
    else if (!JFRF_PUSH(context, classes->entries, opened))
        jfrf_classpath_free(opened);
}

void jfrf_class_lookup_open(struct jfrf_class_lookup *classes, struct jfrf_context *context,
                            const struct jfrf_profile *profile)
{
    *classes = (struct jfrf_class_lookup){context, &profile->symbols, .request = &profile->request};
    const char *jvm = jfrf_stat_text(&profile->stats, "process.jvm_name", &profile->symbols);
    JFRF_EACH(entry, profile->request.classpath)
        open_entry(classes, *entry, jfrf_java_release(jvm));
}

const jfrf_java_method *jfrf_class_lookup_find(struct jfrf_class_lookup *classes, uint32_t method,
                                               jfrf_error *why)
{
    const struct jfrf_symbols *symbols = classes->symbols;
    const struct jfrf_method_key *key = jfrf_method_at(symbols, method);
    const jfrf_class *java_class = NULL;
    const jfrf_java_method *found = NULL;
    jfrf_status status = jfrf_fail(why, JFRF_NOT_FOUND, "no class path could be read");
    JFRF_EACH(entry, classes->entries)
        if (status == JFRF_NOT_FOUND)
            status = jfrf_classpath_find_class(*entry, jfrf_name_at(symbols, key->class_name),
                                               &java_class, why);
    if (!status)
        jfrf_class_find_method(java_class, jfrf_name_at(symbols, key->name),
                               jfrf_name_at(symbols, key->descriptor), &found, why);
    else if (status != JFRF_NOT_FOUND)
        jfrf_class_lookup_warn(
            classes, classes->is_optional && status != JFRF_OUT_OF_MEMORY ? JFRF_OK : status, "%s",
            why->message);
    if (!found)
        jfrf_redact_class_file(classes->request, why);
    return found;
}

void jfrf_class_lookup_warn(struct jfrf_class_lookup *classes, jfrf_status status,
                            const char *format, ...)
{
    jfrf_error warning;
    va_list arguments;
    va_start(arguments, format);
    jfrf_vfail(&warning, status, format, arguments);
    va_end(arguments);
    jfrf_redact_class_file(classes->request, &warning);
    if (status == JFRF_OUT_OF_MEMORY)
        jfrf_context_stop(classes->context, status);
    if (jfrf_intern(classes->context, &classes->messages, warning.message,
                    strlen(warning.message)) > classes->warnings.count)
        (void)JFRF_PUSH(classes->context, classes->warnings, warning);
}

void jfrf_class_lookup_release(struct jfrf_class_lookup *classes)
{
    JFRF_EACH(entry, classes->entries)
        jfrf_classpath_free(*entry);
    JFRF_RELEASE(classes->context, classes->entries);
    JFRF_RELEASE(classes->context, classes->warnings);
    jfrf_interned_release(classes->context, &classes->messages);
}

static void find_code_size(struct jfrf_class_lookup *classes, struct jfrf_hot_method *hot)
{
    jfrf_error why;
    const jfrf_java_method *code = jfrf_class_lookup_find(classes, hot->method, &why);
    if (code && hot->farthest_bci < code->code_size)
        hot->code_size = code->code_size;
    else if (code && code->code_size)
        jfrf_class_lookup_warn(classes, JFRF_OK,
                               "%s does not fit the recording: %s.%s: index %" PRId64
                               " is past the code, which has %" PRIu32 " bytes",
                               jfrf_code_of(code)->owner->origin, code->class_name, code->name,
                               hot->farthest_bci, code->code_size);
}

void jfrf_use_classpath(struct jfrf_profile *profile)
{
    if (!profile->request.classpath.count)
        return;
    struct jfrf_class_lookup classes;
    jfrf_class_lookup_open(&classes, &profile->context, profile);
    JFRF_EACH(input, profile->inputs)
        for (size_t i = 0; i < JFRF_HOT_METHODS && input->cpu.hot_methods[i].interpreted; i++)
            find_code_size(&classes, &input->cpu.hot_methods[i]);
    classes.is_optional = true;
    jfrf_map_source_lines(profile, &classes);
    JFRF_EACH(warning, classes.warnings)
        jfrf_warn(&profile->warnings, warning->status, "%s", warning->message);
    jfrf_class_lookup_release(&classes);
}
