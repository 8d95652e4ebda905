#include "events/sites.h"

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

uint32_t jfrf_find_main_package(struct jfrf_open_chunk *open)
{
    struct jfrf_buffer command = {.context = open->chunk.context};
    uint32_t package = 0;
    JFRF_EACH_UNFILTERED(each, open, "jdk.JVMInformation")
    {
        jfrf_value_text(&open->chunk, jfrf_member(&open->chunk, each.event, "javaArguments"),
                        jfrf_buffer_reset(&command));
        if (!package)
            package = jfrf_add_name(open->symbols, jfrf_main_package(jfrf_buffer_text(&command)));
    }
    jfrf_buffer_release(&command);
    return package;
}

static uint32_t take_text(struct jfrf_site_finder *finder)
{
    uint32_t name = jfrf_add_name(finder->open->symbols, jfrf_buffer_bytes(&finder->text));
    jfrf_buffer_reset(&finder->text);
    return name;
}

struct jfrf_site jfrf_find_site_and_callee(struct jfrf_site_finder *finder, enum jfrf_callee which)
{
    struct jfrf_open_chunk *open = finder->open;
    const struct jfrf_symbols *symbols = open->symbols;
    if (!finder->rule.symbols)
        finder->rule = (struct jfrf_site_rule){
            symbols->context, symbols, open->request,
            .main_package = jfrf_name_at(symbols, jfrf_find_main_package(open))};
    const struct jfrf_site_frames chosen =
        jfrf_choose_site(&finder->rule, finder->frames.items, finder->frames.count, which);
    if (!chosen.line)
        return (struct jfrf_site){0};

    struct jfrf_site site = {.depth = (uint32_t)(chosen.line - finder->frames.items),
                             .is_own = chosen.is_own};
    finder->text.context = open->chunk.context;
    jfrf_put_short_method(&finder->text, symbols, chosen.line->method, chosen.line->line);
    if (chosen.callee) {
        jfrf_put_text(&finder->text, JFRF_CALLS);
        jfrf_put_short_method(&finder->text, symbols, chosen.callee->method, 0);
    }
    site.line = take_text(finder);
    if (chosen.caller) {
        jfrf_put_short_method(&finder->text, symbols, chosen.caller->method, chosen.caller->line);
        site.caller = take_text(finder);
    }
    return site;
}

uint32_t jfrf_line_and_caller(struct jfrf_site_finder *finder, struct jfrf_site site)
{
    const struct jfrf_symbols *symbols = finder->open->symbols;
    if (!site.caller)
        return site.line;
    jfrf_putf(&finder->text, "%s" JFRF_CALLED_FROM "%s", jfrf_name_at(symbols, site.line),
              jfrf_name_at(symbols, site.caller));
    return take_text(finder);
}

void jfrf_site_finder_release(struct jfrf_site_finder *finder)
{
    struct jfrf_context *context = finder->open->chunk.context;
    JFRF_RELEASE(context, finder->frames);
    JFRF_RELEASE(context, finder->rule.origins);
    finder->text.context = context;
    jfrf_buffer_release(&finder->text);
}
