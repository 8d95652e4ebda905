/* Leaf types over time, as a line of small bars for each kind that matters. */
#include "output/text/markdown.h"
#include "output/text/report.h"

enum { LABEL = 15, MOST_COLUMNS = 64, FEWEST_BUCKETS = 3 };

struct chart {
    uint64_t weights[MOST_COLUMNS][JFRF_FRAME_KINDS];
    uint64_t by_kind[JFRF_FRAME_KINDS], tallest;
    size_t columns;
};

static void fill_chart(struct chart *chart, const jfrf_profile *profile, size_t room)
{
    const jfrf_bucket *first = profile->main->tables.timeline.items,
                      *last = first + profile->main->tables.timeline.count - 1;
    uint64_t bucket_ms = (uint64_t)profile->summary.bucket_ms;
    uint64_t buckets = ((uint64_t)last->start_ms - (uint64_t)first->start_ms) / bucket_ms + 1;
    uint64_t each = (buckets - 1) / room + 1; /* a whole number, or the bars would ripple */
    *chart = (struct chart){.columns = (size_t)((buckets - 1) / each + 1)};
    JFRF_EACH(bucket, profile->main->tables.timeline) {
        uint64_t *column = chart->weights[((uint64_t)bucket->start_ms - (uint64_t)first->start_ms) /
                                          bucket_ms / each];
        for (const jfrf_type_amount *share = bucket->self_by_type;
             share < bucket->self_by_type + bucket->type_count; share++) {
            column[share->type->kind] += share->amount.weight;
            chart->by_kind[share->type->kind] += share->amount.weight;
            chart->tallest = JFRF_MAX(chart->tallest, column[share->type->kind]);
        }
    }
}

void jfrf_report_timeline(struct jfrf_writer *w, const jfrf_profile *profile)
{
    static const char *const heights[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const double least_share = 0.05;
    const jfrf_recording *r = &profile->recording;
    if (profile->main->tables.timeline.count < FEWEST_BUCKETS || profile->summary.bucket_ms <= 0 ||
        jfrf_is_markdown(w))
        return;
    size_t room = JFRF_MIN(w->options.width - LABEL, (size_t)MOST_COLUMNS);
    struct chart chart;
    fill_chart(&chart, profile, room);

    const jfrf_bucket *first = profile->main->tables.timeline.items,
                      *last = first + profile->main->tables.timeline.count - 1;
    uint64_t span_ms =
        (uint64_t)last->start_ms - (uint64_t)first->start_ms + (uint64_t)profile->summary.bucket_ms;
    jfrf_heading(w, "Over time");
    jfrf_pad_to(w, LABEL);
    jfrf_paragraph(w, JFRF_DIM, LABEL, "%s from %s", jfrf_duration(span_ms * JFRF_MILLISECOND).text,
                   strchr(jfrf_date_time(first->start_ms, r->zone_ms).text, ' ') + 1);
    for (jfrf_frame_kind kind = 0; kind < JFRF_FRAME_KINDS; kind++) {
        if (jfrf_share(chart.by_kind[kind], r->samples.weight) < least_share)
            continue;
        struct jfrf_buffer bars = {.context = &w->context};
        for (size_t i = 0; i < chart.columns; i++) {
            size_t height = (size_t)(jfrf_share(chart.weights[i][kind], chart.tallest) * 8 + 0.99);
            for (size_t repeats = JFRF_MIN(room / chart.columns, (size_t)4); repeats; repeats--)
                jfrf_put_text(&bars, heights[JFRF_MIN(height, (size_t)8)]);
        }
        jfrf_say(w, JFRF_PLAIN_STYLE, "  %s", jfrf_frame_type_of_kind(kind)->name);
        jfrf_pad_to(w, LABEL);
        jfrf_say(w, kind, "%s", jfrf_buffer_text(&bars));
        jfrf_end_line(w);
        jfrf_buffer_release(&bars);
    }
}
