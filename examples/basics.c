/* Packs a column of a matrix and adds it to another column, in C99. */

#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

static void check(weft_status status) {
  if (status != WEFT_OK) {
    fprintf(stderr, "weft: %s\n", weft_last_error());
    exit(1);
  }
}

int main(void) {
  double matrix[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
  double message[3];

  weft_type* column = NULL;
  check(weft_type_vector(3, 1, 4, weft_type_of(WEFT_DOUBLE), &column));
  check(weft_pack(column, 1, &matrix[0][1], message, sizeof message));
  printf("column 1: %g %g %g\n", message[0], message[1], message[2]);

  /* The long form checks the memory's size too, and takes options. */
  const weft_buffer last_column = {matrix, sizeof matrix, 3 * sizeof(double)};
  const weft_reduction sum = {.op = WEFT_SUM};
  const weft_options options = {.reduction = &sum};
  check(weft_unpack_with(column, 1, message, sizeof message, last_column, &options, NULL));
  printf("column 3: %g %g %g\n", matrix[0][3], matrix[1][3], matrix[2][3]);

  const weft_status refused = weft_pack(column, 1, matrix, message, 16);
  printf("refused: %s\n", weft_last_error());

  weft_type_free(column);
  return matrix[2][3] == 22 && refused == WEFT_ERROR_BUFFER_TOO_SMALL ? 0 : 1;
}
