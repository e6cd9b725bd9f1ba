/* The C API as a C99 program sees it. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

void check(bool passed, const char* text, const char* file, int line) {
  if (!passed) {
    fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, text, weft_last_error());
    exit(1);
  }
}

bool error_has(const char* words) { return strstr(weft_last_error(), words) != NULL; }

weft_type* parsed(const char* notation) {
  weft_type* type = NULL;
  OK(weft_type_parse(notation, &type));
  return type;
}

int main(void) {
  CHECK(strcmp(weft_last_error(), "") == 0);
  test_types();
  test_moves();
  test_errors();
  return 0;
}
