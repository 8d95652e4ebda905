#include "base/quantity.h"
#include "support/bytes.h"

#include <criterion/criterion.h>

Test(quantities, a_duration_may_have_any_unit_and_several_parts)
{
    static const struct {
        const char *text;
        int64_t ns;
    } cases[] = {
        {"7ns", 7},
        {"7us", 7000},
        {"7 ms", 7000000},
        {"0.25s", 250000000},
        {"2m", 120000000000},
        {"2min", 120000000000},
        {"2h", 7200000000000},
        {"2d", 172800000000000},
        {"1h1m1s", 3661000000000},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t ns = 0;
        cr_expect(jfrf_parse_duration(cases[i].text, 0, &ns), "%s", cases[i].text);
        cr_expect(ns == cases[i].ns, "%s", cases[i].text);
    }
    static const char *const bad[] = {"", "7", "s", "-1s", "1x", "1s2", "1.s", "1e3s"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_expect_not(jfrf_parse_duration(bad[i], 0, &(int64_t){0}), "%s", bad[i]);
}

Test(quantities, a_duration_is_written_in_the_unit_that_suits_it)
{
    static const struct {
        uint64_t ns;
        const char *text;
    } cases[] = {
        {0, "0 s"},
        {999, "999 ns"},
        {1500, "1.5 us"},
        {20000000, "20 ms"},
        {119000000000, "119 s"},
        {125000000000, "2 min 5 s"},
        {3720000000000, "1 h 2 min"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct jfrf_words words = jfrf_duration(cases[i].ns);
        cr_expect_str_eq(words.text, cases[i].text);
    }
}
