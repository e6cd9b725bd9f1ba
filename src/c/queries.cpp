#include <string>

#include "c/arguments.hpp"
#include "weft/explain.hpp"
#include "weft/notation.hpp"
#include "weft/properties.hpp"
#include "weft/signature.hpp"

using namespace weft;
using namespace weft::c;

weft_status weft_type_get_info(const weft_type* type, weft_type_info* out) {
  return answer(out, [&] {
    const Type& item = type_in(type);
    return weft_type_info{item.size(),
                          item.lb(),
                          item.ub(),
                          item.extent(),
                          item.true_lb(),
                          item.true_ub(),
                          item.true_extent(),
                          item.alignment(),
                          item.elements(),
                          item.has_user_bounds(),
                          or_undefined<weft_predefined>(item.predefined())};
  });
}

weft_status weft_type_span(const weft_type* type, weft_count count, weft_range* out) {
  return answer(out, [&] {
    const ByteRange span = type_in(type).span(count);
    return weft_range{span.first, span.end};
  });
}

weft_status weft_type_element_count(const weft_type* type, weft_predefined element,
                                    weft_count* out) {
  return answer(out, [&]() -> Count {
    const Predefined wanted = predefined_in(element, "element");
    for (const ElementCount& entry : type_in(type).element_counts()) {
      if (entry.type == wanted) {
        return entry.count;
      }
    }
    return 0;
  });
}

weft_status weft_type_equal(const weft_type* left, const weft_type* right, bool* out) {
  return answer(out, [&] { return type_in(left, "left") == type_in(right, "right"); });
}

weft_status weft_type_is_monotonic(const weft_type* type, weft_count count, bool* out) {
  return answer(out, [&] { return is_monotonic(type_in(type), count); });
}

weft_status weft_type_is_contiguous(const weft_type* type, weft_count count, bool* out) {
  return answer(out, [&] { return is_contiguous(type_in(type), count); });
}

weft_status weft_type_is_gap_free(const weft_type* type, bool* out) {
  return answer(out, [&] { return is_gap_free(type_in(type)); });
}

weft_status weft_type_loop_depth(const weft_type* type, int* out) {
  return answer(out, [&] { return loop_depth(type_in(type)); });
}

weft_status weft_type_overlap(const weft_type* type, weft_count count, weft_overlap* out) {
  return answer(out, [&] { return static_cast<weft_overlap>(overlap(type_in(type), count)); });
}

weft_status weft_type_overlaps_exactly(const weft_type* type, weft_count count, bool* out) {
  return answer(out, [&] { return overlaps_exactly(type_in(type), count); });
}

weft_status weft_type_to_string(const weft_type* type, char** out) {
  return answer(out, [&] { return to_string(type_in(type)); });
}

weft_status weft_type_explain(const weft_type* type, weft_count count, char** out) {
  return answer(out, [&] { return explain(type_in(type), count); });
}

weft_status weft_type_normal_form(const weft_type* type, weft_count count, char** out) {
  return answer(out, [&] { return normal_form(type_in(type), count); });
}

weft_status weft_type_kernel_name(const weft_type* type, weft_count count, char** out) {
  return answer(out, [&] { return kernel_name(type_in(type), count); });
}

weft_status weft_type_warnings(const weft_type* type, weft_count count, char** out) {
  return answer(out, [&] {
    std::string lines;
    for (const std::string& warning : warnings(type_in(type), count)) {
      lines += warning + '\n';
    }
    return lines;
  });
}

weft_status weft_items_in(const weft_type* type, weft_count bytes, weft_count* out) {
  return answer(out, [&] { return or_undefined<Count>(items_in(type_in(type), bytes)); });
}

weft_status weft_elements_in(const weft_type* type, weft_count bytes, weft_count* out) {
  return answer(out, [&] { return or_undefined<Count>(elements_in(type_in(type), bytes)); });
}

weft_status weft_bytes_of_elements(const weft_type* type, weft_count elements, weft_count* out) {
  return answer(out, [&] { return bytes_of_elements(type_in(type), elements); });
}

weft_status weft_match(const weft_type* send, weft_count send_count, const weft_type* receive,
                       weft_count receive_count, weft_match_info* out) {
  return answer(out, [&] {
    const Match result =
        match(type_in(send, "send"), send_count, type_in(receive, "receive"), receive_count);
    return weft_match_info{static_cast<weft_relation>(result.relation), result.element,
                           static_cast<weft_predefined>(result.sent),
                           static_cast<weft_predefined>(result.received)};
  });
}

weft_status weft_match_to_string(const weft_match_info* match, char** out) {
  return answer(out, [&] {
    const weft_match_info& result = required(match, "match");
    return to_string(Match{enum_in(result.relation, Relation::different, "relation"),
                           result.element, predefined_in(result.sent, "sent"),
                           predefined_in(result.received, "received")});
  });
}

weft_status weft_signature_hash(const weft_type* type, weft_count count, uint64_t* out) {
  return answer(out, [&] { return signature_hash(type_in(type), count); });
}

weft_status weft_type_single_primitive(const weft_type* type, weft_primitive* out) {
  return answer(out, [&] { return or_undefined<int>(single_primitive(type_in(type))); });
}

weft_status weft_type_single_predefined(const weft_type* type, weft_predefined* out) {
  return answer(out, [&] { return or_undefined<int>(single_predefined(type_in(type))); });
}

weft_status weft_type_allows(const weft_type* type, weft_op op, bool* out) {
  return answer(out, [&] { return allows(type_in(type), op_in(op)); });
}
