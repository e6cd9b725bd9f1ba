#include <string.h>

#include "check.h"

static void check_predefined(weft_predefined constant, const char* name) {
  weft_predefined found = WEFT_UNDEFINED;
  OK(weft_find_predefined(name, &found));
  CHECK(found == constant);
}

static void check_op(weft_op constant, const char* name) {
  weft_op found = WEFT_UNDEFINED;
  OK(weft_find_op(name, &found));
  CHECK(found == constant);
}

static void constants_match_their_names(void) {
  /* clang-format off */
#define X(name) check_predefined(WEFT_##name, #name);
  X(DATATYPE_NULL) X(LB) X(UB) X(BYTE) X(PACKED) X(AINT) X(OFFSET) X(COUNT) X(CHAR)
  X(SIGNED_CHAR) X(UNSIGNED_CHAR) X(WCHAR) X(SHORT) X(UNSIGNED_SHORT) X(INT) X(UNSIGNED) X(LONG)
  X(UNSIGNED_LONG) X(LONG_LONG) X(UNSIGNED_LONG_LONG) X(INT8_T) X(INT16_T) X(INT32_T) X(INT64_T)
  X(INT128_T) X(UINT8_T) X(UINT16_T) X(UINT32_T) X(UINT64_T) X(UINT128_T) X(SHORT_FLOAT)
  X(FLOAT) X(DOUBLE) X(LONG_DOUBLE) X(C_BOOL) X(C_SHORT_FLOAT_COMPLEX) X(C_FLOAT_COMPLEX)
  X(C_DOUBLE_COMPLEX) X(C_LONG_DOUBLE_COMPLEX) X(CXX_BOOL) X(CXX_SHORT_FLOAT_COMPLEX)
  X(CXX_FLOAT_COMPLEX) X(CXX_DOUBLE_COMPLEX) X(CXX_LONG_DOUBLE_COMPLEX) X(CHARACTER) X(LOGICAL)
  X(INTEGER) X(REAL) X(DOUBLE_PRECISION) X(COMPLEX) X(DOUBLE_COMPLEX) X(LOGICAL1) X(LOGICAL2)
  X(LOGICAL4) X(LOGICAL8) X(LOGICAL16) X(INTEGER1) X(INTEGER2) X(INTEGER4) X(INTEGER8)
  X(INTEGER16) X(REAL2) X(REAL4) X(REAL8) X(REAL16) X(COMPLEX4) X(COMPLEX8) X(COMPLEX16)
  X(COMPLEX32) X(FLOAT_INT) X(DOUBLE_INT) X(LONG_INT) X(2INT) X(SHORT_INT) X(LONG_DOUBLE_INT)
  X(2REAL) X(2DOUBLE_PRECISION) X(2INTEGER) X(2COMPLEX) X(2DOUBLE_COMPLEX)
#undef X
#define X(name) check_op(WEFT_##name, #name);
  X(MAX) X(MIN) X(SUM) X(PROD) X(LAND) X(LOR) X(LXOR) X(BAND) X(BOR) X(BXOR) X(MINLOC) X(MAXLOC)
  X(REPLACE) X(NO_OP)
#undef X
      /* clang-format on */
      CHECK(weft_predefined_table_size() == WEFT_2DOUBLE_COMPLEX + 1);
  CHECK(weft_primitive_table_size() == WEFT_PRIMITIVE_WCHAR + 1);
}

static void tables(void) {
  weft_predefined_info pair;
  OK(weft_predefined_get_info(WEFT_SHORT_INT, &pair));
  CHECK(strcmp(pair.name, "short_int") == 0 && pair.size == 6 && pair.alignment == 4);
  CHECK(pair.external32_size == 6 && pair.kind == WEFT_CLASS_PAIR && pair.available);
  CHECK(pair.language == WEFT_LANGUAGE_C && pair.primitive == WEFT_UNDEFINED);
  CHECK(pair.value == WEFT_SHORT && pair.index == WEFT_INT && pair.index_displacement == 4);

  weft_primitive_info primitive;
  OK(weft_primitive_get_info(WEFT_PRIMITIVE_COMPLEX16, &primitive));
  CHECK(strcmp(primitive.name, "complex16") == 0 && primitive.size == 16);
  CHECK(primitive.alignment == 8 && primitive.kind == WEFT_PRIMITIVE_CLASS_COMPLEX);

  const char* name = NULL;
  OK(weft_op_name(WEFT_MAXLOC, &name));
  CHECK(strcmp(name, "maxloc") == 0);
  CHECK(strcmp(weft_version(), WEFT_VERSION) == 0);
  CHECK(strlen(weft_instruction_set()) >= 4 && strlen(weft_instruction_set()) <= 7);
}

static void lookup(void) {
  weft_predefined found = 0;
  CHECK(weft_match_size(WEFT_CLASS_FLOATING_POINT, 8, &found) == WEFT_OK && found == WEFT_REAL8);
  CHECK(weft_value_index(WEFT_LONG, WEFT_INT, &found) == WEFT_OK && found == WEFT_LONG_INT);
  CHECK(weft_value_index(WEFT_INT, WEFT_FLOAT, &found) == WEFT_OK && found == WEFT_UNDEFINED);
  CHECK(weft_fortran_integer(10, &found) == WEFT_OK && found == WEFT_INTEGER8);
  CHECK(weft_fortran_real(WEFT_UNDEFINED, 38, &found) == WEFT_OK && found == WEFT_REAL8);
  CHECK(weft_fortran_complex(6, WEFT_UNDEFINED, &found) == WEFT_OK && found == WEFT_COMPLEX8);
}

static weft_type* made;

/* Frees `made`. */
static void check_made(weft_status status, weft_combiner combiner, const char* notation) {
  OK(status);
  weft_type* expected = parsed(notation);
  bool equal = false;
  weft_envelope envelope;
  OK(weft_type_equal(made, expected, &equal));
  OK(weft_type_get_envelope(made, &envelope));
  check(equal && envelope.combiner == combiner, notation, __FILE__, __LINE__);
  weft_type_free(expected);
  weft_type_free(made);
}

static void constructors(void) {
  const weft_type* const members[] = {INT, weft_type_of(WEFT_CHAR)};
  const weft_distribution distributions[] = {WEFT_DISTRIBUTE_BLOCK, WEFT_DISTRIBUTE_CYCLIC};
  check_made(weft_type_contiguous(3, INT, &made), WEFT_COMBINER_CONTIGUOUS, "contiguous(3, int)");
  check_made(weft_type_vector(2, 3, -4, INT, &made), WEFT_COMBINER_VECTOR, "vector(2, 3, -4, int)");
  check_made(weft_type_hvector(2, 3, 40, INT, &made), WEFT_COMBINER_HVECTOR,
             "hvector(2, 3, 40, int)");
  check_made(weft_type_indexed(2, COUNTS(1, 2), COUNTS(8, 4), INT, &made), WEFT_COMBINER_INDEXED,
             "indexed([1, 2], [8, 4], int)");
  check_made(weft_type_indexed(0, NULL, NULL, INT, &made), WEFT_COMBINER_INDEXED,
             "indexed([], [], int)");
  check_made(weft_type_hindexed(2, COUNTS(1, 2), COUNTS(16, 4), INT, &made), WEFT_COMBINER_HINDEXED,
             "hindexed([1, 2], [16, 4], int)");
  check_made(weft_type_indexed_block(2, 3, COUNTS(8, 4), INT, &made), WEFT_COMBINER_INDEXED_BLOCK,
             "indexed_block(3, [8, 4], int)");
  check_made(weft_type_hindexed_block(2, 3, COUNTS(80, 4), INT, &made),
             WEFT_COMBINER_HINDEXED_BLOCK, "hindexed_block(3, [80, 4], int)");
  check_made(weft_type_struct(2, COUNTS(1, 2), COUNTS(0, 4), members, &made), WEFT_COMBINER_STRUCT,
             "struct([1, 2], [0, 4], [int, char])");
  check_made(weft_type_subarray(2, COUNTS(8, 9), COUNTS(3, 4), COUNTS(1, 2), WEFT_ORDER_FORTRAN,
                                INT, &made),
             WEFT_COMBINER_SUBARRAY, "subarray([8, 9], [3, 4], [1, 2], fortran, int)");
  check_made(
      weft_type_darray(6, 1, 2, COUNTS(8, 9), distributions, COUNTS(WEFT_DISTRIBUTE_DFLT_DARG, 2),
                       COUNTS(2, 3), WEFT_ORDER_C, INT, &made),
      WEFT_COMBINER_DARRAY, "darray(6, 1, [8, 9], [block, cyclic], [default, 2], [2, 3], c, int)");
  check_made(weft_type_resized(INT, -4, 12, &made), WEFT_COMBINER_RESIZED, "resized(int, -4, 12)");
  check_made(weft_type_dup(INT, &made), WEFT_COMBINER_DUP, "dup(int)");
  check_made(weft_type_share(INT, &made), WEFT_COMBINER_NAMED, "int");

  weft_range span;
  OK(weft_type_strided(2, COUNTS(2, 3), COUNTS(-100, 8), INT, &made));
  OK(weft_type_span(made, 1, &span));
  CHECK(span.first == -100 && span.end == 20);
  weft_type_free(made);
}

static void builder_and_bounds(void) {
  weft_builder* builder = NULL;
  OK(weft_builder_create(&builder));
  OK(weft_builder_add(builder, weft_type_of(WEFT_LB), 1, -8));
  OK(weft_builder_add(builder, weft_type_of(WEFT_DOUBLE), 2, 8));
  OK(weft_builder_add_strided(builder, INT, 3, 32, 16));
  OK(weft_builder_build(builder, &made));
  weft_builder_free(builder);

  weft_type_info info;
  weft_count ints = 0;
  OK(weft_type_get_info(made, &info));
  CHECK(info.size == 28 && info.lb == -8 && info.ub == 72 && info.extent == 80);
  CHECK(info.true_lb == 8 && info.true_ub == 68 && info.true_extent == 60 && info.alignment == 8);
  CHECK(info.elements == 5 && info.has_user_bounds && info.predefined == WEFT_UNDEFINED);
  CHECK(weft_type_element_count(made, WEFT_INT, &ints) == WEFT_OK && ints == 3);
  CHECK(weft_type_element_count(made, WEFT_CHAR, &ints) == WEFT_OK && ints == 0);
  weft_type_free(made);

  weft_type_free(INT);
  CHECK(weft_type_get_info(INT, &info) == WEFT_OK && info.predefined == WEFT_INT);
}

static char* text;

/* Frees `text`. */
static bool text_has(weft_status status, const char* words) {
  OK(status);
  const bool found = strstr(text, words) != NULL;
  weft_free(text);
  return found;
}

static void properties_and_text(void) {
  weft_type* type = parsed("resized(contiguous(2, int), 0, 4)");
  bool yes = false;
  int depth = -1;
  weft_overlap overlap = WEFT_OVERLAP_UNKNOWN;
  CHECK(weft_type_is_contiguous(type, 1, &yes) == WEFT_OK && yes);
  CHECK(weft_type_is_contiguous(type, 2, &yes) == WEFT_OK && !yes);
  CHECK(weft_type_is_monotonic(type, 1, &yes) == WEFT_OK && yes);
  CHECK(weft_type_is_gap_free(type, &yes) == WEFT_OK && !yes);
  CHECK(weft_type_overlaps_exactly(type, 2, &yes) == WEFT_OK && yes);
  CHECK(weft_type_overlap(type, 1, &overlap) == WEFT_OK && overlap == WEFT_OVERLAP_NO);
  CHECK(weft_type_loop_depth(type, &depth) == WEFT_OK && depth == 0);

  CHECK(text_has(weft_type_to_string(type, &text), "resized(contiguous(2, int), 0, 4)"));
  CHECK(text_has(weft_type_explain(type, 1, &text), "extent"));
  CHECK(text_has(weft_type_normal_form(type, 1, &text), "8"));
  CHECK(text_has(weft_type_kernel_name(type, 1, &text), "memcpy"));
  CHECK(text_has(weft_type_warnings(type, 2, &text), "overlap"));
  CHECK(text_has(weft_type_name(INT, &text), "MPI_INT"));
  weft_type_free(type);
}

static void decoding_and_serialising(void) {
  weft_type* type = parsed("hvector(2, 3, 40, dup(int))");
  weft_envelope envelope;
  OK(weft_type_get_envelope(type, &envelope));
  CHECK(envelope.integers == 2 && envelope.addresses == 1 && envelope.types == 1);

  weft_count integers[3] = {-7, -7, -7};
  weft_count addresses[1] = {-7};
  weft_type* parts[2] = {NULL, NULL};
  FAILS(weft_type_get_contents(type, 3, 1, 0, integers, addresses, parts),
        WEFT_ERROR_BUFFER_TOO_SMALL, "max_types is 0");
  CHECK(integers[0] == -7 && addresses[0] == -7);
  OK(weft_type_get_contents(type, 3, 1, 2, integers, addresses, parts));
  CHECK(integers[0] == 2 && integers[1] == 3 && integers[2] == -7 && addresses[0] == 40);
  CHECK(parts[1] == NULL);

  weft_type* named = NULL;
  void* bytes = NULL;
  weft_count size = 0;
  OK(weft_type_with_name(type, "rows", &named));
  weft_type_free(type);
  OK(weft_type_serialize(named, &bytes, &size));
  weft_type_free(named);
  CHECK(weft_type_deserialize(bytes, size - 1, &made) == WEFT_ERROR_CORRUPT_DATA);
  OK(weft_type_deserialize(bytes, size, &made));
  weft_free(bytes);
  CHECK(text_has(weft_type_name(made, &text), "rows"));
  check_made(WEFT_OK, WEFT_COMBINER_HVECTOR, "hvector(2, 3, 40, dup(int))");
  made = parts[0];
  check_made(WEFT_OK, WEFT_COMBINER_DUP, "dup(int)");
}

static void signatures(void) {
  const weft_type* pair = weft_type_of(WEFT_DOUBLE_INT);
  weft_count number = 0;
  CHECK(weft_items_in(pair, 24, &number) == WEFT_OK && number == 2);
  CHECK(weft_items_in(pair, 20, &number) == WEFT_OK && number == WEFT_UNDEFINED);
  CHECK(weft_elements_in(pair, 20, &number) == WEFT_OK && number == 3);
  CHECK(weft_elements_in(pair, 21, &number) == WEFT_OK && number == WEFT_UNDEFINED);
  CHECK(weft_bytes_of_elements(pair, 3, &number) == WEFT_OK && number == 20);

  weft_match_info match;
  OK(weft_match(pair, 1, weft_type_of(WEFT_DOUBLE), 2, &match));
  CHECK(match.relation == WEFT_MATCH_DIFFERENT && match.element == 1);
  CHECK(match.sent == WEFT_INT && match.received == WEFT_DOUBLE);
  CHECK(text_has(weft_match_to_string(&match, &text), "double"));
  CHECK(weft_match(INT, 1, INT, 2, &match) == WEFT_OK && match.relation == WEFT_MATCH_PREFIX);
  CHECK(weft_match(INT, 3, INT, 2, &match) == WEFT_OK && match.relation == WEFT_MATCH_TRUNCATED);

  uint64_t hashes[3] = {0};
  OK(weft_signature_hash(INT, 2, &hashes[0]));
  OK(weft_signature_hash(weft_type_of(WEFT_2INT), 1, &hashes[1]));
  OK(weft_signature_hash(INT, 3, &hashes[2]));
  CHECK(hashes[0] == hashes[1] && hashes[0] != hashes[2]);

  int single = 0;
  bool allowed = false;
  CHECK(weft_type_single_primitive(INT, &single) == WEFT_OK && single == WEFT_PRIMITIVE_INT4);
  CHECK(weft_type_single_primitive(pair, &single) == WEFT_OK && single == WEFT_UNDEFINED);
  CHECK(weft_type_single_predefined(pair, &single) == WEFT_OK && single == WEFT_DOUBLE_INT);
  CHECK(weft_type_allows(pair, WEFT_MINLOC, &allowed) == WEFT_OK && allowed);
  CHECK(weft_type_allows(pair, WEFT_SUM, &allowed) == WEFT_OK && !allowed);
}

void test_types(void) {
  constants_match_their_names();
  tables();
  lookup();
  constructors();
  builder_and_bounds();
  properties_and_text();
  decoding_and_serialising();
  signatures();
}
