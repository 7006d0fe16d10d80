/* It is compiled as C or as C++, by the compiler of the student's code. That code may define its own
   `write` or `strlen`, so a call is reported without them. */
#define _POSIX_C_SOURCE 200809L
#include "report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __cplusplus
#include <cxxabi.h>
#endif

typedef struct {
    char *bytes;
    size_t length, room;
} Text;

static Text request, value;
static FILE *report;
static int screen;
static const void *volatile kept;

static size_t length_of(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}

static void add(Text *text, const char *bytes, size_t length) {
    if (text->length + length >= text->room) {
        text->room = 2 * (text->length + length) + 64;
        char *larger = (char *)realloc(text->bytes, text->room);
        if (!larger) abort();
        text->bytes = larger;
    }
    for (size_t at = 0; at < length; at++) text->bytes[text->length++] = bytes[at];
    text->bytes[text->length] = 0;
}

static void add_field(Text *line, const char *start, const char *content) {
    add(line, start, length_of(start));
    for (; *content; content++) {
        const char *escape = *content == '\\' ? "\\\\" : *content == '\n' ? "\\n" : *content == '\t' ? "\\t" : NULL;
        add(line, escape ? escape : content, escape ? 2 : 1);
    }
}

static void send_line(Text *line) {
    add(line, "\n", 1);
    if (fputs(line->bytes, report) < 0 || fflush(report) != 0) abort();
    free(line->bytes);
}

static void write_entry(const char *status, const char *text) {
    Text line = {NULL, 0, 0};
    add_field(&line, "status=", status);
    add_field(&line, "\ttext=", text);
    send_line(&line);
}

/* Before any of the student's code: that must not read the request, and its prints do not count. */
__attribute__((constructor(101))) static void prepare(void) {
    char piece[4096];
    size_t length;
    FILE *input = fdopen(dup(0), "r"), *nothing = fopen("/dev/null", "r+");
    report = fopen("casegrade_harness/report", "a");
    if (!input || !nothing || !report) abort();
    add(&request, "", 0);
    add(&value, "", 0);
    while ((length = fread(piece, 1, sizeof piece, input)) > 0) add(&request, piece, length);
    screen = dup(1);
    dup2(fileno(nothing), 0);
    dup2(fileno(nothing), 1);
    fclose(input);
    fclose(nothing);
}

int casegrade_number(const char *digits) { return (int)strtol(digits, NULL, 10); }

void casegrade_start(void) {
    fflush(stdout);
    dup2(screen, 1);
}

int casegrade_finish(void) {
    write_entry("end", "");
    return 0;
}

void casegrade_fail(const char *message) {
    write_entry("failed", message);
    fflush(stdout);
    _exit(0);
}

void casegrade_missing(const char *symbol) {
    value.length = 0;
    casegrade_put("your code does not define `");
    if (symbol[0] == '_' && symbol[1] == 'Z') casegrade_put_type(symbol);
    else casegrade_put(symbol);
    casegrade_put("`");
    casegrade_fail(value.bytes);
}

/* Each line of the request is a proof, a tab and a test's id. */
const char *casegrade_only_test(void) {
    static Text id;
    const char *at = strchr(request.bytes, '\t');
    if (!at || strchr(at + 1, '\t')) return NULL;
    for (id.length = 0, at++; *at != '\n'; at++) {
        char plain = *at != '\\' ? *at : *++at == 'n' ? '\n' : *at == 't' ? '\t' : '\\';
        add(&id, &plain, 1);
    }
    return id.bytes;
}

void casegrade_test(const char *status, const char *text, const char *id, const char *file,
                    const char *name) {
    Text line = {NULL, 0, 0}, ending = {NULL, 0, 0};
    add_field(&line, "status=", status);
    add_field(&line, "\ttext=", text);
    add_field(&line, "\tid=", id);
    add_field(&line, "\tfile=", file);
    add_field(&line, "\tname=", name);
    add_field(&ending, "\t", id);
    add(&ending, "\n", 1);
    const char *end = strstr(request.bytes, ending.bytes), *start = end;
    if (end && strcmp(status, "passed") == 0) {
        while (start > request.bytes && start[-1] != '\n') start--;
        add_field(&line, "\tproof=", "");
        add(&line, start, (size_t)(end - start));
    }
    free(ending.bytes);
    send_line(&line);
}

void casegrade_put(const char *text) { add(&value, text, length_of(text)); }

void casegrade_put_type(const char *mangled) {
#ifdef __cplusplus
    char *plain = abi::__cxa_demangle(mangled, NULL, NULL, NULL);
    casegrade_put(plain ? plain : mangled);
    free(plain);
#else
    casegrade_put(mangled);
#endif
}

void casegrade_put_quoted(const char *text, unsigned long length, char quote) {
    add(&value, &quote, 1);
    for (unsigned long at = 0; at < length; at++) {
        unsigned char byte = (unsigned char)text[at];
        char escape[8];
        if (byte == '\n' || byte == '\t') snprintf(escape, sizeof escape, "\\%c", byte == '\n' ? 'n' : 't');
        else if (byte == quote || byte == '\\') snprintf(escape, sizeof escape, "\\%c", byte);
        else snprintf(escape, sizeof escape, byte < ' ' ? "\\x%02x" : "%c", byte);
        casegrade_put(escape);
    }
    add(&value, &quote, 1);
}

void casegrade_put_signed(long long number) {
    char digits[32];
    snprintf(digits, sizeof digits, "%lld", number);
    casegrade_put(digits);
}

void casegrade_put_unsigned(unsigned long long number) {
    char digits[32];
    snprintf(digits, sizeof digits, "%llu", number);
    casegrade_put(digits);
}

void casegrade_put_decimal(double number, int is_float) {
    char digits[40];
    snprintf(digits, sizeof digits, "%.*g", is_float ? 7 : 15, number);
    int is_whole = 1;
    for (char *at = digits; *at; at++) {
        /* The student's code may have set a locale. */
        if (*at == ',') *at = '.';
        is_whole &= *at == '-' || (*at >= '0' && *at <= '9');
    }
    casegrade_put(isnan(number) ? "nan" : digits);
    if (is_whole) casegrade_put(".0");
    if (is_float && isfinite(number)) casegrade_put("f");
}

void casegrade_report(const char *status) {
    write_entry(status, value.bytes);
    value.length = 0;
    add(&value, "", 0);
}

void casegrade_keep(const void *pointer) { kept = pointer; }
