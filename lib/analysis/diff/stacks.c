#include "analysis/diff/stacks.h"

#include "analysis/diff/shares.h"

static void add_group(struct jfrf_context *context, struct jfrf_run_stacks *run,
                      const struct jfrf_group *group)
{
    if (group->key.stack)
        jfrf_counts_add(context, &run->stacks, jfrf_count_key(0, group->key.stack, 0, 0),
                        group->amount);
}

void jfrf_stack_pair_add(struct jfrf_stack_pair *pair, enum jfrf_side side,
                         const struct jfrf_profile *profile, const struct jfrf_input_summary *input)
{
    struct jfrf_run_stacks *run = &pair->sides[side];
    run->profile = profile;
    run->recording = input ? &input->recording : &profile->recording;
    if (input) {
        JFRF_EACH(sampler, input->samplers)
            if (sampler->is_chosen &&
                jfrf_measure_key(&sampler->info, &profile->request) == profile->main->key)
                JFRF_EACH(group, sampler->saved.groups)
                    add_group(pair->context, run, group);
    } else {
        JFRF_EACH(group, profile->main->samples.groups)
            add_group(pair->context, run, group);
    }
    run->whole = jfrf_counts_sum(&run->stacks);

    /* Kish's effective sample size, with each stack's samples taken as even. */
    double squares = 0;
    JFRF_EACH(stack, run->stacks) {
        const double share = jfrf_paired_share(pair, side, stack->amount);
        squares += share * share / (double)JFRF_MAX(stack->amount.count, 1);
    }
    run->evidence = squares > 0 ? 1 / squares : 0;
}

uint32_t jfrf_paired_method(struct jfrf_stack_pair *pair, enum jfrf_side side, uint32_t method)
{
    struct jfrf_run_stacks *run = &pair->sides[side];
    if (!JFRF_EXTEND(pair->context, run->method_ids, (size_t)method + 1))
        return 0;
    if (!run->method_ids.items[method]) {
        const struct jfrf_symbols *symbols = &run->profile->symbols;
        const struct jfrf_method_key *names = jfrf_method_at(symbols, method);
        struct jfrf_buffer key = {.context = pair->context};
        jfrf_putf(&key, "%s%c%s%c%s", jfrf_name_at(symbols, names->class_name), 0,
                  jfrf_name_at(symbols, names->name), 0, jfrf_name_at(symbols, names->descriptor));
        run->method_ids.items[method] =
            jfrf_intern(pair->context, &pair->methods, key.items, key.count);
        jfrf_buffer_release(&key);
    }
    return run->method_ids.items[method];
}

jfrf_row jfrf_paired_row(const struct jfrf_stack_pair *pair, uint32_t id)
{
    const char *class_name = jfrf_interned_at(&pair->methods, id).bytes,
               *name = class_name + strlen(class_name) + 1;
    return (jfrf_row){class_name, name, name + strlen(name) + 1, .callee = "", .caller = ""};
}

struct jfrf_move jfrf_paired_move(const struct jfrf_stack_pair *pair,
                                  const jfrf_amount amounts[JFRF_SIDES])
{
    const double p = jfrf_paired_share(pair, JFRF_BEFORE, amounts[JFRF_BEFORE]),
                 q = jfrf_paired_share(pair, JFRF_AFTER, amounts[JFRF_AFTER]);
    return (struct jfrf_move){q - p, jfrf_variance_of_move(p, pair->sides[JFRF_BEFORE].evidence, q,
                                                           pair->sides[JFRF_AFTER].evidence)};
}

void jfrf_stack_pair_release(struct jfrf_stack_pair *pair)
{
    for (enum jfrf_side side = JFRF_BEFORE; side < JFRF_SIDES; side++) {
        JFRF_TABLE_RELEASE(pair->context, pair->sides[side].stacks);
        JFRF_RELEASE(pair->context, pair->sides[side].method_ids);
    }
    jfrf_interned_release(pair->context, &pair->methods);
}
