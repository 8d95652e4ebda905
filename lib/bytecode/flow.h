/* The ways that control can go through a method. Instructions are numbered from 0. */
#ifndef JFRF_BYTECODE_FLOW_H
#define JFRF_BYTECODE_FLOW_H

#include "bytecode/instructions.h"

/* Handlers and subroutines can make both grow with the square of the code's size. */
enum { JFRF_MOST_EDGES = 1 << 22, JFRF_MOST_STEPS = 1 << 28 };

struct jfrf_node {
    uint16_t bci, slot;
    uint8_t written; /* how many slots, from `slot` on */
    bool reads_reference;
    enum jfrf_control control;
    uint32_t first_edge; /* while the flow is built; a jsr's leads to its subroutine */
};

struct jfrf_edge {
    uint16_t from, to;
    bool is_exception; /* taken before the instruction has written anything */
};

struct jfrf_flow_graph {
    struct jfrf_context *context;
    JFRF_ARRAY(struct jfrf_node) nodes;
    JFRF_ARRAY(struct jfrf_edge) edges; /* by `from` */
    uint64_t steps;                     /* of work so far */
};

/* Passing a limit stops the context, with JFRF_LIMIT_EXCEEDED. Release the graph either way. */
void jfrf_flow_graph_build(struct jfrf_flow_graph *graph, struct jfrf_context *context,
                           const jfrf_java_method *method);
void jfrf_flow_graph_release(struct jfrf_flow_graph *graph);

/* Counts work that is about to be done, and tells whether it may be. */
bool jfrf_flow_graph_spend(struct jfrf_flow_graph *graph, uint64_t steps);

/* The number of the instruction that starts at `bci`, or JFRF_NONE. */
uint32_t jfrf_flow_graph_node(const struct jfrf_flow_graph *graph, uint32_t bci);

#endif
