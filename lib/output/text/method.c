/* An inspection as text. It leads with size, callers and lines, and is brief on the rest. */
#include "output/text/method.h"

#include "output/amount_words.h"
#include "output/text/bars.h"

/* HotSpot's MaxInlineSize and FreqInlineSize, as they are by default on 64-bit machines. */
enum { INLINED_ANYWHERE = 35, INLINED_IF_HOT = 325 };

static void say_mix(const struct jfrf_method_page *p, const char *title, const jfrf_mix *mix)
{
    struct jfrf_writer *w = p->w;
    uint64_t whole = p->summary->recording->samples.weight;
    jfrf_say(w, JFRF_PLAIN_STYLE, "  %-5s", title);
    jfrf_say(w, JFRF_DIM, " %9s", jfrf_amount_words(p->measure, mix->amount).text);
    jfrf_say(w, JFRF_BOLD, "%6s ", jfrf_percent(jfrf_share(mix->amount.weight, whole)).text);
    jfrf_bar(w, mix->by_type, mix->type_count, p->m->method.total.amount.weight, JFRF_BAR);
    jfrf_put_char(&w->out, ' ');
    jfrf_say_mix(w, mix->by_type, mix->type_count, w->options.width - 35);
    jfrf_end_line(w);
}

static const char *size_verdict(const struct jfrf_method_page *p, uint64_t size)
{
    bool is_skipped = true;
    JFRF_EACH(input, p->inspection->profile->inputs)
        is_skipped &= jfrf_skips_huge_methods(input);
    if (size > JFRF_HUGE_METHOD)
        return is_skipped
                   ? "HotSpot never compiles more than 8,000, so it stays interpreted"
                   : "past HotSpot's usual limit of 8,000 for compiling, which did not apply";
    if (size > INLINED_IF_HOT)
        return "HotSpot compiles up to 8,000, but by default inlines no more than 325";
    return size > INLINED_ANYWHERE
               ? "by default HotSpot inlines up to 325 where a call is hot, and only 35 elsewhere"
               : "by default HotSpot inlines up to 35, whether or not a call is hot";
}

/* Without a class, the farthest index that was sampled is a lower bound. */
static void say_size(const struct jfrf_method_page *p)
{
    const jfrf_places *sites = &p->m->places[JFRF_PLACE_SITE];
    bool is_exact = p->m->method.code_size > 0;
    uint64_t size = is_exact       ? (uint64_t)p->m->method.code_size
                    : sites->count ? (uint64_t)sites->items[sites->count - 1].bci + 1
                                   : 0;
    if (!is_exact && size <= INLINED_IF_HOT)
        return;
    jfrf_pad_to(p->w, 2);
    jfrf_paragraph(p->w, size > JFRF_HUGE_METHOD ? JFRF_ALARM : JFRF_PLAIN_STYLE, 2,
                   "%s%s byte%s of bytecode: %s.", is_exact ? "" : "At least ",
                   jfrf_grouped(size).text, jfrf_plural(size), size_verdict(p, size));
}

static void put_jit_events(struct jfrf_buffer *text, const struct jfrf_inspected *m)
{
    JFRF_EACH(events, m->jit_events) {
        static const char *const nouns[] = {"compilation", "failure", "deoptimization"};
        jfrf_putf(text, "%s%s %s%s", text->count ? "; " : "", jfrf_grouped(events->count).text,
                  nouns[events->kind], jfrf_plural(events->count));
        if (events->kind != JFRF_JIT_COMPILATION)
            jfrf_putf(text, " (%s)", events->reason);
        else
            jfrf_putf(text, " at level %s in %s", jfrf_fixed((double)events->level, 0).text,
                      jfrf_duration(events->duration_ns).text);
    }
}

static void put_native_call(struct jfrf_buffer *text, const jfrf_method *method, jfrf_abi abi)
{
    const jfrf_native_call *call = method->native_call;
    jfrf_putf(text, "under %s, JNIEnv * in %s, %s in %s", jfrf_abi_name(abi),
              call->arguments[0].storage.debug_name,
              method->flags & JFRF_METHOD_STATIC ? "the class" : "this",
              call->arguments[1].storage.debug_name);
    for (size_t i = 2; i < call->count; i++)
        jfrf_putf(text, ", %s%s", i == 2 ? "then " : "", call->arguments[i].storage.debug_name);
    if (call->result.kind != 'V')
        jfrf_putf(text, "; the result in %s", call->result.storage.debug_name);
}

/* Says `text` unless it is empty, and empties it. */
static void say_labelled(struct jfrf_writer *w, const char *label, struct jfrf_buffer *text)
{
    if (!text->count)
        return;
    jfrf_say(w, JFRF_BOLD, "%s: ", label);
    jfrf_paragraph(w, JFRF_PLAIN_STYLE, 2, "%s", jfrf_buffer_text(text));
    jfrf_buffer_reset(text);
}

static void say_remarks(const struct jfrf_method_page *p)
{
    struct jfrf_writer *w = p->w;
    const jfrf_method *method = &p->m->method;
    struct jfrf_buffer text = {.context = &w->context};
    if (p->m->jit_events.count || method->argument_references.is_known)
        jfrf_end_line(w);
    put_jit_events(&text, p->m);
    say_labelled(w, "Compiler", &text);
    if (method->argument_references.is_known)
        jfrf_put_slots(&text, &method->argument_references);
    say_labelled(w, "Argument slots with references", &text);
    if (method->native_call)
        put_native_call(&text, method, p->inspection->abi);
    say_labelled(w, "Native arguments", &text);
    jfrf_buffer_release(&text);
}

static void say_method(const struct jfrf_method_page *p)
{
    struct jfrf_writer *w = p->w;
    const jfrf_method *method = &p->m->method;
    const bool has_class = *method->descriptor && *method->class_name;
    jfrf_end_line(w);
    jfrf_paragraph(w, JFRF_BOLD, 2, "%s%s%s%s", has_class ? method->class_name : "",
                   has_class ? "." : "", method->name, method->descriptor);
    say_mix(p, "self", &method->self);
    say_mix(p, "total", &method->total);
    say_size(p);
    JFRF_EACH(note, p->m->notes) {
        jfrf_pad_to(w, 2);
        jfrf_paragraph(w, JFRF_DIM, 2, "%s", *note);
    }
    jfrf_report_places(p);
    if (method->code_size > 0)
        jfrf_report_listing(p);
    say_remarks(p);
}

void jfrf_write_method_report(struct jfrf_writer *w, const jfrf_inspection *inspection)
{
    const jfrf_profile *profile = inspection->profile;
    jfrf_report_heading(w, profile);
    if (inspection->methods.count > 1)
        jfrf_paragraph(w, JFRF_PLAIN_STYLE, 2, "%s methods are named %s",
                       jfrf_grouped(inspection->methods.count).text, inspection->name);
    jfrf_measure by_weight = profile->main->measure;
    by_weight.is_ranked_by_count = false; /* a method's tables go by weight */
    bool lacks_classes = false;
    JFRF_EACH(m, inspection->methods) {
        if (jfrf_stopped(&w->context))
            return;
        say_method(&(struct jfrf_method_page){w, inspection, &profile->summary, &by_weight, m});
        lacks_classes |= *m->method.descriptor && !m->method.native_call;
    }
    if (lacks_classes && !profile->request.classpath.count)
        jfrf_paragraph(w, JFRF_DIM, 2,
                       "--classpath adds the code's size, its bytecode and its live references.");
}
