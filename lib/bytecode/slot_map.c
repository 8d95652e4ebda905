/* Backward liveness of references. Only slots that the code reads as references get a bit, so the
 * cost follows the code's size, however many locals it claims. */
#include "bytecode/flow.h"

struct jfrf_slot_map {
    struct jfrf_context context;
    const jfrf_java_method *method;
    struct jfrf_flow_graph graph;
    jfrf_ids slots; /* the slot of each bit */
    uint64_t *live; /* for each 64 bits, a word for each instruction */
};

/* The bit of each slot, plus one; 0 for a slot that has none. */
typedef jfrf_ids slot_bits;

static void choose_bits(jfrf_slot_map *map, slot_bits *bits)
{
    JFRF_EACH(node, map->graph.nodes) {
        if (node->reads_reference && JFRF_EXTEND(&map->context, *bits, (size_t)node->slot + 1) &&
            !bits->items[node->slot] && JFRF_PUSH(&map->context, map->slots, node->slot))
            bits->items[node->slot] = (uint32_t)map->slots.count;
    }
}

static uint64_t mask_of(const slot_bits *bits, size_t slot, size_t word)
{
    uint32_t bit = slot < bits->count ? bits->items[slot] : 0;
    return bit && (bit - 1) / 64 == word ? UINT64_C(1) << (bit - 1) % 64 : 0;
}

/* Carries one word of bits back along the edges until nothing changes. */
static void solve(jfrf_slot_map *map, const slot_bits *bits, size_t word, uint64_t *killed)
{
    struct jfrf_flow_graph *graph = &map->graph;
    uint64_t *live = map->live + word * graph->nodes.count;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const struct jfrf_node *node = &graph->nodes.items[i];
        live[i] = node->reads_reference ? mask_of(bits, node->slot, word) : 0;
        killed[i] = 0;
        for (size_t half = 0; half < node->written; half++)
            killed[i] |= mask_of(bits, node->slot + half, word);
    }
    for (uint64_t gained = 1; gained && jfrf_flow_graph_spend(graph, graph->edges.count);) {
        gained = 0;
        for (size_t i = graph->edges.count; i--;) {
            struct jfrf_edge edge = graph->edges.items[i];
            uint64_t arriving = live[edge.to] & ~(edge.is_exception ? 0 : killed[edge.from]);
            gained |= arriving & ~live[edge.from];
            live[edge.from] |= arriving;
        }
    }
}

static void analyse(jfrf_slot_map *map)
{
    struct jfrf_context *context = &map->context;
    jfrf_flow_graph_build(&map->graph, context, map->method);
    slot_bits bits = {0};
    choose_bits(map, &bits);
    size_t words = (map->slots.count + 63) / 64, count = map->graph.nodes.count;
    uint64_t *killed = jfrf_allocate(context, count, sizeof *killed);
    map->live = jfrf_allocate(context, words * count, sizeof *map->live);
    for (size_t word = 0; word < words && !jfrf_stopped(context); word++)
        solve(map, &bits, word, killed);
    jfrf_free(context, killed);
    JFRF_RELEASE(context, bits);
    JFRF_RELEASE(context, map->graph.edges);
}

jfrf_status jfrf_slot_map_new(const jfrf_java_method *method, jfrf_slot_map **map,
                              jfrf_error *error)
{
    if (map)
        *map = NULL;
    if (!method || !map)
        return JFRF_MISUSE(error, "`method` or `map` is NULL");
    if (!(*map = jfrf_owner_new(jfrf_code_of(method)->owner->context, sizeof **map)))
        return jfrf_fail_memory(error);
    (*map)->method = method;
    analyse(*map);
    jfrf_status status = jfrf_context_status(&(*map)->context, error);
    if (status == JFRF_LIMIT_EXCEEDED)
        jfrf_fail(error, status, "%s.%s has too many paths for a slot map", method->class_name,
                  method->name);
    if (status) {
        jfrf_slot_map_free(*map);
        *map = NULL;
    }
    return status;
}

jfrf_status jfrf_live_references(const jfrf_slot_map *map, uint32_t bci, jfrf_slots *slots,
                                 jfrf_error *error)
{
    if (!map || !slots)
        return JFRF_MISUSE(error, "`map` or `slots` is NULL");
    *slots = (jfrf_slots){.count = map->method->max_locals};
    uint32_t node = jfrf_flow_graph_node(&map->graph, bci);
    if (node == JFRF_NONE)
        return jfrf_check_index(map->method, bci, error);
    for (size_t bit = 0; bit < map->slots.count; bit++) {
        uint32_t slot = map->slots.items[bit];
        uint64_t is_live = map->live[bit / 64 * map->graph.nodes.count + node] >> bit % 64 & 1;
        slots->words[slot / 64] |= is_live << slot % 64;
    }
    return JFRF_OK;
}

void jfrf_slot_map_free(jfrf_slot_map *map)
{
    if (!map)
        return;
    jfrf_flow_graph_release(&map->graph);
    JFRF_RELEASE(&map->context, map->slots);
    jfrf_free(&map->context, map->live);
    jfrf_owner_free(map);
}

bool jfrf_slots_has(const jfrf_slots *slots, uint32_t slot)
{
    return slots && slot < slots->count && slots->words[slot / 64] >> slot % 64 & 1;
}
