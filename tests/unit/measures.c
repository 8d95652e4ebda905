/* One pass counts every kind of profile. */
#include <criterion/criterion.h>
