#include "weft/mpi.h"

#define REQUIRE(condition) \
  if (!(condition)) {      \
    return __LINE__;       \
  }

/* Returns the line of the first check that fails, or 0. */
int check_bridge_from_c(void) {
  MPI_Datatype datatype;
  MPI_Type_vector(3, 2, 5, MPI_INT, &datatype);
  weft_type* type = NULL;
  REQUIRE(weft_type_from_mpi(datatype, &type) == WEFT_OK);
  MPI_Type_free(&datatype);

  REQUIRE(weft_type_to_mpi(type, &datatype) == WEFT_OK);
  const int memory[12] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  const int expected[6] = {0, 1, 5, 6, 10, 11};
  int packed[6] = {0};
  int position = 0;
  MPI_Pack(memory, 1, datatype, packed, sizeof packed, &position, MPI_COMM_SELF);
  REQUIRE(memcmp(packed, expected, sizeof packed) == 0);
  MPI_Type_free(&datatype);

  REQUIRE(weft_mpi_predefined(WEFT_DOUBLE, &datatype) == WEFT_OK && datatype == MPI_DOUBLE);
  REQUIRE(weft_type_to_mpi(type, NULL) == WEFT_ERROR_INVALID_ARGUMENT);
  REQUIRE(weft_type_to_mpi(NULL, &datatype) == WEFT_ERROR_INVALID_ARGUMENT);
  weft_type_free(type);
  REQUIRE(weft_type_from_mpi(MPI_DATATYPE_NULL, &type) == WEFT_ERROR_UNUSABLE_TYPE);
  REQUIRE(strstr(weft_last_error(), "MPI_DATATYPE_NULL"));
  return 0;
}
