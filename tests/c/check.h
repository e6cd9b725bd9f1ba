#ifndef WEFT_TESTS_CHECK_H
#define WEFT_TESTS_CHECK_H

#include <weft/weft.h>

/* A failed check ends the program, since what follows would use its result. */
#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == WEFT_OK)
#define FAILS(call, status, words) CHECK((call) == (status) && error_has(words))

#define COUNTS(...) ((const weft_count[]){__VA_ARGS__})
#define INT weft_type_of(WEFT_INT)

void check(bool passed, const char* text, const char* file, int line);
bool error_has(const char* words);
weft_type* parsed(const char* notation);

void test_types(void);
void test_moves(void);
void test_errors(void);

#endif
