#include "analysis/rule.h"

/* A share of 0% must not be read as a measurement where the writer cannot record the kind. Unlike
 * the other rules, this is about the measure that is shown. */
static bool apply(struct jfrf_rule_input *c)
{
    static const char *const names[JFRF_FRAME_KINDS] = {[JFRF_INTERPRETED] = "interpreted",
                                                        [JFRF_INLINED] = "inlined",
                                                        [JFRF_NATIVE] = "native",
                                                        [JFRF_CPP] = "C++",
                                                        [JFRF_KERNEL] = "kernel"};
    const jfrf_recording *r = &c->input->recording;
    const char *list = "";
    for (jfrf_frame_kind kind = 0; kind < JFRF_FRAME_KINDS; kind++) {
        if (!jfrf_records(r, kind))
            list = jfrf_phrase(c, "%s%s%s", list,
                               !*list                            ? ""
                               : r->unrecorded_kinds >> kind > 1 ? ", "
                                                                 : " and ",
                               names[kind]);
    }
    if (!*list || !r->samples.count)
        return true;
    const struct jfrf_rule_finding finding = {
        .subject = list,
        .message = jfrf_phrase(c, "This sampler did not record %s frames%s.", list,
                               jfrf_records(r, JFRF_INTERPRETED)
                                   ? ""
                                   : ": it calls Java frames JIT compiled when it can't tell"),
        .advice =
            !jfrf_records(r, JFRF_INTERPRETED) && c->input->shown.sampler->kind == JFRF_PROFILE_CPU
                ? "Record with async-profiler's --cstack vm to see tiers."
                : "",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_unrecorded_types_rule = {
    .code = "unrecorded-types",
    .apply = apply,
};
