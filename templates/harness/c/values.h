/* Writes the value of a C expression as data: a number, a string, or an array of either. */
#ifndef CASEGRADE_VALUES_H
#define CASEGRADE_VALUES_H

#include <stddef.h>

#include "report.h"

static void casegrade_put_string(const char *text, size_t most) {
    size_t length = 0;
    while (text && length < most && text[length]) length++;
    if (text) casegrade_put_quoted(text, length, '"');
    else casegrade_put("NULL");
}

/* `kind` is a letter of CASEGRADE_KIND. */
static void casegrade_put_one(const void *at, char kind, size_t size) {
    long long whole = 0;
    unsigned long long bits = 0;
    if (kind == 'i' || kind == 'u') {
        whole = size == 1 ? *(const signed char *)at : size == 2 ? *(const short *)at
              : size == 4 ? *(const int *)at : *(const long long *)at;
        bits = (unsigned long long)whole & (~0ULL >> (64 - 8 * size));
    }
    if (kind == 'i') casegrade_put_signed(whole);
    else if (kind == 'u') casegrade_put_unsigned(bits);
    else if (kind == 'c') casegrade_put_quoted((const char *)at, 1, '\'');
    else if (kind == 'f') casegrade_put_decimal(*(const float *)at, 1);
    else if (kind == 'd') casegrade_put_decimal(*(const double *)at, 0);
    else if (kind == 'l') casegrade_put_decimal((double)*(const long double *)at, 0);
    else if (kind == 's') casegrade_put_string(*(const char *const *)at, (size_t)-1);
    else if (kind == 'p') casegrade_put(*(const void *const *)at ? "<a pointer>" : "NULL");
    else casegrade_put("<a struct>");
    if (kind == 's' || kind == 'p') casegrade_keep(*(const void *const *)at);
}

static void casegrade_put_array(const void *at, char kind, size_t size, size_t total) {
    if (kind == 'c') {
        casegrade_put_string((const char *)at, total);
        return;
    }
    casegrade_put("[");
    for (size_t offset = 0; offset < total; offset += size) {
        casegrade_put(offset ? ", " : "");
        casegrade_put_one((const char *)at + offset, kind, size);
    }
    casegrade_put("]");
}

#define CASEGRADE_HAS_TYPE(value, type) __builtin_types_compatible_p(__typeof__(value), type)
#define CASEGRADE_IS_ARRAY(value) (!CASEGRADE_HAS_TYPE(value, __typeof__(((void)0, value))))
#define CASEGRADE_KIND(value)                                                                    \
    _Generic((value), _Bool: 'u', char: 'c', signed char: 'i', short: 'i', int: 'i', long: 'i',   \
             long long: 'i', unsigned char: 'u', unsigned short: 'u', unsigned: 'u',              \
             unsigned long: 'u', unsigned long long: 'u', float: 'f', double: 'd',                \
             long double: 'l', char *: 's', const char *: 's',                                    \
             default: __builtin_classify_type(value) == 5 && !CASEGRADE_IS_ARRAY(value) ? 'p' : '?')
/* The same expression, but an `int` where it is `void`. */
#define CASEGRADE_VALUE(value) __builtin_choose_expr(CASEGRADE_HAS_TYPE(value, void), (value, 0), value)
/* The same expression, but some array where it is none. */
#define CASEGRADE_ARRAY(value) __builtin_choose_expr(CASEGRADE_IS_ARRAY(value), value, "")

/* The expression is evaluated once. Of its other mentions, only the type is used. */
#define CASEGRADE_GIVE(expression)                                                               \
    do {                                                                                         \
        __auto_type casegrade_value = CASEGRADE_VALUE(expression);                               \
        if (CASEGRADE_HAS_TYPE(expression, void)) casegrade_put("void");                         \
        else if (CASEGRADE_IS_ARRAY(CASEGRADE_VALUE(expression)))                                \
            casegrade_put_array(CASEGRADE_ARRAY(CASEGRADE_VALUE(expression)),                    \
                                CASEGRADE_KIND(CASEGRADE_ARRAY(CASEGRADE_VALUE(expression))[0]), \
                                sizeof CASEGRADE_ARRAY(CASEGRADE_VALUE(expression))[0],          \
                                sizeof CASEGRADE_ARRAY(CASEGRADE_VALUE(expression)));            \
        else casegrade_put_one(&casegrade_value, CASEGRADE_KIND(casegrade_value), sizeof casegrade_value); \
    } while (0)

static int casegrade_make(void (*call)(void)) {
    casegrade_start();
    call();
    casegrade_report("returned");
    return casegrade_finish();
}

#endif
