#include "check.h"

#define INVALID(call, words) FAILS(call, WEFT_ERROR_INVALID_ARGUMENT, words)

static int data[4];
static const weft_const_buffer from = {data, sizeof data, 0};
static const weft_buffer to = {data, sizeof data, 0};
static weft_type* type;
static weft_count number;

static void null_arguments(void) {
  const weft_type* const members[] = {INT, NULL};
  weft_cursor* cursor = NULL;
  weft_segment_batch batch;
  weft_op op = 0;
  INVALID(weft_type_contiguous(1, NULL, &type), "type is NULL");
  INVALID(weft_type_contiguous(1, INT, NULL), "out is NULL");
  INVALID(weft_type_indexed(1, NULL, COUNTS(0), INT, &type), "blocklengths is NULL");
  INVALID(weft_type_struct(2, COUNTS(1, 1), COUNTS(0, 4), members, &type), "types[1] is NULL");
  INVALID(weft_type_parse(NULL, &type), "text is NULL");
  INVALID(weft_type_deserialize(NULL, 8, &type), "bytes is NULL");
  INVALID(weft_type_serialize(INT, NULL, &number), "bytes is NULL");
  INVALID(weft_type_with_name(INT, NULL, &type), "name is NULL");
  INVALID(weft_find_op(NULL, &op), "name is NULL");
  INVALID(weft_builder_add(NULL, INT, 1, 0), "builder is NULL");
  INVALID(weft_pack(NULL, 1, data, data + 1, 4), "type is NULL");
  INVALID(weft_pack(INT, 1, NULL, data, 4), "memory is NULL");
  INVALID(weft_pack(INT, 1, data, NULL, 4), "packed is NULL");
  INVALID(weft_unpack(NULL, 1, data, 4, data + 1), "type is NULL");
  INVALID(weft_unpack(INT, 1, NULL, 4, data), "packed is NULL");
  INVALID(weft_unpack(INT, 1, data, 4, NULL), "memory is NULL");
  INVALID(weft_copy(INT, 1, from, (weft_buffer){NULL, 4, 0}, 0, NULL), "target is NULL");
  INVALID(weft_reduce(INT, 1, from, to, NULL, 0, NULL), "reduction is NULL");
  INVALID(weft_segments(INT, 1, from, 0, NULL, 1, WEFT_UNLIMITED, &batch), "segments is NULL");
  INVALID(weft_cursor_seek(NULL, 0), "cursor is NULL");
  INVALID(weft_cursor_copy(NULL, &cursor), "cursor is NULL");
  weft_type_free(NULL);
  weft_builder_free(NULL);
  weft_cursor_free(NULL);
  weft_free(NULL);
}

static void wrong_values(void) {
  weft_representation odd_order = *weft_external32();
  odd_order.byte_order = 7;
  weft_predefined found = 0;
  CHECK(weft_type_of(256 + WEFT_INT) == NULL && error_has("predefined is 270"));
  INVALID(weft_find_predefined("dbl", &found), "'dbl'");
  INVALID(weft_type_contiguous(-3, INT, &type), "-3");
  INVALID(weft_type_indexed_block(-3, 1, COUNTS(0), INT, &type), "count is -3");
  INVALID(weft_type_subarray(1, COUNTS(2), COUNTS(1), COUNTS(0), 56, INT, &type), "order is 56");
  INVALID(weft_packed_size(INT, 1, &odd_order, &number), "byte_order is 7");
  INVALID(weft_pack(INT, -3, data, data + 1, 4), "-3");
  INVALID(weft_pack(INT, 1, data, data + 1, -4), "packed_size is -4");
  INVALID(weft_copy(INT, 1, from, (weft_buffer){data, -4, 0}, 0, NULL), "target.size is -4");
  INVALID(weft_reduce(INT, 1, from, to, &(weft_reduction){.op = 99}, 0, NULL), "op is 99");
  INVALID(weft_pack_with(INT, 1, from, data + 1, 4,
                         &(weft_options){.reduction = &(weft_reduction){.op = WEFT_SUM}}, NULL),
          "reduction");
}

static void codes_of_the_library(void) {
  FAILS(weft_type_parse("vector(1, 2, 3, dubble)", &type), WEFT_ERROR_SYNTAX, "double");
  FAILS(weft_type_contiguous(INT64_MAX, INT, &type), WEFT_ERROR_OVERFLOW, "64 bits");
  FAILS(weft_pack(INT, INT64_MAX, data, data + 1, 4), WEFT_ERROR_OVERFLOW, "64 bits");
  FAILS(weft_type_dup(weft_type_of(WEFT_DATATYPE_NULL), &type), WEFT_ERROR_UNUSABLE_TYPE, "null");
}

void test_errors(void) {
  null_arguments();
  wrong_values();
  codes_of_the_library();
  CHECK(type == NULL && number == 0);
}
