/* The request that casegrade sends on standard input, and the report that it collects. */
#ifndef CASEGRADE_REPORT_H
#define CASEGRADE_REPORT_H

#ifdef __cplusplus
extern "C" {
#endif

/* Ends the run: it has reached code that does not compile or link with the student's. */
__attribute__((noreturn)) void casegrade_fail(const char *message);
__attribute__((noreturn)) void casegrade_missing(const char *symbol);

int casegrade_number(const char *digits);
/* Standard output counts from here on. */
void casegrade_start(void);
/* Gives the exit status. */
int casegrade_finish(void);

/* The one test that is wanted, if only one is. */
const char *casegrade_only_test(void);
void casegrade_test(const char *status, const char *text, const char *id, const char *file,
                    const char *name);

/* These add to the text of a call's value or exception, which `casegrade_report` then writes. */
void casegrade_put(const char *text);
void casegrade_put_type(const char *mangled);
void casegrade_put_quoted(const char *text, unsigned long length, char quote);
void casegrade_put_signed(long long number);
void casegrade_put_unsigned(unsigned long long number);
void casegrade_put_decimal(double number, int is_float);
void casegrade_report(const char *status);

/* What a call returns stays reachable, so that it is no leak. */
void casegrade_keep(const void *pointer);

#ifdef __cplusplus
}
#endif
#endif
