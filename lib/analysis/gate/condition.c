/* Reads the text of a condition. */
#include "analysis/gate/gate.h"
#include "base/unicode.h"

static const char *const total_names[JFRF_GATED_TOTALS] = {[JFRF_GATED_PAUSES] = "pauses",
                                                           [JFRF_GATED_CORES] = "cores",
                                                           [JFRF_GATED_ALLOC] = "alloc",
                                                           [JFRF_GATED_WAITING] = "waiting"};

static const char *past_spaces(const char *text)
{
    return text + strspn(text, " ");
}

/* Moves past a word in either case, and the spaces after it. */
static bool take_word(const char **text, const char *word)
{
    const char *pos = *text;
    for (; *word && jfrf_ascii_upper(*word) == jfrf_ascii_upper(*pos); word++)
        pos++;
    if (!*word)
        *text = past_spaces(pos);
    return !*word;
}

static bool take_subject(const char **text, struct jfrf_condition *c)
{
    c->subject = JFRF_ON_FRAMES;
    for (c->kind = 0; c->kind < JFRF_FRAME_KINDS; c->kind++)
        if (take_word(text, jfrf_frame_type_of_kind(c->kind)->id))
            return true;
    c->subject = JFRF_ON_TOTAL;
    for (c->total = 0; c->total < JFRF_GATED_TOTALS; c->total++)
        if (take_word(text, total_names[c->total]))
            return true;
    c->subject = JFRF_ON_METHODS;
    c->has_callees = take_word(text, "total:");
    return c->has_callees || take_word(text, "self:");
}

/* Returns what is wrong, or NULL. */
static const char *read_limit(const char *text, struct jfrf_condition *c)
{
    if (!text || (*text != '>' && *text != '<'))
        return "it needs '>' and a limit";
    c->test = *text == '>' ? JFRF_IS_ABOVE : JFRF_IS_BELOW;
    text = past_spaces(text + 1);
    if (c->test == JFRF_IS_ABOVE && *text == '+') {
        c->test = JFRF_RISES;
        text++;
    }
    if (!jfrf_parse_number(&text, &c->limit) || text[*text == '%'])
        return "it must end in a number";
    if (c->test == JFRF_IS_BELOW && c->subject != JFRF_ON_FRAMES)
        return "only a kind of frame takes '<'";
    if (c->subject == JFRF_ON_TOTAL && c->total != JFRF_GATED_PAUSES)
        return c->test == JFRF_RISES && *text == '%' ? NULL
                                                     : "it takes only a rise with '+' and '%'";
    return c->limit > 100 ? "a share can't pass 100" : NULL;
}

static jfrf_status refuse(const char *text, const char *cause, jfrf_error *error)
{
    return jfrf_fail(error, JFRF_INVALID_ARGUMENT,
                     "--fail-on '%.80s' is not a condition%s%s. Valid ones are 'INTERPRETED>20', "
                     "'INLINED<10', 'self:PATTERN>30', 'total:PATTERN>30', 'pauses>5', with diff "
                     "'INTERPRETED>+5', 'self:.>+10', 'cores>+25%%', 'alloc>+50%%' and "
                     "'waiting>+50%%', warning, or a finding's code, which "
                     "'jfrframes --list fail-on' shows",
                     text, *cause ? ": " : "", cause);
}

static jfrf_status compile(const char *text, const char *start, const char *end,
                           struct jfrf_condition *c, jfrf_error *error)
{
    while (end > start && end[-1] == ' ')
        end--;
    if (end == start)
        return refuse(text, "its pattern is empty, and '.' would match every method", error);
    char *pattern = strndup(start, (size_t)(end - start));
    if (!pattern)
        return jfrf_fail_memory(error);
    const jfrf_status status = jfrf_compile_pattern(&c->pattern, "fail-on", pattern, error);
    free(pattern);
    return status;
}

jfrf_status jfrf_condition_parse(const char *text, bool has_before, struct jfrf_condition *c,
                                 jfrf_error *error)
{
    *c = (struct jfrf_condition){JFRF_ON_FINDINGS, .rank = jfrf_rule_rank(text),
                                 .is_any_warning = jfrf_equal(text, "warning")};
    if (c->is_any_warning || c->rank < jfrf_rule_count)
        return JFRF_OK;
    const char *rest = text;
    if (!take_subject(&rest, c))
        return refuse(text, "", error);
    /* A pattern may have the sign too, as in `<init>`. */
    const char *sign = c->subject == JFRF_ON_METHODS ? strrchr(rest, '>') : rest,
               *cause = read_limit(sign, c);
    if (cause)
        return refuse(text, cause, error);
    if (c->test == JFRF_RISES && !has_before)
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT,
                         "--fail-on '%s' needs diff, to have something to rise from. "
                         "A valid one here is 'INTERPRETED>20'",
                         text);
    return c->subject == JFRF_ON_METHODS ? compile(text, rest, sign, c, error) : JFRF_OK;
}

void jfrf_condition_release(struct jfrf_condition *c)
{
    if (c->subject == JFRF_ON_METHODS)
        regfree(&c->pattern);
}

jfrf_status jfrf_condition_check(const char *condition, bool has_before, jfrf_error *error)
{
    if (!condition)
        return JFRF_MISUSE(error, "`condition` is null");
    struct jfrf_condition c;
    const jfrf_status status = jfrf_condition_parse(condition, has_before, &c, error);
    if (!status)
        jfrf_condition_release(&c);
    return status;
}

jfrf_detail jfrf_condition_detail(const char *condition)
{
    struct jfrf_condition c;
    if (!condition || !take_subject(&condition, &c))
        return JFRF_DETAIL_TABLES;
    const bool needs_samples_by_input =
        c.subject == JFRF_ON_METHODS ||
        (c.subject == JFRF_ON_TOTAL &&
         (c.total == JFRF_GATED_CORES || c.total == JFRF_GATED_ALLOC));
    return needs_samples_by_input ? JFRF_DETAIL_ALL : JFRF_DETAIL_TABLES;
}
