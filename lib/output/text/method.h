/* What the parts of a method's text share. */
#ifndef JFRF_OUTPUT_TEXT_METHOD_H
#define JFRF_OUTPUT_TEXT_METHOD_H

#include "analysis/method/inspection.h"
#include "output/text/report.h"

struct jfrf_method_page {
    struct jfrf_writer *w;
    const jfrf_inspection *inspection;
    const jfrf_summary *summary;
    const jfrf_measure *measure; /* for the words of amounts */
    const struct jfrf_inspected *m;
};

typedef JFRF_ARRAY(const jfrf_place *) jfrf_chosen_places;

/* The largest places, in the order that they had. The caller releases the result. */
jfrf_chosen_places jfrf_largest_places(struct jfrf_writer *w, const jfrf_places *places,
                                       size_t count);

/* Whether the `top` largest lines or sites hold less than half of the method's samples. */
bool jfrf_is_diffuse(const struct jfrf_method_page *page, jfrf_place_kind kind);

void jfrf_report_places(const struct jfrf_method_page *page);

/* Appends "0 this, 2 items", or "none". */
void jfrf_put_slots(struct jfrf_buffer *out, const jfrf_slot_list *list);

/* The disassembly, with samples and tiers in its margin. The method has code. */
void jfrf_report_listing(const struct jfrf_method_page *page);

#endif
