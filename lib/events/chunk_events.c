#include "events/chunk_events.h"

#include <fnmatch.h>

bool jfrf_event_is_listed(const char *list, const char *event)
{
    const char *dot = strrchr(event, '.');
    for (size_t size; list += strspn(list, ", "), (size = strcspn(list, ", ")); list += size) {
        char pattern[512] = "";
        memcpy(pattern, list, JFRF_MIN(size, sizeof pattern - 1));
        if (fnmatch(pattern, event, FNM_NOESCAPE) == 0 ||
            (dot && fnmatch(pattern, dot + 1, FNM_NOESCAPE) == 0))
            return true;
    }
    return false;
}

static int by_offset(const void *a, const void *b)
{
    return JFRF_ORDER(((const struct jfrf_listed_event *)a)->offset,
                      ((const struct jfrf_listed_event *)b)->offset);
}

/* The events of one type are judged together, so that their fields are looked up once. */
static void list_type(struct jfrf_chunk_view *view, const struct jfrf_type *type)
{
    struct jfrf_open_chunk *open = view->open;
    const bool selects = jfrf_request_selects_by_fields(open->request);
    struct jfrf_field_reader fields = {0};
    if (selects)
        jfrf_field_reader_start(&fields, open, type);
    JFRF_EACH(offset, jfrf_contents_of(&open->chunk, type)->events) {
        struct jfrf_field_values values = {.passes = true};
        if (selects) {
            const struct jfrf_value event = jfrf_event_value(&open->chunk, type, *offset);
            jfrf_read_named_fields(
                &fields, *offset,
                jfrf_symbol_of(open, event, jfrf_thread_field(type), JFRF_AS_THREAD),
                jfrf_ns_of(open, event, "startTime"), &values);
        }
        if (values.passes)
            (void)JFRF_PUSH(open->chunk.context, view->events,
                            (struct jfrf_listed_event){*offset, type->index});
        else
            view->left_out++;
    }
    jfrf_field_reader_release(&fields);
}

static void list_events(struct jfrf_chunk_view *view)
{
    const struct jfrf_chunk *chunk = &view->open->chunk;
    const char *wanted = view->open->request->event;
    JFRF_EACH(type, chunk->types.table)
        if (jfrf_contents_of(chunk, type)->events.count &&
            (!wanted || jfrf_event_is_listed(wanted, type->name)))
            list_type(view, type);
    JFRF_SORT(view->events, by_offset);
    jfrf_filters_start(&view->filters, view->open->symbols, view->open->request);
    view->is_listed = true;
}

static bool passes_filters(struct jfrf_chunk_view *view, struct jfrf_value event)
{
    struct jfrf_open_chunk *open = view->open;
    if (jfrf_request_has_window(open->request) &&
        !jfrf_window_holds(open->window, jfrf_ns_of(open, event, "startTime")))
        return false;
    if (!open->request->thread.count)
        return true;
    struct jfrf_value thread =
        jfrf_member(&open->chunk, event, jfrf_thread_field(event.field->type));
    return thread.field &&
           jfrf_filters_pass_thread(&view->filters,
                                    jfrf_resolve_as(&open->resolver, thread, JFRF_AS_THREAD));
}

struct jfrf_value jfrf_next_event(struct jfrf_chunk_view *view)
{
    struct jfrf_chunk *chunk = &view->open->chunk;
    if (!view->is_listed)
        list_events(view);
    jfrf_arena_clear(chunk->context, &view->texts);
    while (view->next < view->events.count && !jfrf_stopped(chunk->context)) {
        struct jfrf_listed_event listed = view->events.items[view->next++];
        struct jfrf_value event =
            jfrf_event_value(chunk, &chunk->types.table.items[listed.type], listed.offset);
        if (passes_filters(view, event)) {
            view->given++;
            return event;
        }
    }
    return JFRF_ABSENT;
}

void jfrf_chunk_view_release(struct jfrf_chunk_view *view)
{
    JFRF_RELEASE(view->open->chunk.context, view->events);
    jfrf_filters_release(view->open->chunk.context, &view->filters);
    jfrf_arena_release(view->open->chunk.context, &view->texts);
    jfrf_arena_release(view->open->chunk.context, &view->paths);
    JFRF_RELEASE(view->open->chunk.context, view->element_starts);
}

const jfrf_chunk_info *jfrf_chunk_describe(const jfrf_chunk_view *chunk)
{
    return chunk ? &chunk->info : NULL;
}

const jfrf_type *jfrf_chunk_type(const jfrf_chunk_view *chunk, size_t index)
{
    const struct jfrf_types *types = chunk ? &chunk->open->chunk.types : NULL;
    return JFRF_ITEM(types, table, index);
}

const char *jfrf_type_name(const jfrf_type *type)
{
    return type ? type->name : NULL;
}

bool jfrf_type_is_event(const jfrf_type *type)
{
    return type && type->is_event;
}

const char *jfrf_type_field_name(const jfrf_type *type, size_t index)
{
    return type && index < type->field_count ? type->fields[index].name : NULL;
}

const jfrf_type *jfrf_type_field_type(const jfrf_type *type, size_t index)
{
    return type && index < type->field_count ? type->fields[index].type : NULL;
}

bool jfrf_type_field_is_array(const jfrf_type *type, size_t index)
{
    return type && index < type->field_count && type->fields[index].is_array;
}
