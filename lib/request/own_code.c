#include "request/own_code.h"

#include "base/last_byte.h"
#include "frames/class_names.h"
#include "request/classify.h"
#include "request/libraries.h"

/* The later, the more surely it is the user's own. */
enum origin { GENERATED_OR_NATIVE = 1, RUNTIME, LIBRARY, APPLICATION, MAIN_PACKAGE };

struct jfrf_bytes jfrf_top_package(struct jfrf_bytes class_name)
{
    size_t size = 0;
    for (size_t i = 0, parts = 0; i < class_name.size && parts < 2; i++)
        if (class_name.bytes[i] == '.')
            size = i + 1, parts++;
    return (struct jfrf_bytes){class_name.bytes, size};
}

struct jfrf_bytes jfrf_main_package(const char *command)
{
    const size_t size = strcspn(command, " /\\");
    const char *last_dot = jfrf_last_byte(command, '.', size);
    const bool is_class = (!command[size] || command[size] == ' ') && last_dot &&
                          last_dot[1] >= 'A' && last_dot[1] <= 'Z';
    return jfrf_top_package(
        (struct jfrf_bytes){command, is_class && !jfrf_is_library_class(command) ? size : 0});
}

static enum origin classify(const struct jfrf_site_rule *rule, uint32_t method)
{
    const unsigned traits = jfrf_method_traits(rule->symbols, method, rule->request);
    const char *class_name =
        jfrf_name_at(rule->symbols, jfrf_method_at(rule->symbols, method)->class_name);
    if (traits & JFRF_IS_OWN)
        return !rule->request->app.count && jfrf_starts_with(class_name, rule->main_package)
                   ? MAIN_PACKAGE
                   : APPLICATION;
    if (traits & JFRF_IS_LIBRARY)
        return LIBRARY;
    return traits & JFRF_IS_JAVA && !jfrf_class_is_generated(class_name) ? RUNTIME
                                                                         : GENERATED_OR_NATIVE;
}

static enum origin origin_of(struct jfrf_site_rule *rule, const struct jfrf_frame_key *frame)
{
    const uint32_t method = frame->method;
    if (method >= rule->origins.count &&
        !JFRF_EXTEND(rule->context, rule->origins, (size_t)method + 1))
        return GENERATED_OR_NATIVE;
    if (!rule->origins.items[method])
        rule->origins.items[method] = (uint8_t)classify(rule, method);
    return (enum origin)rule->origins.items[method];
}

struct jfrf_site_frames jfrf_choose_site(struct jfrf_site_rule *rule,
                                         const struct jfrf_frame_key *frames, size_t depth,
                                         enum jfrf_callee which)
{
    enum origin best = GENERATED_OR_NATIVE;
    size_t line = depth;
    for (size_t i = depth; i-- && best != MAIN_PACKAGE;)
        if (origin_of(rule, &frames[i]) > best)
            best = origin_of(rule, &frames[line = i]);
    if (line == depth)
        return (struct jfrf_site_frames){0};

    struct jfrf_site_frames site = {&frames[line], .is_own = best >= APPLICATION};
    for (size_t i = line + 1; i < depth && (!site.callee || which == JFRF_INNERMOST_CALLEE); i++)
        if (origin_of(rule, &frames[i]) >= LIBRARY)
            site.callee = &frames[i];
    for (size_t i = line; i-- && !site.caller;)
        if (origin_of(rule, &frames[i]) == best && frames[i].method != frames[line].method)
            site.caller = &frames[i];
    return site;
}
