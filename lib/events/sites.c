#include "events/sites.h"

#include "frames/class_names.h"
#include "request/classify.h"
#include "request/libraries.h"

/* The later, the more surely it is the user's own. */
enum origin { GENERATED_OR_NATIVE = 1, RUNTIME, LIBRARY, APPLICATION, MAIN_PACKAGE };

void jfrf_read_stack(struct jfrf_site_finder *finder, uint32_t handle)
{
    struct jfrf_resolver *resolver = &finder->open->resolver;
    finder->frames.count = 0;
    finder->is_truncated = false;
    if (handle == JFRF_NONE)
        return;
    struct jfrf_cursor cursor;
    const struct jfrf_stack_change stack = jfrf_stack_open(&resolver->stacks, handle, &cursor);
    finder->is_truncated = stack.is_truncated;
    if (!JFRF_EXTEND(resolver->chunk->context, finder->frames, stack.fresh))
        return;
    for (size_t i = stack.fresh; i--;) {
        struct jfrf_recorded_frame frame = jfrf_stack_read_frame(&resolver->stacks, &cursor);
        struct jfrf_resolved method = jfrf_resolve_value(resolver, frame.method, JFRF_AS_METHOD);
        finder->frames.items[i] = jfrf_frame_of(method.id, 0, method.has_lines, frame.line, -1);
    }
}

/* The first two parts of the main class's package, as in "com.shop.". Empty for a jar, a module, a
 * source file, the unnamed package and a library's launcher. */
static const char *find_main_package(struct jfrf_open_chunk *open)
{
    JFRF_EACH_SETTING(each, open, "jdk.JVMInformation") {
        const char *command = jfrf_text_of(open, each.event, "javaArguments");
        const char *end = command + strcspn(command, " /\\"),
                   *last_dot = memrchr(command, '.', (size_t)(end - command));
        if ((*end && *end != ' ') || !last_dot || last_dot[1] < 'A' || last_dot[1] > 'Z' ||
            jfrf_is_library_class(command))
            continue;
        const char *first_dot = strchr(command, '.'),
                   *cut = first_dot == last_dot ? first_dot : strchr(first_dot + 1, '.');
        const struct jfrf_span package = {command, (size_t)(cut - command) + 1};
        return jfrf_name_at(open->symbols, jfrf_add_name(open->symbols, package));
    }
    return "";
}

static enum origin classify(struct jfrf_site_finder *finder, uint32_t method)
{
    struct jfrf_open_chunk *open = finder->open;
    const unsigned traits = jfrf_method_traits(open->symbols, method, open->request);
    const char *class_name =
        jfrf_name_at(open->symbols, jfrf_method_at(open->symbols, method)->class_name);
    if (!(traits & JFRF_IS_JAVA) || jfrf_class_is_generated(class_name))
        return GENERATED_OR_NATIVE;
    if (traits & JFRF_IS_APP && open->request->app.count)
        return MAIN_PACKAGE;
    if (jfrf_is_library_class(class_name))
        return LIBRARY;
    if (!(traits & JFRF_IS_APP))
        return RUNTIME;
    if (!finder->main_package)
        finder->main_package = find_main_package(open);
    return *finder->main_package && jfrf_starts_with(class_name, finder->main_package)
               ? MAIN_PACKAGE
               : APPLICATION;
}

static enum origin origin_at(struct jfrf_site_finder *finder, size_t depth)
{
    const uint32_t method = finder->frames.items[depth].method;
    if (method >= finder->origins.count &&
        !JFRF_EXTEND(finder->open->chunk.context, finder->origins, (size_t)method + 1))
        return GENERATED_OR_NATIVE;
    if (!finder->origins.items[method])
        finder->origins.items[method] = (uint8_t)classify(finder, method);
    return (enum origin)finder->origins.items[method];
}

static void put_frame(struct jfrf_site_finder *finder, size_t depth, bool with_line)
{
    const struct jfrf_symbols *symbols = finder->open->symbols;
    const struct jfrf_frame_key *frame = &finder->frames.items[depth];
    jfrf_put_short_method(&finder->text, symbols, frame->method, with_line ? frame->line : 0);
}

static uint32_t take_text(struct jfrf_site_finder *finder)
{
    uint32_t name = jfrf_add_name(finder->open->symbols, jfrf_buffer_span(&finder->text));
    jfrf_buffer_reset(&finder->text);
    return name;
}

struct jfrf_site jfrf_find_site_and_callee(struct jfrf_site_finder *finder, enum jfrf_callee which)
{
    const size_t depth = finder->frames.count;
    enum origin best = GENERATED_OR_NATIVE;
    size_t line = depth;
    for (size_t i = depth; i--;)
        if (origin_at(finder, i) > best)
            best = origin_at(finder, line = i);
    if (line == depth)
        return (struct jfrf_site){0};

    struct jfrf_site site = {.depth = (uint32_t)line, .is_own = best >= APPLICATION};
    finder->text.context = finder->open->chunk.context;
    put_frame(finder, line, true);
    size_t callee = depth;
    for (size_t i = line + 1; i < depth; i++)
        if (origin_at(finder, i) >= LIBRARY && (callee == depth || which == JFRF_INNERMOST_CALLEE))
            callee = i;
    if (callee < depth) {
        jfrf_put_text(&finder->text, " > ");
        put_frame(finder, callee, false);
    }
    site.line = take_text(finder);
    for (size_t i = line; i-- && !site.caller;) {
        if (origin_at(finder, i) == best &&
            finder->frames.items[i].method != finder->frames.items[line].method) {
            put_frame(finder, i, true);
            site.caller = take_text(finder);
        }
    }
    return site;
}

void jfrf_site_finder_release(struct jfrf_site_finder *finder)
{
    struct jfrf_context *context = finder->open->chunk.context;
    JFRF_RELEASE(context, finder->frames);
    JFRF_RELEASE(context, finder->origins);
    finder->text.context = context;
    jfrf_buffer_release(&finder->text);
}
