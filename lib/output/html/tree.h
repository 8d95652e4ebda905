/* The stacks of one profile as a prefix tree, whose frames are a method and a type, with no line.
 * Stacks are sorted from the root, and each is written as a change to the one before:
 *
 *     dropped, added   for each stack: how many frames
 *     calls            for each added frame: which of its caller's callees it is, from 1 in the
 *                      order in which they were first seen; or 0 for a new one
 *     methods, types   for each new callee */
#ifndef JFRF_OUTPUT_HTML_TREE_H
#define JFRF_OUTPUT_HTML_TREE_H

#include "output/export/stack_sort.h"
#include "output/html/dictionary.h"

/* Types after these count as their kind. */
enum { JFRF_PAGE_TYPES = 16 };

/* What the two trees of a diff share. A method's text is its class, a NUL and its name. */
struct jfrf_frame_legend {
    struct jfrf_dictionary methods;
    const jfrf_frame_type *types[JFRF_PAGE_TYPES];
    size_t type_count;
};

/* Zeroed but for its first three members, it is empty. */
struct jfrf_tree {
    struct jfrf_writer *writer;
    const struct jfrf_symbols *symbols;
    struct jfrf_frame_legend *legend;

    jfrf_ids methods;                            /* by the symbols' id: that of its text */
    jfrf_ids keys;                               /* by frame: see key_of() */
    JFRF_ARRAY(struct jfrf_sorted_stack) stacks; /* whose values are the symbols' ids */
    uint32_t truncated_mark, stackless_mark;     /* texts */

    /* By the symbols' id of a stack: its place in `stacks`, which those that look alike share. */
    jfrf_ids places;
};

/* The steps, in order. The methods must be ranked before a tree is sorted. */
void jfrf_tree_add_methods(struct jfrf_tree *tree);
void jfrf_tree_add_stack(struct jfrf_tree *tree, uint32_t stack);
void jfrf_tree_sort(struct jfrf_tree *tree);

/* Packs the stacks at whose places `numbers` is not 0, and puts their numbers there, from 0. */
void jfrf_tree_pack(const struct jfrf_tree *tree, uint32_t *numbers, struct jfrf_packer *packer,
                    cJSON *parent);

void jfrf_tree_release(struct jfrf_tree *tree);

#endif
