#include "bytecode/flow.h"

bool jfrf_flow_graph_spend(struct jfrf_flow_graph *graph, uint64_t steps)
{
    if ((graph->steps += steps) > JFRF_MOST_STEPS)
        jfrf_context_stop(graph->context, JFRF_LIMIT_EXCEEDED);
    return !jfrf_stopped(graph->context);
}

static int node_by_index(const void *bci, const void *node)
{
    return JFRF_ORDER(*(const uint32_t *)bci, ((const struct jfrf_node *)node)->bci);
}

uint32_t jfrf_flow_graph_node(const struct jfrf_flow_graph *graph, uint32_t bci)
{
    if (!graph->nodes.count)
        return JFRF_NONE;
    const struct jfrf_node *node =
        bsearch(&bci, graph->nodes.items, graph->nodes.count, sizeof *node, node_by_index);
    return node ? (uint32_t)(node - graph->nodes.items) : JFRF_NONE;
}

/* Code that runs off its end leads nowhere. */
static void add_edge(struct jfrf_flow_graph *graph, size_t from, size_t to, bool is_exception)
{
    if (graph->edges.count == JFRF_MOST_EDGES)
        jfrf_context_stop(graph->context, JFRF_LIMIT_EXCEEDED);
    else if (to < graph->nodes.count)
        (void)JFRF_PUSH(graph->context, graph->edges,
                        (struct jfrf_edge){(uint16_t)from, (uint16_t)to, is_exception});
}

static void add_edges(struct jfrf_flow_graph *graph, const struct jfrf_code *code)
{
    struct jfrf_instruction at = {0};
    for (size_t from = 0; jfrf_next_instruction(&code->method, &at) &&
                          jfrf_flow_graph_spend(graph, code->handlers.count);
         from++) {
        graph->nodes.items[from].first_edge = (uint32_t)graph->edges.count;
        for (uint32_t i = 0; i < at.target_count; i++)
            add_edge(graph, from,
                     jfrf_flow_graph_node(graph, (uint32_t)jfrf_instruction_target(&at, i)), false);
        if (at.control == JFRF_GOES_ON)
            add_edge(graph, from, from + 1, false);
        JFRF_EACH(handler, code->handlers)
            if (at.bci >= handler->start && at.bci < handler->end)
                add_edge(graph, from, jfrf_flow_graph_node(graph, handler->target), true);
    }
}

/* A search for where one subroutine's return address can get to. */
struct search {
    struct jfrf_flow_graph *graph;
    size_t plain_edges; /* those that no ret has added */
    jfrf_ids callers, queue;
    bool *is_reached;
};

static void reach(struct search *search, size_t node)
{
    if (node < search->graph->nodes.count && !search->is_reached[node])
        search->is_reached[node] = JFRF_PUSH(search->graph->context, search->queue, (uint32_t)node);
}

/* A subroutine first stores its return address, which no instruction can copy. So its rets are
 * those of that slot that it reaches before the slot is written again. If it starts in any other
 * way, every ret that it reaches counts. */
static void link_subroutine(struct search *search, uint32_t entry)
{
    struct jfrf_flow_graph *graph = search->graph;
    const struct jfrf_node store = graph->nodes.items[entry];
    memset(search->is_reached, 0, graph->nodes.count * sizeof *search->is_reached);
    search->queue.count = 0;
    reach(search, entry);
    for (size_t next = 0; next < search->queue.count && !jfrf_stopped(graph->context); next++) {
        uint32_t from = search->queue.items[next];
        const struct jfrf_node *node = &graph->nodes.items[from];
        bool overwrites = from != entry && store.written && store.slot >= node->slot &&
                          store.slot < node->slot + node->written;
        if (node->control == JFRF_LEAVES_SUBROUTINE && (!store.written || node->slot == store.slot))
            JFRF_EACH(caller, search->callers)
                add_edge(graph, from, *caller + 1, false);
        if (node->control == JFRF_CALLS_SUBROUTINE)
            reach(search, from + 1);
        for (size_t i = node->first_edge;
             i < search->plain_edges && graph->edges.items[i].from == from; i++)
            if (!overwrites || graph->edges.items[i].is_exception)
                reach(search, graph->edges.items[i].to);
    }
}

static uint32_t subroutine_called(const struct jfrf_flow_graph *graph, size_t number)
{
    const struct jfrf_node *node = &graph->nodes.items[number];
    return node->control == JFRF_CALLS_SUBROUTINE ? graph->edges.items[node->first_edge].to
                                                  : JFRF_NONE;
}

static int by_origin(const void *a, const void *b)
{
    return JFRF_ORDER(((const struct jfrf_edge *)a)->from, ((const struct jfrf_edge *)b)->from);
}

/* Leads each ret to the instruction after every jsr that calls its subroutine, whichever of them
 * a path came by. */
static void link_subroutines(struct jfrf_flow_graph *graph)
{
    size_t count = graph->nodes.count;
    struct search search = {.graph = graph, .plain_edges = graph->edges.count};
    search.is_reached = jfrf_allocate(graph->context, count, sizeof(bool));
    bool *is_linked = jfrf_allocate(graph->context, count, sizeof(bool));
    for (size_t first = 0; first < count && !jfrf_stopped(graph->context); first++) {
        uint32_t entry = subroutine_called(graph, first);
        if (entry == JFRF_NONE || is_linked[entry] ||
            !jfrf_flow_graph_spend(graph, count + search.plain_edges))
            continue;
        is_linked[entry] = true;
        search.callers.count = 0;
        for (size_t i = first; i < count; i++)
            if (subroutine_called(graph, i) == entry)
                (void)JFRF_PUSH(graph->context, search.callers, (uint32_t)i);
        link_subroutine(&search, entry);
    }
    if (graph->edges.count > search.plain_edges && !jfrf_stopped(graph->context))
        JFRF_SORT(graph->edges, by_origin);
    jfrf_free(graph->context, is_linked);
    jfrf_free(graph->context, search.is_reached);
    JFRF_RELEASE(graph->context, search.callers);
    JFRF_RELEASE(graph->context, search.queue);
}

void jfrf_flow_graph_build(struct jfrf_flow_graph *graph, struct jfrf_context *context,
                           const jfrf_java_method *method)
{
    *graph = (struct jfrf_flow_graph){.context = context};
    for (struct jfrf_instruction at = {0}; jfrf_next_instruction(method, &at);) {
        struct jfrf_node node = {.bci = (uint16_t)at.bci,
                                 .slot = (uint16_t)at.slot,
                                 .written = (uint8_t)(at.writes_slots ? at.slot_count : 0),
                                 .reads_reference = at.reads_reference,
                                 .control = at.control};
        (void)JFRF_PUSH(context, graph->nodes, node);
    }
    add_edges(graph, jfrf_code_of(method));
    link_subroutines(graph);
}

void jfrf_flow_graph_release(struct jfrf_flow_graph *graph)
{
    JFRF_RELEASE(graph->context, graph->nodes);
    JFRF_RELEASE(graph->context, graph->edges);
}
